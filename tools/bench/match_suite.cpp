// `bench match`: a whole match on the real server, with the tick's time broken down by phase.
#include <fmt/core.h>
#include <unistd.h>

#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/server/modes/skirmish/skirmish.h"
#include "tickmarch/tools/bench/battle_scenes.h"
#include "tickmarch/tools/bench/crowd_scenes.h"
#include "tickmarch/tools/bench/detour_crowd.h"
#include "tickmarch/tools/bench/load_bot.h"
#include "tickmarch/tools/bench/loopback.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

using server::TickPhase;

constexpr int kMatchPlayers = 8;
// By TickPhase.
constexpr std::array kPhaseNames = {"receiving and applying orders",
                                    "world: paths and movement",
                                    "fog",
                                    "mode: fighting, gathering, training",
                                    "recording",
                                    "teams' views",
                                    "replication, encrypted and sent"};

// Splits each tick's CPU time among its phases.
class TickProfiler {
 public:
  void start_tick() {
    laps_ms_ = {};
    phase_ = TickPhase::Orders;
    since_ms_ = thread_ms();
  }
  void begin(TickPhase next) {
    const double now_ms = thread_ms();
    laps_ms_[static_cast<std::size_t>(std::exchange(phase_, next))] +=
        now_ms - std::exchange(since_ms_, now_ms);
  }
  void end_tick() {
    begin(TickPhase::Orders);
    double sum_ms = 0;
    for (std::size_t phase = 0; phase < laps_ms_.size(); ++phase) {
      phases_[phase].add(nanoseconds(laps_ms_[phase]));
      sum_ms += laps_ms_[phase];
    }
    if (sum_ms > whole_.max_ms()) slowest_ms_ = laps_ms_;
    whole_.add(nanoseconds(sum_ms));
  }

  const server::DurationHistogram& whole() const { return whole_; }

  void print(std::string title) const {
    Table table(std::move(title), {"phase", "mean", "share", "p99", "max", "in the slowest tick"});
    const auto add = [&](const char* name, const server::DurationHistogram& times,
                         double slowest_ms) {
      table.add({name, figure(times.mean_ms()),
                 fmt::format("{:.0f}%", 100 * times.mean_ms() / whole_.mean_ms()),
                 figure(times.percentile_ms(0.99)), figure(times.max_ms()), figure(slowest_ms)});
    };
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      add(kPhaseNames[phase], phases_[phase], slowest_ms_[phase]);
    }
    add("the whole tick", whole_, whole_.max_ms());
    table.print();
  }

 private:
  static std::chrono::nanoseconds nanoseconds(double ms) {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(ms * 1e6));
  }

  TickPhase phase_ = TickPhase::Orders;
  double since_ms_ = 0;
  std::array<double, kPhaseNames.size()> laps_ms_{}, slowest_ms_{};
  std::vector<server::DurationHistogram> phases_{kPhaseNames.size()};
  server::DurationHistogram whole_;
};

// Each number is a mean per tick.
struct MatchStats {
  TickProfiler profiler;
  double alive = 0, moving = 0, fighting = 0;  // units, as their owners' clients see them
  double orders = 0, sent_bytes = 0, other_threads_ms = 0;

  void count_units(const net::Client& client, double weight) {
    std::vector<net::Unit> units;
    client.units_at(client.tick(), units);
    for (const net::Unit& unit : units) {
      if (unit.player != client.seat().player) continue;
      const std::int32_t doing = client.fields(unit.id)[skirmish::Doing];
      alive += weight;
      moving += doing == skirmish::Moving ? weight : 0;
      fighting += doing == skirmish::Attacking ? weight : 0;
    }
  }
};

Result<void> play_match(MatchStats& stats, const server::Scenario& scenario, int seconds,
                        const std::filesystem::path& folder) {
  Result<Loopback> loopback = Loopback::open(kMatchPlayers);
  if (!loopback) return fail(loopback.error());
  const server::LiveSettings live{.replay_folder = folder,
                                  .watch = [&](TickPhase phase) { stats.profiler.begin(phase); }};
  const auto made = server::Server::create(
      {.plan = {{server::scenario_entry(scenario, live)}, {.players = kMatchPlayers}},
       .prepares_in_background = false},
      loopback->server_socket());
  if (!made) return fail(made.error());
  server::Server& server = **made;
  const int rate = scenario.setup.ticks_per_second, ticks = seconds * rate;
  Result<void> synced = loopback->sync_clients([&] { loopback->tick(server, rate); });
  if (!synced) return synced;

  std::vector<LoadBot> bots;
  bots.reserve(kMatchPlayers);
  for (int i = 0; i < kMatchPlayers; ++i) bots.emplace_back(*scenario.rules, scenario.seed + i);
  const server::ServerStatus before = server.status(loopback->now().steady);
  const double others_before_ms = other_threads_ms();
  Progress progress("match", ticks);
  for (int tick = 0; tick < ticks; progress.show(tick++)) {
    stats.profiler.start_tick();
    loopback->tick(server, rate);
    stats.profiler.end_tick();
    loopback->update_clients();
    for (int i = 0; i < kMatchPlayers; ++i) {
      bots[i].play(loopback->clients()[i]);
      if (tick % rate == rate / 2) stats.count_units(loopback->clients()[i], 1.0 / seconds);
    }
  }
  const server::ServerStatus after = server.status(loopback->now().steady);
  if (after.totals.matches_ended > 0 || !loopback->synced() ||
      std::cmp_not_equal(after.totals.ticks - before.totals.ticks, ticks)) {
    return fail("the match did not last");
  }
  stats.orders =
      static_cast<double>(after.totals.orders_accepted - before.totals.orders_accepted) / ticks;
  stats.sent_bytes = (bytes_on_the_wire(after.network) - bytes_on_the_wire(before.network)) / ticks;
  server.stop();
  Result<void> written = server.wait_for_replays(std::chrono::minutes(1));
  stats.other_threads_ms = (other_threads_ms() - others_before_ms) / ticks;
  return written;
}

