// A match's traffic costs as debugging clients get them, for live matches and for replays.
#pragma once

#include <vector>

#include "tickmarch/net/lobby.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// On the whole map, for one team or with 0 for all.
std::vector<net::TrafficTile> traffic_tiles(const Simulation& simulation, sim::TeamId team);

// Those that touch the area. Past net::kMaxTrafficTiles, it keeps the nearest to the area's middle.
std::vector<net::TrafficTile> traffic_tiles_in(net::Area area, std::vector<net::TrafficTile> tiles);

}  // namespace tickmarch::server
