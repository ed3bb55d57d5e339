#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// The same scenario of a built-in mode, which now fails the test if an order that it is given has
// no effect. It counts those orders in `carried_out`.
std::shared_ptr<const Scenario> with_order_witness(Scenario scenario, std::size_t& carried_out);

}  // namespace tickmarch::server
