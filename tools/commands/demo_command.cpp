#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/hosting/service.h"
#include "tickmarch/server/replay/players.h"
#include "tickmarch/server/scenario/sandbox.h"
#include "tickmarch/tools/bots/bots.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/signals.h"
#include "tickmarch/tools/commands/replay_jobs.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr int kPlayers = 2;

struct Played {
  server::ServerStatus status;
  std::vector<BotReport> bots;
};

Result<server::Scenario> demo_scenario(const Arguments& arguments) {
  const auto units = static_cast<int>(arguments.integer("units"));
  // An army then about fills its base.
  const int size = std::clamp(isqrt(units) * 9 / 2, 64, maps::kMaxMapSide);
  Result<server::Scenario> scenario =
      server::make_sandbox({.map = arguments.text("map"),
                            .map_size = size,
                            .seed = static_cast<std::uint64_t>(arguments.integer("seed")),
                            .players = kPlayers,
                            .units = units / kPlayers,
                            .type = {.name = "rider", .speed = 10 * kCell}},
                           loading_from(arguments));
  if (!scenario) return scenario;
  scenario->ticks =
      static_cast<sim::Tick>(arguments.integer("seconds") * scenario->setup.ticks_per_second);
  return scenario;
}

Result<Played> play(const server::Scenario& scenario, const Arguments& arguments) {
  const server::LiveSettings live{execution_from(arguments), arguments.text("replay-dir")};
  if (auto usable = server::check_replay_folder(live.replay_folder); !usable) {
    return fail(usable.error());
  }
  const auto opened = server::Service::open(
      {.listen = "127.0.0.1:0", .server = {.seating = {.players = kPlayers}, .matches = 1}},
      server::live_stages(scenario, live));
  if (!opened) return fail(opened.error());
  server::Service& service = **opened;
  fmt::print(stderr, "Hosting on {}: two clients send their armies across the map for {} s.\n",
             service.udp_address(), arguments.integer("seconds"));

  std::atomic<bool>& stop = stop_on_signals();
  std::future<Result<void>> hosted =
      std::async(std::launch::async, [&] { return service.run(stop); });
  Progress progress("playing", scenario.ticks);
  const BotSettings bots{.count = kPlayers,
                         .client = {.name = "bot"},
                         .seed = static_cast<std::uint64_t>(arguments.integer("seed")),
                         .seconds_between_orders = arguments.number("seconds")};
  auto reports = play_bots(service.udp_address(), bots, [&](net::Tick tick) {
    progress.show(tick);
    return true;
  });
  stop = true;
  if (const Result<void> ended = hosted.get(); !ended) return fail(ended.error());
  if (!reports) return fail(reports.error());
  if (const Result<void> fine = check_bots(*reports); !fine) return fail(fine.error());
  return Played{service.status(), std::move(*reports)};
}

// From where each unit began to where it ended.
double median_cells_covered(const server::Replay& replay) {
  server::TrackPlayer track(replay);
  if (!replay.start() || !track.seek(replay.last_tick())) return 0;
  std::vector<Coord> covered;
  for (const sim::Spawn& spawn : replay.start()->scenario->setup.units) {
    const std::size_t unit = covered.size();
    const Vec2 end = track.units().at(static_cast<sim::UnitId>(unit));
    covered.push_back(distance(spawn.place.at, end));
  }
  std::ranges::sort(covered);
  return static_cast<double>(covered[covered.size() / 2]) / kCell;
}

Outcome demo(const Arguments& arguments) {
  const Result<server::Scenario> scenario = demo_scenario(arguments);
  if (!scenario) return fail(scenario.error());
  const Result<Played> played = play(*scenario, arguments);
  if (!played) return fail(played.error());
  const server::ServerStatus& status = played->status;
  const Result<std::string> verdict = verify_replay(status.replay, execution_from(arguments));
  if (!verdict) return fail(verdict.error());
  const Result<server::Replay> replay = server::Replay::open(status.replay);
  if (!replay) return fail(replay.error());

  const sim::Setup& setup = scenario->setup;
  const double seconds =
      std::max(1.0, static_cast<double>(status.totals.ticks)) / setup.ticks_per_second;
  constexpr int kIpAndUdpHeaderBytes = 28;
  const double bytes_a_second =
      static_cast<double>(status.network.bytes_sent +
                          status.network.datagrams_sent * kIpAndUdpHeaderBytes) /
      kPlayers / seconds;
  std::uint64_t ordered = 0, arrivals = 0;
  for (const BotReport& bot : played->bots) {
    ordered += bot.units_ordered;
    arrivals += bot.arrivals;
  }
  fmt::print("Match      {} units on {} ({}x{}), {} ticks\n", setup.units.size(),
             scenario->map_name, setup.map.terrain.width(), setup.map.terrain.height(),
             status.totals.ticks);
  fmt::print("Orders     {} accepted and {} rejected over UDP, for {} units\n",
             status.totals.orders_accepted, status.totals.orders_rejected, ordered);
  fmt::print("March      the median unit ended {:.0f} cells away; {} had arrived\n",
             median_cells_covered(*replay), arrivals);
  fmt::print("Tick       mean {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms, of {} ms; {} late\n",
             status.tick_ms.mean, status.tick_ms.p99, status.tick_ms.max,
             1000 / setup.ticks_per_second, status.totals.late_ticks);
  fmt::print(
      "Bandwidth  {:.1f} kB/s to each client, map and headers included: {:.1f} bytes a unit a "
      "second\n",
      bytes_a_second / 1000, bytes_a_second / static_cast<double>(setup.units.size()));
  fmt::print("Replay     {} ({} kB)\n           {}\n", status.replay, replay->size() / 1000,
             *verdict);
  return {};
}

}  // namespace

Command demo_command() {
  return {
      .name = "demo",
      .summary = "Host, play with bots, log and verify a match",
      .details = "The match is played in real time, on a free loopback port.",
      .settings = {integer_setting("units", "In both armies together", "2000", 2, sim::kMaxUnits),
                   integer_setting("seconds", "The length of the match", "30", 1, 86'400),
                   {"map", "Play on this map, and not a generated one", Kind::Path},
                   {"replay-dir", "Where the match is logged", Kind::Path, "DIR", "replays"},
                   seed_setting(),
                   graph_setting(),
                   threads_setting()},
      .run = demo};
}

}  // namespace tickmarch::tools
