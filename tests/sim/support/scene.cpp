#include "tickmarch/tests/sim/support/scene.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace tickmarch::sim {

Scene::Scene(int width, int height) {
  setup.map.terrain = maps::Terrain(width, height);
  setup.unit_types = {{"soldier"}};
}

void Scene::fill(Cell low, Cell high, maps::Ground ground) {
  setup.map.terrain.fill({low, high}, ground);
}

std::uint8_t Scene::add_type(const UnitType& type) {
  setup.unit_types.push_back(type);
  return static_cast<std::uint8_t>(setup.unit_types.size() - 1);
}

UnitId Scene::spawn(Vec2 at, PlayerId player, std::uint8_t type) {
  setup.units.push_back({player, type, {at}});
  return static_cast<UnitId>(setup.units.size() - 1);
}

Group Scene::spawn_block(Cell corner, int across, int down, PlayerId player, std::uint8_t type,
                         double pitch) {
  Group group;
  for (int y = 0; y < down; ++y) {
    for (int x = 0; x < across; ++x) {
      const Vec2 at = point(corner.x + (x + 0.5) * pitch, corner.y + (y + 0.5) * pitch);
      group.push_back(spawn(at, player, type));
    }
  }
  return group;
}

Order& Scene::order(OrderKind kind, const Group& units, Vec2 to) {
  return input_.orders.emplace_back(
      Order{.player = setup.units[units.front()].player, .kind = kind, .units = units, .to = {to}});
}

void Scene::edit(maps::EditKind kind, Cell low, Cell high) {
  input_.edits.push_back({kind, {low, high}});
}

World& Scene::world() {
  if (!world_) {
    Result<World> made = World::create(setup, execution);
    if (!made) throw std::runtime_error(made.error());
    world_ = std::move(*made);
    tracks_.resize(setup.units.size());
    record();
  }
  return *world_;
}

void Scene::step(int ticks) {
  for (const Order& order : input_.orders) {
    if (const auto valid = world().check(order); !valid) throw std::runtime_error(valid.error());
  }
  for (int i = 0; i < ticks; ++i) {
    world().step(input_);
    input_ = {};
    record();
    worst_overlap = std::max(worst_overlap, overlap_now());
    worst_wall_depth = std::max(worst_wall_depth, wall_depth_now());
  }
}

void Scene::record() {
  for (UnitId unit = 0; unit < tracks_.size(); ++unit) tracks_[unit].push_back(at(unit));
  for (const Event& event : world_->events()) ++event_counts_[event.kind];
}

bool Scene::run_until_rest(int limit) {
  constexpr int kQuietTicks = 10;
  int quiet = 0;
  for (int tick = 0; tick < limit + kQuietTicks && quiet < kQuietTicks; ++tick) {
    step();
    ++quiet;
    for (UnitId unit = 0; unit < tracks_.size(); ++unit) {
      if (tracks_[unit].rbegin()[0] != tracks_[unit].rbegin()[1] ||
          world().units().path_state[unit] != PathState::WaitingForDestination) {
        quiet = 0;
      }
    }
  }
  return quiet == kQuietTicks;
}

double Scene::furthest_from(const Group& units, Vec2 place) {
  double furthest = 0;
  for (const UnitId unit : units) furthest = std::max(furthest, cells_from(unit, place));
  return furthest;
}

double Scene::cells_walked(UnitId unit) const {
  double walked = 0;
  for (std::size_t i = 1; i < tracks_[unit].size(); ++i) {
    walked += in_cells(distance(tracks_[unit][i - 1], tracks_[unit][i]));
  }
  return walked;
}

double Scene::overlap_now() {
  const UnitsView units = world().units();
  Group by_x(units.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::ranges::sort(by_x, {}, [&](UnitId unit) { return units.x[unit]; });
  const Coord widest = std::ranges::max(setup.unit_types, {}, &UnitType::radius).radius;
  double deepest = 0;
  for (auto a = by_x.begin(); a != by_x.end(); ++a) {
    for (auto b = a + 1; b != by_x.end() && units.x[*b] - units.x[*a] < 2 * widest; ++b) {
      const UnitType &first = setup.unit_types[units.type[*a]],
                     &second = setup.unit_types[units.type[*b]];
      const Coord radii = first.radius + second.radius;
      if (within(units.at(*a), units.at(*b), radii) &&
          setup.movement_classes[first.movement_class].flies ==
              setup.movement_classes[second.movement_class].flies) {
        deepest = std::max(deepest, 1 - 1.0 * distance(units.at(*a), units.at(*b)) / radii);
      }
    }
  }
  return deepest;
}

double Scene::wall_depth_now() {
  double deepest = 0;
  for (UnitId unit = 0; unit < setup.units.size(); ++unit) {
    const UnitType& type = setup.unit_types[setup.units[unit].type];
    const maps::Costs& costs = setup.movement_classes[type.movement_class].costs;
    const Vec2 centre = at(unit), reach{type.radius, type.radius};
    for (int y = cell_of(centre - reach).y; y <= cell_of(centre + reach).y; ++y) {
      for (int x = cell_of(centre - reach).x; x <= cell_of(centre + reach).x; ++x) {
        if (world().terrain().factor(costs, {x, y}) != 0) continue;
        const Vec2 wall{std::clamp(centre.x, x * kCell, (x + 1) * kCell),
                        std::clamp(centre.y, y * kCell, (y + 1) * kCell)};
        deepest = std::max(deepest, 1 - 1.0 * distance(centre, wall) / type.radius);
      }
    }
  }
  return deepest;
}

}  // namespace tickmarch::sim
