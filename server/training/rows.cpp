#include "tickmarch/server/training/rows.h"

namespace tickmarch::training {

void Rows::update(const Sight& sight) {
  const std::span<const sim::PlayerId> owners = sight.frame.player;
  row_of_slot_.resize(owners.size(), -1);
  for (std::uint32_t index = 0; index < rows_.size(); ++index) {
    Row& row = rows_[index];
    if (row.unit == game::kNoUnit) continue;
    const std::uint32_t slot = game::slot_of(row.unit);
    if (owners[slot] != 0 && sight.id(slot) == row.unit &&
        (owners[slot] == sight.player) == (index < own_)) {
      row = {row.unit, sight.at(slot), sight.at(slot) - row.at};
    } else {
      row = {};
      row_of_slot_[slot] = -1;
    }
  }

  unlisted_ = 0;
  std::size_t next_own = 0, next_other = own_;
  for (std::uint32_t slot = 0; slot < owners.size(); ++slot) {
    if (owners[slot] == 0 || row_of_slot_[slot] >= 0) continue;
    const bool is_own = owners[slot] == sight.player;
    std::size_t& next = is_own ? next_own : next_other;
    const std::size_t end = is_own ? own_ : rows_.size();
    while (next < end && rows_[next].unit != game::kNoUnit) ++next;
    if (next == end) {
      ++unlisted_;
      continue;
    }
    rows_[next] = {sight.id(slot), sight.at(slot)};
    row_of_slot_[slot] = static_cast<std::int32_t>(next);
  }
}

}  // namespace tickmarch::training
