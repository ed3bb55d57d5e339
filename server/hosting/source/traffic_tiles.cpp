#include "tickmarch/server/hosting/source/traffic_tiles.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "tickmarch/sim/units.h"

namespace tickmarch::server {
namespace {

net::TrafficTile tile_of(const sim::TrafficCost& cost) {
  const auto shortened = [](Coord part) {
    return static_cast<std::int8_t>(std::clamp(part * INT8_MAX / sim::kDirection, -127, 127));
  };
  return {static_cast<std::uint16_t>(cost.cells.low.x),
          static_cast<std::uint16_t>(cost.cells.low.y),
          static_cast<std::uint8_t>(cost.cells.high.x - cost.cells.low.x + 1),
          static_cast<std::uint8_t>(std::clamp(cost.fill, 0, UINT8_MAX)),
          shortened(cost.forward.x),
          shortened(cost.forward.y),
          cost.first_tick};
}

}  // namespace

std::vector<net::TrafficTile> traffic_tiles(const Simulation& simulation, sim::TeamId team) {
  const game::Game& game = simulation.game();
  std::set<sim::TeamId> teams;
  for (sim::PlayerId player = 1; player <= game.player_count(); ++player) {
    if (team == 0 || game.team_of(player) == team) teams.insert(game.team_of(player));
  }
  std::vector<net::TrafficTile> tiles;
  for (const sim::TeamId shown : teams) {
    for (const sim::TrafficCost& cost : simulation.world().traffic_costs(shown))
      tiles.push_back(tile_of(cost));
  }
  return tiles;
}

std::vector<net::TrafficTile> traffic_tiles_in(net::Area area,
                                               std::vector<net::TrafficTile> tiles) {
  if (area.width <= 0 || area.height <= 0) return {};
  // A client may send any numbers.
  const std::int64_t right = std::int64_t{area.x} + area.width;
  const std::int64_t bottom = std::int64_t{area.y} + area.height;
  std::erase_if(tiles, [&](const net::TrafficTile& tile) {
    return tile.x + tile.side <= area.x || tile.x >= right || tile.y + tile.side <= area.y ||
           tile.y >= bottom;
  });
  if (tiles.size() <= net::kMaxTrafficTiles) return tiles;
  std::ranges::stable_sort(tiles, {}, [&](const net::TrafficTile& tile) {
    return std::max(std::abs((area.x + right) / 2 - tile.x),
                    std::abs((area.y + bottom) / 2 - tile.y));
  });
  tiles.resize(net::kMaxTrafficTiles);
  return tiles;
}

}  // namespace tickmarch::server
