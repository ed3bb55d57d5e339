#include "tickmarch/tools/bench/tick_profiler.h"

#include <span>
#include <utility>

#include "tickmarch/tools/cli/cpu_time.h"

namespace tickmarch::tools {

void TickProfiler::Work::add(const Work& more) {
  all_ms += more.all_ms;
  in_loops_ms += more.in_loops_ms;
  for (std::size_t i = 0; i < kProjectedCores.size(); ++i) {
    projected_loops_ms[i] += more.projected_loops_ms[i];
  }
}

void TickProfiler::start_tick() {
  begin(server::TickPhase::Orders);
  laps_ = {};
  is_timing_ = true;
}

void TickProfiler::begin(server::TickPhase next) {
  Lap& lap = laps_[std::exchange(phase_, static_cast<std::size_t>(next))];
  const double wall = wall_ms(), cpu = thread_ms();
  lap.wall_ms += wall - std::exchange(since_wall_ms_, wall);
  lap.work.all_ms += cpu - std::exchange(since_cpu_ms_, cpu);
}

void TickProfiler::end_tick() {
  begin(server::TickPhase::Orders);
  is_timing_ = false;
  Lap& sum = laps_[kPhases];
  for (const Lap& lap : std::span(laps_).first(kPhases)) {
    sum.wall_ms += lap.wall_ms;
    sum.work.add(lap.work);
  }
  const auto nanoseconds = [](double ms) {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(ms * 1e6));
  };
  const bool is_slowest = sum.work.all_ms > whole().cpu.max_ms();
  for (std::size_t i = 0; i < laps_.size(); ++i) {
    times_[i].wall.add(nanoseconds(laps_[i].wall_ms));
    times_[i].cpu.add(nanoseconds(laps_[i].work.all_ms));
    times_[i].work.add(laps_[i].work);
    if (is_slowest) times_[i].cpu_ms_in_slowest_tick = laps_[i].work.all_ms;
  }
}

void TickProfiler::run(sim::ParallelLoop& loop) {
  if (!std::exchange(is_timing_, false)) return loop.work();
  const double before_ms = thread_ms();
  loop.work();
  const double taken_ms = thread_ms() - before_ms;
  is_timing_ = true;
  Work& work = laps_[phase_].work;
  work.in_loops_ms += taken_ms;
  for (std::size_t i = 0; i < kProjectedCores.size(); ++i) {
    const std::uint32_t rounds = (loop.count() + kProjectedCores[i] - 1) / kProjectedCores[i];
    work.projected_loops_ms[i] += taken_ms * rounds / loop.count();
  }
}

}  // namespace tickmarch::tools
