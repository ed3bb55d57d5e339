// `bench replay`: the size of a long battle's replay, and the cost of recording and seeking.
#include <fmt/core.h>
#include <unistd.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tools/bench/battle_scenes.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

constexpr int kSeeks = 200;

// Keeps the battle going. Units are grouped by a coarse grid, and every ten seconds each group is
// sent against the nearest large enemy group.
std::vector<sim::Order> attack_orders(const game::Game& game) {
  constexpr int kSide = 24, kTicksApart = 200;
  constexpr std::size_t kMinCrowd = 30;
  if (game.tick() % 20 != 19) return {};
  std::map<std::tuple<int, int, sim::PlayerId>, std::vector<game::UnitId>> crowds;
  for (const game::UnitId unit : game.units()) {
    if (game.types()[game.type_of(unit)].size > 0) continue;
    const Cell cell = cell_of(game.place_of(unit).at);
    crowds[{cell.x / kSide, cell.y / kSide, game.owner_of(unit)}].push_back(unit);
  }
  std::vector<sim::Order> orders;
  for (const auto& [where, units] : crowds) {
    const auto [x, y, player] = where;
    if ((x + 3 * y) % (kTicksApart / 20) != static_cast<int>(game.tick() % kTicksApart / 20))
      continue;
    std::optional<Place> nearest;
    const auto way = [from = game.place_of(units.front()).at](Place to) {
      return distance(from, to.at);
    };
    for (const auto& [there, others] : crowds) {
      if (game.owner_of(others.front()) == player || others.size() < kMinCrowd) continue;
      const Place place = game.place_of(others.front());
      if (!nearest || way(place) < way(*nearest)) nearest = place;
    }
    if (!nearest) continue;
    orders.push_back({.player = player,
                      .kind = skirmish::kAttackMove,
                      .units = units,
                      .to = *nearest,
                      .target = game::kNoUnit});
  }
  return orders;
}

struct RecordingCost {
  double plain_ms = 0, recorded_ms = 0;  // of the tick's thread, for the whole match
  double background_ms = 0;
  double unit_ticks = 0, deaths = 0;
};

// Steps the same match with and without recording, interleaved so that both meet the same noise.
Result<RecordingCost> record(server::Scenario scene, const std::filesystem::path& file) {
  const auto scenario = std::make_shared<const server::Scenario>(std::move(scene));
  Result<server::Match> plain = server::Match::create(scenario, {});
  Result<server::Match> recorded = server::Match::create(scenario, {});
  auto sink = server::create_file(file);
  if (!plain || !sink) return fail(plain ? sink.error() : plain.error());
  RecordingCost costs{.background_ms = -other_threads_ms()};
  recorded->record_to(std::move(*sink));
  Progress progress("recording", scenario->ticks);
  while (!plain->over()) {
    for (const sim::Order& order : attack_orders(plain->simulation().game())) {
      plain->submit(order);
      recorded->submit(order);
    }
    // The second to step benefits from warm branch predictors, so the two take turns.
    for (const bool records : {plain->world().tick() % 2 == 0, plain->world().tick() % 2 != 0}) {
      const double start = thread_ms();
      (records ? recorded : plain)->step();
      (records ? costs.recorded_ms : costs.plain_ms) += thread_ms() - start;
    }
    const server::Simulation& simulation = plain->simulation();
    costs.unit_ticks += static_cast<double>(simulation.game().units().size());
    costs.deaths += static_cast<double>(
        std::ranges::count(simulation.events(), game::EventKind::Removed, &game::Event::kind));
    progress.show(plain->world().tick());
  }
  if (auto written = recorded->finish("time limit")->wait(); !written) return fail(written.error());
  costs.background_ms += other_threads_ms();
  return costs;
}

Result<double> slowest_seek_ms(const server::Replay& replay) {
  Random random(2);
  double slowest = 0;
  for (int i = 0; i < kSeeks; ++i) {
    const double start = thread_ms();
    if (!server::TrackPlayer(replay).seek(random.below(static_cast<int>(replay.last_tick())))) {
      return fail("a seek failed");
    }
    slowest = std::max(slowest, thread_ms() - start);
  }
  return slowest;
}

ExitStatus bench_replay(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const int minutes = quick ? 1 : arguments.integer<int>("minutes");
  std::filesystem::path file = arguments.text("record");
  if (file.empty())
    file = std::filesystem::temp_directory_path() / fmt::format("tickmarch-bench-{}.tmr", getpid());
  const Result<RecordingCost> costs =
      record(endless_battle_scene(quick ? 200 : 2000, minutes), file);
  const Result<server::Replay> replay = server::Replay::open(file);
  if (!arguments.has("record")) std::filesystem::remove(file);
  if (!costs || !replay) return fail(costs ? replay.error() : costs.error());
  const Result<double> seek_ms = slowest_seek_ms(*replay);
  if (!seek_ms) return fail(seek_ms.error());

  const double ticks = replay->last_tick();
  const auto share = [&](double ms) { return fmt::format("{:.1f}%", ms / costs->plain_ms * 100); };
  Table table(fmt::format("The replay of a {}-minute battle with fog, in CPU time", minutes),
              {"units alive", "deaths", "file, MB", "tick, ms", "recording adds",
               "other threads add", "slowest seek, ms", "seek speed-up"});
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
          .run = bench_replay};
}

}  // namespace tickmarch::tools
