#include "tickmarch/server/training/commander.h"

#include <algorithm>
#include <cstring>

namespace tickmarch::training {
namespace {

Place place_of(const Sight& sight, game::UnitId unit) {
  const std::uint32_t slot = game::slot_of(unit);
  return {sight.at(slot), sight.frame.height[slot]};
}

Vec2 onto_map(const maps::Terrain& terrain, Vec2 at) {
  const Vec2 low = centre_of({0, 0}), high = centre_of({terrain.width() - 1, terrain.height() - 1});
  return {std::clamp(at.x, low.x, high.x), std::clamp(at.y, low.y, high.y)};
}

// The stride along a diagonal is as long as along an axis.
Vec2 stride_along(Vec2 direction, Coord stride) {
  constexpr Coord kRootOfHalf = 724;  // in 1/1024
  const bool is_diagonal = direction.x != 0 && direction.y != 0;
  return scaled(direction, std::int64_t{stride} * (is_diagonal ? kRootOfHalf : kCell), kCell);
}

}  // namespace

bool Commander::is_accepted(const Sight& sight) {
  translated_ = order_;  // which, with the moves below, reuses its memory
  Result<sim::Order> real = sight.view.translate(std::move(translated_), sight.player);
  translated_ = real ? std::move(*real) : sim::Order{};
  return real && sight.simulation.check(translated_);
}

bool Commander::prepare(const Sight& sight, const Rows& rows, std::uint32_t slot,
                        const Action& action, bool is_allowed) {
  order_.player = sight.player;
  order_.kind = action.kind.value_or(sim::OrderKind::Stop);
  order_.units.assign(1, sight.id(slot));
  order_.data = action.data;
  const auto aim_at = [&](game::UnitId target) {
    order_.target = target;
    order_.to = place_of(sight, target);
  };
  if (action.aim == Action::Aim::Row) {
    const game::UnitId target = rows.all()[action.row].unit;
    if (target == game::kNoUnit) return false;
    aim_at(target);
  } else if (action.has_target()) {
    const auto candidates = targets_.candidates(sight, slot, action);
    return std::ranges::any_of(candidates, [&](const Targets::Candidate& candidate) {
      aim_at(candidate.unit);
      return (is_allowed && candidates.size() == 1) || is_accepted(sight);
    });
  } else {
    order_.target = game::kNoUnit;
    order_.to = place_of(sight, sight.id(slot));
    order_.to.at =
        onto_map(sight.view.terrain(), order_.to.at + stride_along(action.direction, stride_));
  }
  return is_allowed || is_accepted(sight);
}

void Commander::update_mask(const Sight& sight, const Rows& rows) {
  const std::span<const Action> actions = table_->actions();
  targets_.forget();
  mask_.assign(rows.own().size() * actions.size(), 0);
  mask_of_type_.assign(sight.simulation.game().types().size(), nullptr);
  std::uint8_t* next = mask_.data();
  for (const Rows::Row& row : rows.own()) {
    std::uint8_t* const mask = std::exchange(next, next + actions.size());
    mask[0] = 1;
    if (row.unit == game::kNoUnit) continue;
    const std::uint32_t slot = game::slot_of(row.unit);
    const auto ask = [&](std::uint16_t action) -> std::uint8_t {
      return prepare(sight, rows, slot, actions[action], false) ? 1 : 0;
    };
    const ActionTable::OfType& lists = table_->of_type(sight.frame.type[slot]);
    const std::uint8_t*& known = mask_of_type_[sight.frame.type[slot]];
    if (known != nullptr && !sight.is_stowed(slot)) {
      std::memcpy(mask, known, actions.size());
    } else {
      for (const std::uint16_t action : lists.shared) {
        const std::uint16_t twin = table_->answered_by(action);
        mask[action] = twin == action ? ask(action) : mask[twin];
      }
      if (!sight.is_stowed(slot)) known = mask;
    }
    for (const std::uint16_t action : lists.separate) mask[action] = ask(action);
  }
}

void Commander::command(const Sight& sight, const Rows& rows, std::span<const Pick> picks,
                        const std::function<void(sim::Order&&)>& give) {
  merging_.clear();
  for (const Pick pick : picks) {
    const game::UnitId unit = rows.own()[pick.row].unit;
    if (!prepare(sight, rows, game::slot_of(unit), table_->actions()[pick.action], true)) continue;
    if (table_->can_merge(pick.action)) {
      merging_.emplace_back(std::uint32_t{pick.action}, order_.target, unit);
    } else {
      give(sim::Order(order_));
    }
  }

  // One order for many units costs the game far less than one for each.
  std::ranges::sort(merging_);
  for (auto next = merging_.begin(); next != merging_.end();) {
    const auto [index, target, first] = *next;
    const Action& action = table_->actions()[index];
    sim::Order order{.player = sight.player,
                     .kind = action.kind.value_or(sim::OrderKind::Stop),
                     .to = place_of(sight, action.has_target() ? target : first),
                     .target = target,
                     .data = action.data};
    for (; next != merging_.end() && get<0>(*next) == index && get<1>(*next) == target; ++next)
      order.units.push_back(get<2>(*next));
    give(std::move(order));
  }
}

}  // namespace tickmarch::training