Result<void> print_baselines(const MatchStats& stats, int units, bool quick, std::uint64_t seed) {
  Table table("Compared with baselines",
              {"", "units", "ms/tick", "ns/unit", "match ÷ this, per unit"});
  const double match_ms = stats.profiler.whole().mean_ms();
  const auto add = [&](const char* name, double count, double ms) {
    table.add({name, figure(count), figure(ms), figure(ms / count * 1e6),
               figure(match_ms / stats.alive / (ms / count))});
  };
  add("the match", stats.alive, match_ms);
  const Result<CrowdScene> march = march_scene(quick ? 128 : 1024, units, seed);
  if (!march) return fail(march.error());
  add("movement only", units, measure_scene(*march).tick_ms);

  // DetourCrowd would take minutes for the full count, and its cost per unit hardly depends on it.
  const int few = quick ? 200 : 1000;
  const Result<CrowdScene> small = march_scene(quick ? 128 : 256, few, seed);
  if (!small) return fail(small.error());
  const auto mesh =
      DetourPaths::build(small->setup.map.terrain, maps::land_costs(), sim::UnitType{}.radius);
  const Result<double> detour_ms = mesh ? detour_crowd_tick_ms(*small, **mesh) : fail(mesh.error());
  if (!detour_ms) return fail(detour_ms.error());
  add("DetourCrowd, marching only", few, *detour_ms);
  table.print();
  return {};
}

ExitStatus run_match(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const int units = quick ? 800 : arguments.integer<int>("units") / 200 * 200;
  const int seconds = quick ? 10 : arguments.integer<int>("seconds");
  const auto teams = arguments.integer<int>("teams");
  const auto seed = arguments.integer<std::uint64_t>("seed");
  const Result<server::Scenario> scenario = large_match_scene(kMatchPlayers, teams, units, seed);
  if (!scenario) return fail(scenario.error());

  const bool keeps = arguments.has("replay-dir");
  const std::filesystem::path folder =
      keeps ? std::filesystem::path(arguments.text("replay-dir"))
            : std::filesystem::temp_directory_path() / fmt::format("tickmarch-bench-{}", getpid());
  MatchStats stats;
  Result<void> played = server::check_replay_folder(folder);
  if (played) played = play_match(stats, *scenario, seconds, folder);
  if (!keeps) std::filesystem::remove_all(folder);
  if (!played) return played;

  const int rate = scenario->setup.ticks_per_second;
  Table scene(
      fmt::format("{} s of a skirmish of {} players in {} teams, with fog and a replay", seconds,
                  kMatchPlayers, teams),
      {"units alive", "moving", "fighting", "orders/s", "kB/s/client", "other threads, ms/tick"});
  scene.add({figure(stats.alive), figure(stats.moving), figure(stats.fighting),
             figure(stats.orders * rate), figure(stats.sent_bytes * rate / kMatchPlayers / 1000),
             figure(stats.other_threads_ms)});
  scene.print();
  stats.profiler.print("The server's thread, CPU ms/tick");
  return print_baselines(stats, units, quick, seed);
}

}  // namespace

Command match_suite() {
  return {.name = "match",
          .summary = "An 8-player match on the real server, timed by tick phase",
          .details = "The clients play over loopback, in this process; their time is left out.",
          .settings = {integer_setting("units", "Total units at the start", "20000", 800, 40'000),
                       integer_setting("teams", "Number of teams", "8", 2, 8),
                       integer_setting("seconds", "Seconds of play to measure", "40", 1, 600),
                       {"replay-dir", "Keep the replay in this folder", Kind::Path},
                       seed_setting()},
          .run = run_match};
}

}  // namespace tickmarch::tools
