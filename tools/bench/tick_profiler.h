// Splits the ticks of one thread among their phases, in wall time and in that thread's CPU time.
//
// As a match's executor it also sees every parallel loop, which it runs on the calling thread. That
// gives each phase's serial share, and from it a projection for more cores by Amdahl's law.
#pragma once

#include <array>
#include <vector>

#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/sim/base/executor.h"

namespace tickmarch::tools {

class TickProfiler final : public sim::Executor {
 public:
  static constexpr std::array kProjectedCores = {8U, 16U};
  static constexpr std::size_t kPhases =
      static_cast<std::size_t>(server::TickPhase::Replication) + 1;

  // The CPU time of some work, and how it would divide among cores.
  struct Work {
    double all_ms = 0, in_loops_ms = 0;
    std::array<double, kProjectedCores.size()> projected_loops_ms{};

    void add(const Work& more);
    double serial_share() const { return 1 - in_loops_ms / all_ms; }
    // It assumes that a loop's jobs take equally long, and that memory keeps up.
    double projected_speed_up(std::size_t index) const {
      return all_ms / (all_ms - in_loops_ms + projected_loops_ms[index]);
    }
  };
  // Of a phase, or of the whole tick.
  struct Times {
    server::DurationHistogram wall, cpu;
    double cpu_ms_in_slowest_tick = 0;
    Work work;
  };

  void start_tick();
  void begin(server::TickPhase next);
  void end_tick();
  void run(sim::ParallelLoop& loop) override;

  // Index kPhases is the whole tick.
  const Times& phase(std::size_t index) const { return times_[index]; }
  const Times& whole() const { return times_[kPhases]; }

 private:
  struct Lap {
    double wall_ms = 0;
    Work work;
  };

  std::size_t phase_ = 0;
  double since_wall_ms_ = 0, since_cpu_ms_ = 0;
  bool is_timing_ = false;             // in a tick, and not in a loop
  std::array<Lap, kPhases + 1> laps_;  // of this tick; the last is their sum
  std::vector<Times> times_{kPhases + 1};
};

}  // namespace tickmarch::tools
