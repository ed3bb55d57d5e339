// Re-simulates a replay on a background thread, for the debug data that its track does not store:
// routes, corners, traffic and the path request queue.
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
  struct Subject {
    net::UnitId unit = net::kNoUnit;
    bool traffic = false;   // on the whole map, so that the camera may move
    std::uint8_t team = 0;  // whose traffic; 0 for all
  };

  // Takes its own Replay, which only the background thread reads.
  explicit ReplayInspector(server::Replay replay);

  // Never waits. If the simulation has not reached `tick`, it returns a slightly earlier tick, or
  // else a message for the viewer.
  Result<net::Inspection> inspect(net::Tick tick, Subject subject);

 private:
  Result<void> simulate(const std::stop_token& stop);
  void keep(net::Inspection inspection);

  server::Replay replay_;
  std::mutex mutex_;
  std::condition_variable_any wanted_changed_;
  net::Tick wanted_tick_ = 0, reached_ = 0;
  Subject subject_;
  // The subject's recent ticks. Seeking back past them restarts the simulation from tick 0.
  std::map<net::Tick, net::Inspection> recent_;
  std::string error_;
  std::jthread thread_;  // last, so that it is joined before the others are destroyed
};

}  // namespace tickmarch::tools
