// Simulates a replay again on a thread of its own, for what its track lacks: routes, corners and
// the request queue.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "tickmarch/net/lobby.h"
#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::tools {

class ReplayInspector {
 public:
  // The replay is the thread's own.
  explicit ReplayInspector(server::Replay replay);
  ~ReplayInspector();

  // Does not wait: it gives a tick shortly before if it has no better, or else says why not.
  Result<net::Inspection> inspect(net::Tick tick, net::UnitId unit);

 private:
  Result<void> simulate();

  server::Replay replay_;
  std::mutex mutex_;
  std::condition_variable wanted_changed_;
  net::Tick wanted_tick_ = 0, reached_ = 0;
  net::UnitId wanted_unit_ = net::kNoUnit;
  // Of the wanted unit. Going back past these means starting from tick 0.
  std::map<net::Tick, net::Inspection> recent_;
  std::string error_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tickmarch::tools
