// Builds a small match, plays it, and measures what the units did.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tickmarch/sim/world/world.h"

namespace tickmarch::sim {

constexpr Coord cells(double count) { return static_cast<Coord>(count * kCell); }
constexpr Vec2 point(double x, double y) { return {cells(x), cells(y)}; }
constexpr double in_cells(Coord length) { return static_cast<double>(length) / kCell; }

using Group = std::vector<UnitId>;

class Scene {
 public:
  static constexpr std::uint8_t kSoldier = 0;

  Scene(int width, int height);

  void fill(Cell low, Cell high, maps::Ground ground = maps::kCliff);
  std::uint8_t add_type(const UnitType& type);
  UnitId spawn(Vec2 at, PlayerId player = 1, std::uint8_t type = kSoldier);
  // A unit in each cell of a block, or `pitch` cells apart.
  Group spawn_block(Cell corner, int across, int down, PlayerId player = 1,
                    std::uint8_t type = kSoldier, double pitch = 1);

  // Orders and edits apply in the next step.
  Order& order(OrderKind kind, const Group& units, Vec2 to = {});
  Order& move(const Group& units, Vec2 to) { return order(OrderKind::Move, units, to); }
  void edit(maps::EditKind kind, Cell low, Cell high);

  void step(int ticks = 1);
  // Until no unit has moved or had an order for a while. False if that takes longer than `limit`.
  bool run_until_rest(int limit);

  World& world();
  Vec2 at(UnitId unit) { return world().units().at(unit); }
  double cells_from(UnitId unit, Vec2 place) { return in_cells(distance(at(unit), place)); }
  double furthest_from(const Group& units, Vec2 place);
  // Where the unit was at each tick.
  const std::vector<Vec2>& track(UnitId unit) const { return tracks_[unit]; }
  double cells_walked(UnitId unit) const;
  int event_count(EventKind kind) { return event_counts_[kind]; }

  // Shares of the radii's sum, and of the radius.
  double overlap_now();
  double wall_depth_now();
  double worst_overlap = 0, worst_wall_depth = 0;

  Setup setup;
  Execution execution;

 private:
  void record();

  std::optional<World> world_;
  TickInput input_;
  std::vector<std::vector<Vec2>> tracks_;
  std::map<EventKind, int> event_counts_;
};

}  // namespace tickmarch::sim
