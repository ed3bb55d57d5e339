// Works out from a replay's log which orders its units may still have, with no simulation.
#pragma once

#include <map>
#include <vector>

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

class PendingOrders {
 public:
  // `origin` is where the order's first unit stands.
  void add(const game::Order& order, Place origin);
  // The unit has arrived there, or given up.
  void end_walk(game::UnitId unit, Vec2 at);
  void forget(game::UnitId unit) { by_unit_.erase(unit); }

  // As for Mode::restored().
  std::vector<game::Order> list() const;

 private:
  std::vector<game::Order> orders_;  // without their units
  std::map<game::UnitId, std::vector<std::uint32_t>> by_unit_;
};

}  // namespace tickmarch::server
