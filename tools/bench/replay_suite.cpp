#include <fmt/core.h>
#include <unistd.h>

#include <ctime>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/match/match.h"
#include "tickmarch/tools/bench/battle_scenes.h"
#include "tickmarch/tools/bench/table.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr int kSeeks = 200;

double cpu_ms(clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

struct Costs {
  double plain_ms = 0, recorded_ms = 0;  // of the tick's thread, for the whole match
  double background_ms = 0;
  double unit_ticks = 0, deaths = 0;
};

// The same match twice, a tick of each in turn, so that both meet the same noise.
Result<Costs> record(const std::shared_ptr<const server::Scenario>& scenario,
                     const std::filesystem::path& file) {
  Result<server::Match> plain = server::Match::create(scenario, {});
  Result<server::Match> recorded = server::Match::create(scenario, {});
  auto sink = server::create_file(file);
  if (!plain || !sink) return fail(plain ? sink.error() : plain.error());
  Costs costs{.background_ms = cpu_ms() - cpu_ms(CLOCK_PROCESS_CPUTIME_ID)};
  recorded->record_to(std::move(*sink));
  Progress progress("recording", scenario->ticks);
  while (!plain->over()) {
    // Whichever goes second finds the branches learnt, so they take turns.
    for (const bool records : {plain->world().tick() % 2 == 0, plain->world().tick() % 2 != 0}) {
      const double start = cpu_ms();
      (records ? recorded : plain)->step();
      (records ? costs.recorded_ms : costs.plain_ms) += cpu_ms() - start;
    }
    const server::Simulation& simulation = plain->simulation();
    costs.unit_ticks += static_cast<double>(simulation.game().units().size());
    costs.deaths += static_cast<double>(
        std::ranges::count(simulation.events(), game::EventKind::Removed, &game::Event::kind));
    progress.show(plain->world().tick());
  }
  if (auto written = recorded->finish("time limit")->wait(); !written) return fail(written.error());
  costs.background_ms += cpu_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_ms();
  return costs;
}

Result<double> slowest_seek_ms(const server::Replay& replay) {
  Random random(2);
  double slowest = 0;
  for (int i = 0; i < kSeeks; ++i) {
    const double start = cpu_ms();
    if (!server::TrackPlayer(replay).seek(random.below(static_cast<int>(replay.last_tick())))) {
      return fail("a seek failed");
    }
    slowest = std::max(slowest, cpu_ms() - start);
  }
  return slowest;
}

Outcome run(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const int minutes = quick ? 1 : static_cast<int>(arguments.integer("minutes"));
  const auto scenario =
      std::make_shared<server::Scenario>(endless_battle_scene(quick ? 200 : 2000, minutes));
  std::filesystem::path file = arguments.text("record");
  if (file.empty())
    file = std::filesystem::temp_directory_path() / fmt::format("tickmarch-bench-{}.tmr", getpid());
  const Result<Costs> costs = record(scenario, file);
  const Result<server::Replay> replay = server::Replay::open(file);
  if (!arguments.has("record")) std::filesystem::remove(file);
  if (!costs || !replay) return fail(costs ? replay.error() : costs.error());
  const Result<double> seek_ms = slowest_seek_ms(*replay);
  if (!seek_ms) return fail(seek_ms.error());

  const double ticks = replay->last_tick();
  const auto share = [&](double ms) { return fmt::format("{:.1f}%", ms / costs->plain_ms * 100); };
  Table table(fmt::format("The replay of a {}-minute battle with fog, in CPU time", minutes),
              {"units alive", "deaths", "file, MB", "tick, ms", "recording adds",
               "other threads add", "slowest seek, ms", "simulating all / seek"});
  table.add({figure(costs->unit_ticks / ticks), figure(costs->deaths),
             figure(static_cast<double>(replay->size()) / 1e6), figure(costs->plain_ms / ticks),
             share(costs->recorded_ms - costs->plain_ms), share(costs->background_ms),
             figure(*seek_ms), figure(costs->plain_ms / *seek_ms)});
  table.print();
  return {};
}

}  // namespace

Command replay_suite() {
  return {.name = "replay",
          .summary = "The size of replays, and the cost of recording and of seeking",
          .settings = {integer_setting("minutes", "The length of the battle", "30", 1, 120),
                       {"record", "Keep the replay, in a new file", Kind::Path}},
          .run = run};
}

}  // namespace tickmarch::tools
