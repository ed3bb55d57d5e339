#include "tickmarch/server/training/targets.h"

#include "tickmarch/server/rules.h"

namespace tickmarch::training {

std::span<Targets::Group> Targets::groups_of(const Sight& sight, Relation relation) {
  const int which = static_cast<int>(relation) + 1;
  auto& [list, index] = groups_[which];
  if (std::exchange(is_filled_[which], true)) return list;
  const std::span<const sim::UnitType> types = sight.simulation.game().types();
  index.resize(2 * types.size(), -1);
  for (Group& group : list) group.tree.clear();
  for (std::uint32_t slot = 0; slot < sight.frame.player.size(); ++slot) {
    if (sight.frame.player[slot] == 0 || sight.relation(slot) != relation || sight.is_stowed(slot))
      continue;
    const std::uint8_t type = sight.frame.type[slot];
    const bool is_remembered = types[type].size > 0 && !sight.view.slot_behind(sight.id(slot));
    std::int16_t& group = index[2 * type + (is_remembered ? 1 : 0)];
    if (group < 0) {
      group = static_cast<std::int16_t>(list.size());
      list.push_back({type});
    }
    list[group].tree.add({sight.at(slot), sight.id(slot)});
  }
  return list;
}

std::span<const Targets::Candidate> Targets::candidates(const Sight& sight, std::uint32_t slot,
                                                        const Action& action) {
  constexpr std::int64_t kAny = INT64_MAX, kFullHealth = 1 << 20;
  const game::Game& game = sight.simulation.game();
  const game::UnitId self = sight.id(slot);
  const std::optional<std::size_t> health =
      action.aim == Action::Aim::Weakest ? health_field(game.info()) : std::nullopt;
  found_.clear();
  for (Group& group : groups_of(sight, action.relation)) {
    if (group.tree.empty()) continue;
    Candidate best{kAny, kAny, game::kNoUnit};
    if (health) {
      const std::span<const std::int32_t> healths = sight.frame.fields[*health];
      const std::int64_t range = squared(game.types()[sight.frame.type[slot]].sight);
      group.tree.search(sight.at(slot), range, [&](const KdTree::Point& point, std::int64_t away) {
        if (point.unit != self)
          best = std::min(best, {healths[game::slot_of(point.unit)], away, point.unit});
      });
    }
    if (best.unit != game::kNoUnit) {
      const std::vector<game::Traits>& traits = game.rules().traits;
      const std::int32_t full = group.type < traits.size() ? traits[group.type].health : 1;
      best.health = best.health * kFullHealth / std::max(1, full);
    } else {
      group.tree.search(sight.at(slot), best.away,
                        [&](const KdTree::Point& point, std::int64_t away) {
                          if (point.unit != self) best = std::min(best, {kAny, away, point.unit});
                        });
    }
    if (best.unit != game::kNoUnit) found_.push_back(best);
  }
  if (found_.size() > 1) std::ranges::sort(found_);
  return found_;
}

}  // namespace tickmarch::training
