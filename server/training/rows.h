// Gives each unit that an agent knows of a row of its observation, which the unit keeps for as long
// as it is known. The agent's own units have the first rows, and all others the rest.
#pragma once

#include <vector>

#include "tickmarch/server/training/sight.h"

namespace tickmarch::training {

class Rows {
 public:
  struct Row {
    game::UnitId unit = game::kNoUnit;
    Vec2 at;
    Vec2 moved;  // since the update before
  };

  Rows(std::uint32_t own, std::uint32_t others) : own_(own), rows_(own + others) {}

  // A new unit takes the lowest free row, or waits for one.
  void update(const Sight& sight);

  std::span<const Row> all() const { return rows_; }
  std::span<const Row> own() const { return all().first(own_); }
  // -1 if it has none.
  std::int32_t row_of(game::UnitId unit) const {
    const std::uint32_t slot = game::slot_of(unit);
    const std::int32_t row = slot < row_of_slot_.size() ? row_of_slot_[slot] : -1;
    return row >= 0 && rows_[row].unit == unit ? row : -1;
  }
  // How many units are waiting for a row.
  std::uint32_t unlisted() const { return unlisted_; }

 private:
  std::uint32_t own_;
  std::vector<Row> rows_;
  std::vector<std::int32_t> row_of_slot_;
  std::uint32_t unlisted_ = 0;
};

}  // namespace tickmarch::training
