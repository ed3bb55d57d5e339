#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <numeric>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/match/match.h"
#include "tickmarch/server/scenario/sandbox.h"
#include "tickmarch/tools/bench/table.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr int kSquad = 100;
constexpr int kSecondsBetweenOrders = 20;
constexpr int kSeeks = 200;

double cpu_ms(clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// Two armies whose squads are sent, in turn, to places within `reach` cells of the map's middle.
Result<server::Scenario> busy_armies(int units, int seconds, int reach) {
  constexpr int kSide = 256;
  Result<server::Scenario> scenario =
      server::make_sandbox({.map_size = kSide, .players = 2, .units = units / 2});
  if (!scenario) return scenario;
  const int rate = scenario->setup.ticks_per_second;
  scenario->ticks = seconds * rate;
  Random random(1);
  for (int first = 0; first < units; first += kSquad) {
    sim::Order order{.player = scenario->setup.units[first].player,
                     .units = std::vector<sim::UnitId>(kSquad)};
    std::iota(order.units.begin(), order.units.end(), first);
    for (sim::Tick tick = random.below(rate); tick < scenario->ticks;
         tick +=
         random.between(kSecondsBetweenOrders / 2 * rate, kSecondsBetweenOrders * 3 / 2 * rate)) {
      order.to.at = centre_of(
          {kSide / 2 + random.between(-reach, reach), kSide / 2 + random.between(-reach, reach)});
      scenario->script[tick].orders.push_back(order);
    }
  }
  return scenario;
}

struct Costs {
  double plain_ms = 0, recorded_ms = 0;  // of the tick's thread, for the whole match
  double background_ms = 0;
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
  const int units = quick ? 400 : 2000;
  const int seconds = quick ? 20 : static_cast<int>(arguments.integer("minutes")) * 60;
  Table table(
      fmt::format("Replays of {} units for {} s, in CPU time on one thread", units, seconds),
      {"scene", "file, MB", "MB for 30 min", "tick, ms", "recording adds", "other threads add",
       "slowest seek, ms", "simulating all / seek"});
  for (const auto& [scene, reach] : {std::pair("roaming", 100), std::pair("scrum", 30)}) {
    Result<server::Scenario> scenario = busy_armies(units, seconds, reach);
    if (!scenario) return fail(scenario.error());
    const sim::Tick ticks = scenario->ticks;
    const auto file =
        std::filesystem::temp_directory_path() / fmt::format("tickmarch-bench-{}.tmr", getpid());
    const Result<Costs> costs =
        record(std::make_shared<server::Scenario>(std::move(*scenario)), file);
    const Result<server::Replay> replay = server::Replay::open(file);
    std::filesystem::remove(file);
    if (!costs || !replay) return fail(costs ? replay.error() : costs.error());
    const Result<double> seek_ms = slowest_seek_ms(*replay);
    if (!seek_ms) return fail(seek_ms.error());
    const double megabytes = static_cast<double>(replay->size()) / 1e6;
    const auto share = [&](double ms) {
      return fmt::format("{:.1f}%", ms / costs->plain_ms * 100);
    };
    table.add({scene, figure(megabytes), figure(megabytes * 1800 / seconds),
               figure(costs->plain_ms / ticks), share(costs->recorded_ms - costs->plain_ms),
               share(costs->background_ms), figure(*seek_ms), figure(costs->plain_ms / *seek_ms)});
  }
  table.print();
  return {};
}

}  // namespace

Command replay_suite() {
  return {.name = "replay",
          .summary = "The size of replays, and the cost of recording and of seeking",
          .settings = {integer_setting("minutes", "The length of each match", "5", 1, 120)},
          .run = run};
}

}  // namespace tickmarch::tools
