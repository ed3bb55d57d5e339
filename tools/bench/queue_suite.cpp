// `bench queue`: one flood of orders under three ways of scheduling path requests.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/tools/bench/crowd_scenes.h"
#include "tickmarch/tools/bench/plot.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"
#include "tickmarch/tools/export/output_file.h"

namespace tickmarch::tools {
namespace {

constexpr int kUnits = 500;

// The baseline, common in games: each tick, search for the first N units in the list that need a
// path. A unit stops when it is ordered, since its old path leads the wrong way.
class CappedPolicy {
 public:
  explicit CappedPolicy(int searches_per_tick) : searches_per_tick_(searches_per_tick) {}

  sim::TickInput filter(const sim::TickInput& wanted) {
    sim::TickInput input;
    for (const sim::Order& order : wanted.orders) {
      held_[order.units.front()] = order;
      input.orders.push_back({.kind = sim::OrderKind::Stop, .units = order.units});
    }
    for (int unit = 0, served = 0; unit < kUnits && served < searches_per_tick_; ++unit) {
      if (!held_[unit]) continue;
      input.orders.push_back(*std::exchange(held_[unit], std::nullopt));
      ++served;
    }
    return input;
  }
  bool holds(sim::UnitId unit) const { return held_[unit].has_value(); }

 private:
  int searches_per_tick_;
  std::vector<std::optional<sim::Order>> held_{kUnits};
};

struct PolicyResults {
  std::vector<double> tick_ms, oldest_wait, idle;  // by tick
  sim::Work work = 0;
};

PolicyResults play(server::Scenario scene, sim::Work budget, std::optional<CappedPolicy> capped) {
  scene.setup.path_budget = budget;
  sim::World world = sim::World::create(scene.setup).value();
  PolicyResults results;
  std::vector<int> waited(kUnits);
  std::vector<Vec2> before(kUnits);
  for (sim::Tick tick = 0; tick < scene.ticks; ++tick) {
    for (sim::UnitId unit = 0; unit < kUnits; ++unit) before[unit] = world.units().at(unit);
    sim::TickInput input = server::input_at(scene.script, tick);
    if (capped) input = capped->filter(input);
    const CpuTimer timer;
    world.step(input);
    results.tick_ms.push_back(timer.elapsed_ms());
    results.work += world.path_stats().work_last_tick;
    int idle = 0;
    for (sim::UnitId unit = 0; unit < kUnits; ++unit) {
      const bool waits = (capped && capped->holds(unit)) ||
                         world.units().path_state[unit] == sim::PathState::Computing;
      waited[unit] = waits ? waited[unit] + 1 : 0;
      idle += world.units().at(unit) == before[unit] ? 1 : 0;
    }
    results.oldest_wait.push_back(std::ranges::max(waited));
    results.idle.push_back(idle);
  }
  return results;
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

ExitStatus bench_queue(const Arguments& arguments) {
  const auto seed = arguments.integer<std::uint64_t>("seed");
  const auto map =
      maps::generate_map({.size = arguments.on("quick") ? 128 : 512, .players = 4, .seed = seed});
  if (!map) return fail(map.error());
  const Result<server::Scenario> scene = retarget_scene(*map, kUnits, seed);
  if (!scene) return fail(scene.error());

  // The budget is the mean work of the capped policy's searches, so both get equal work.
  const auto searches = arguments.integer<int>("searches");
  const PolicyResults unlimited = play(*scene, sim::kMaxPathBudget, {});
  const sim::Work budget = unlimited.work * searches / (kUnits * std::ssize(scene->script));
  const std::vector<PolicyResults> runs = {
      unlimited, play(*scene, sim::kMaxPathBudget, CappedPolicy(searches)),
      play(*scene, budget, {})};
  const std::vector<std::string> names = {
      "no budget", fmt::format("cap of {} searches/tick", searches), "Tickmarch, same work budget"};

  Table table(fmt::format("{} units, each given a new far target every second; one thread", kUnits),
              {"policy", "mean tick, ms", "slowest tick, ms", "longest wait, ticks",
               "idle units, mean", "idle units, most"});
  std::vector<Plot> plots = {
      {"Tick time, ms"}, {"Longest wait for a route, ticks"}, {"Units standing idle"}};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const PolicyResults& results = runs[i];
    table.add({names[i], figure(mean(results.tick_ms)), figure(std::ranges::max(results.tick_ms)),
               fmt::format("{}", static_cast<int>(std::ranges::max(results.oldest_wait))),
               figure(mean(results.idle)),
               fmt::format("{}", static_cast<int>(std::ranges::max(results.idle)))});
    plots[0].lines.push_back(results.tick_ms);
    plots[1].lines.push_back(results.oldest_wait);
    plots[2].lines.push_back(results.idle);
  }
  table.print();

  return save_svg(arguments.text("svg"), plot_svg(names, plots));
}

}  // namespace

Command queue_suite() {
  return {.name = "queue",
          .summary = "A flood of orders under three policies for scheduling path requests",
          .settings = {{"svg", "Plot the three runs here", Kind::Path},
                       integer_setting("searches",
                                       "Searches per tick for the capped policy; 25 just keeps up",
                                       "20", 1, kUnits),
                       seed_setting()},
          .run = bench_queue};
}

}  // namespace tickmarch::tools
