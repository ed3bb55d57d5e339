// Turns an agent's actions into orders, and works out which of them the game would accept.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/server/training/rows.h"
#include "tickmarch/server/training/targets.h"

namespace tickmarch::training {

// An action other than "wait", for the unit in one of an agent's own rows.
struct Pick {
  std::uint32_t row : 20;
  std::uint32_t action : 12;
};
static_assert(sim::kMaxUnits <= 1 << 20 && kMaxActions <= 1 << 12);

class Commander {
 public:
  // The table must outlive it. An action in a direction aims `stride` from the unit.
  Commander(const ActionTable& table, Coord stride) : table_(&table), stride_(stride) {}

  // Call it after each update of the rows.
  void update_mask(const Sight& sight, const Rows& rows);
  // For each own row, a byte for each action: 1 if it can be taken. "wait" always can.
  std::span<const std::uint8_t> mask() const { return mask_; }
  bool allows(Pick pick) const {
    return mask_[pick.row * table_->actions().size() + pick.action] != 0;
  }
  // Takes picks that the mask allows. The orders are in the view's ids.
  void command(const Sight& sight, const Rows& rows, std::span<const Pick> picks,
               const std::function<void(sim::Order&&)>& give);

 private:
  // Leaves the order in order_, and says if the game would accept it. That is not asked again if it
  // `is_allowed` and there is no choice of targets.
  bool prepare(const Sight& sight, const Rows& rows, std::uint32_t slot, const Action& action,
               bool is_allowed);
  bool is_accepted(const Sight& sight);

  const ActionTable* table_;
  Coord stride_;
  Targets targets_;
  std::vector<std::uint8_t> mask_;
  // Scratch.
  sim::Order order_, translated_;
  std::vector<const std::uint8_t*> mask_of_type_;
  std::vector<std::tuple<std::uint32_t, game::UnitId, game::UnitId>> merging_;
};

}  // namespace tickmarch::training
