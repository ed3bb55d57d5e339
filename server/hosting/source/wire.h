// Converts between the simulation's types and the network's, since neither library knows the other.
#pragma once

#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/net/host.h"
#include "tickmarch/net/types.h"
#include "tickmarch/server/game/view/unit_frame.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {

net::Order to_wire(sim::Order order);
net::Area to_wire(CellRect cells);
net::Frame to_wire(const UnitFrame& frame);
net::EffectRecord to_wire(const game::Effect& effect);
// Empty for null, which is a grid map.
net::HeightMap to_wire(const maps::LevelShape* level);

}  // namespace tickmarch::server
