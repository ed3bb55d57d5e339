// Splits the ticks of one thread among their phases, in wall time and in that thread's CPU time.
//
// As a match's executor it also learns the parts of the world's step, and sees every parallel loop.
// That gives each phase's serial share, and from it a projection for more cores by Amdahl's law.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/sim/base/executor.h"

namespace tickmarch::tools {

class TickProfiler final : public sim::Executor {
 public:
  static constexpr std::array kProjectedCores = {8U, 16U};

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
  // Of a phase, a part of one, or the whole tick.
  struct Times {
    std::string name;
    server::DurationHistogram wall, cpu;
    double cpu_ms_in_slowest_tick = 0;
    Work work;
  };

  TickProfiler();

  // Without helpers, loops run on the calling thread. Only then are they timed.
  void set_helpers(sim::Executor* helpers) { helpers_ = helpers; }
  void start_tick();
  void begin(server::TickPhase next);
  void end_tick();
  void run(sim::ParallelLoop& loop) override;
  void begin_phase(std::string_view part) override;

  // The phases in order, with the world's parts after it, and last the whole tick.
  std::vector<const Times*> rows() const;
  const Times& whole() const { return rows_[kWhole].times; }
  // The p99 of each tick's wall time over the mean of those up to `reach` before and after it. So
  // it shows spikes, and not that the match grows busier.
  double local_p99(std::size_t reach) const;

 private:
  static constexpr std::size_t kWhole =
      static_cast<std::size_t>(server::TickPhase::Replication) + 1;

  struct Row {
    Times times;
    // Of this tick.
    double wall_ms = 0;
    Work work;
  };

  // Adds to the present phase, to its part if it has one, and to the whole tick.
  void charge(double wall_ms, const Work& work);
  void end_lap();

  sim::Executor* helpers_ = nullptr;
  std::vector<Row> rows_;  // the phases, the whole tick, and then the parts
  std::vector<double> tick_wall_ms_;
  std::size_t phase_ = 0;
  std::optional<std::size_t> part_;
  double since_wall_ms_ = 0, since_cpu_ms_ = 0;
  bool is_timing_ = false;  // in a tick, and not in a loop
};

}  // namespace tickmarch::tools
