// All that a world derives from its map and its profiles alone: the nav graph, the wall maps and a
// level's shape. Building these is nearly all of the cost of starting a match, so it is done once,
// and any number of worlds are then given the result in their Execution.
//
// It never changes, so worlds on different threads may share one. Each team's nav graph is a
// copy-on-write clone of the one here, and holds only the pages that its edits have changed.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/move/wall_map.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::maps {
class LevelShape;
}

namespace tickmarch::sim {

class ThreadPool;

// The parts of a Setup that decide its PreparedMap.
class MapKey {
 public:
  // Takes a valid setup.
  explicit MapKey(const Setup& setup);
  bool fits(const Setup& setup) const;

 private:
  Graph graph_;
  std::vector<Profile> profiles_;
  maps::Terrain terrain_;
  std::vector<maps::Link> links_;
  std::vector<std::uint8_t> navmesh_;
};

class PreparedMap {
 public:
  // Validates the setup. Fails within milliseconds once `stop` is requested.
  static Result<std::shared_ptr<const PreparedMap>> prepare(const Setup& setup, ThreadPool& threads,
                                                            const std::stop_token& stop = {});

  // Whether it serves a valid setup. Units, teams, speeds and budgets may be any.
  bool fits(const Setup& setup) const { return key_.fits(setup); }

  const Navigator& navigator() const { return *navigator_; }
  // By movement class of a setup that it fits, for those in use.
  std::vector<std::optional<WallMap>> wall_maps(const Setup& setup) const;
  const maps::LevelShape* level() const { return level_.get(); }  // null on a grid map

 private:
  explicit PreparedMap(const Setup& setup) : key_(setup) {}

  MapKey key_;
  std::unique_ptr<const Navigator> navigator_;
  std::vector<WallMap> wall_maps_;  // one for each distinct Costs
  std::shared_ptr<const maps::LevelShape> level_;
};

}  // namespace tickmarch::sim
