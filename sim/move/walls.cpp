#include "tickmarch/sim/move/walls.h"

namespace tickmarch::sim {

Walls::Walls(const Setup& setup, const maps::Terrain& terrain, const NavGraphs& graphs,
             const Units& units)
    : setup_(setup),
      terrain_(terrain),
      graphs_(graphs),
      units_(units),
      has_floors_(graphs[0].has_floors()),
      maps_(setup.movement_classes.size()) {
  for (const Body& body : units.bodies) {
    if (body.structure || maps_[body.movement_class]) continue;
    maps_[body.movement_class].emplace(terrain, setup.movement_classes[body.movement_class].costs);
  }
}

void Walls::terrain_changed(CellRect cells) {
  for (std::optional<WallMap>& obstacles : maps_) {
    if (obstacles) obstacles->update(terrain_, cells);
  }
}

int Walls::ground_factor(UnitId unit) const {
  const Body& body = units_.body(unit);
  if (on_floors(body))
    return graphs_.of(units_.player[unit]).factor_at(body.profile, units_.place(unit));
  return setup_.movement_classes[body.movement_class].costs[terrain_.at(cell_of(units_.at(unit)))];
}

Vec2 Walls::slide(UnitId unit, Vec2 step) const {
  const Body& body = units_.body(unit);
  const Place from = units_.place(unit);
  const Vec2 left =
      on_floors(body)
          ? graphs_.of(units_.player[unit]).slide(body.profile, from, from.at + step).at - from.at
          : maps_[body.movement_class]->slide(from.at, step, body.radius);
  // Two walls that meet at a sharp angle can push a unit much further than it stepped.
  return within({}, left, body.longest_step + body.longest_step / 20 + 1) ? left : Vec2{};
}

Coord Walls::height_at(UnitId unit, Vec2 to) const {
  const Body& body = units_.body(unit);
  if (!on_floors(body)) return units_.height[unit];
  return graphs_.of(units_.player[unit]).slide(body.profile, units_.place(unit), to).height;
}

bool Walls::hem_in(UnitId unit, Vec2 forward) const {
  const Body& body = units_.body(unit);
  const Navigator& navigator = graphs_.of(units_.player[unit]);
  const Place place = units_.place(unit);
  const Vec2 aside = with_length({-forward.y, forward.x}, 4 * body.radius);
  Work work = 0;
  return !navigator.line_cost(body.profile, place, {place.at + aside, place.height}, work) &&
         !navigator.line_cost(body.profile, place, {place.at - aside, place.height}, work);
}

std::optional<Place> Walls::find_exit(UnitId unit) const {
  const Body& body = units_.body(unit);
  const Navigator& navigator = graphs_.of(units_.player[unit]);
  const WallMap& obstacles = *maps_[body.movement_class];
  const Place place = units_.place(unit);
  Work work = 0;
  if (on_floors(body)) {
    if (navigator.line_cost(body.profile, place, place, work)) return std::nullopt;
  } else {
    if (obstacles.fits(place.at, body.radius)) return std::nullopt;
    if (const auto beside = obstacles.push_out(place.at, body.radius))
      return Place{*beside, place.height};
  }
  return navigator.nearest_reachable(body.profile, place, place, work);
}

}  // namespace tickmarch::sim
