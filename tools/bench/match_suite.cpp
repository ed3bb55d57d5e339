// `bench match`: a whole match on the real server, with the tick's time broken down by phase.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "tickmarch/maps/random.h"
#include "tickmarch/net/client.h"
#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/server/modes/skirmish/skirmish.h"
#include "tickmarch/server/rules.h"
#include "tickmarch/tools/bench/battle_scenes.h"
#include "tickmarch/tools/bench/crowd_scenes.h"
#include "tickmarch/tools/bench/detour.h"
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

// A sort key: the squared distance from `from`.
auto distance_from(const net::Unit& from) {
  return [x = from.x, y = from.y](const net::Unit& unit) {
    return (unit.x - x) * (unit.x - x) + (unit.y - y) * (unit.y - y);
  };
}

bool are_enemies(const net::MatchInfo& match, std::size_t player, std::size_t other) {
  return other != net::kNeutral && match.players[player - 1].team != match.players[other - 1].team;
}

// A cheap skirmish player that keeps a very large army fighting, to load the server. It does not
// try to win.
class LoadBot {
 public:
  LoadBot(const game::Rules& rules, std::uint64_t seed) : rules_(rules), random_(seed) {}

  // Call it once a tick. Twice a second it sends a squad to attack, and refills its barracks.
  void play(net::Client& client) {
    const net::PlayerId player = client.seat().player;
    if (!client.synced() || (client.tick() + player) % (client.match().ticks_per_second / 2) != 0) {
      return;
    }
    client.units_at(client.tick(), seen_);
    for (auto* list : {&fighters_, &enemies_, &barracks_}) list->clear();
    for (const net::Unit& unit : seen_) {
      const game::Traits& traits = rules_.traits[unit.type];
      if (are_enemies(client.match(), player, unit.player)) enemies_.push_back(unit);
      if (unit.player != player || traits.carries > 0 || traits.depot) continue;
      (traits.makes.empty() ? fighters_ : barracks_).push_back(unit);
    }
    if (!fighters_.empty()) send_squad(client);
    recruit(client);
  }

 private:
  static constexpr std::size_t kSquadSize = 150;

  // Picks a random fighter, idle if enough are, and takes its neighbours as a selection box would.
  void send_squad(net::Client& client) {
    const auto busy = std::ranges::partition(fighters_, [&](const net::Unit& unit) {
      return client.fields(unit.id)[skirmish::Doing] == skirmish::Idle;
    });
    if (fighters_.size() - busy.size() >= kSquadSize) fighters_.erase(busy.begin(), busy.end());
    const net::Unit leader = fighters_[random_.below(static_cast<int>(fighters_.size()))];
    std::ranges::sort(fighters_, {}, distance_from(leader));
    fighters_.resize(std::min(fighters_.size(), kSquadSize));
    net::Order order{.kind = static_cast<net::OrderKind>(skirmish::kAttackMove),
                     .to = goal_from(client, leader)};
    for (const net::Unit& unit : fighters_) order.units.push_back(unit.id);
    (void)client.order(std::move(order));
  }

  // With even odds, the nearest visible enemy or one of the two nearest enemy starts.
  net::Point goal_from(const net::Client& client, const net::Unit& leader) {
    const net::MatchInfo& match = client.match();
    std::vector<net::Unit> goals;
    for (std::size_t other = 1; other <= match.players.size(); ++other) {
      if (!are_enemies(match, leader.player, other)) continue;
      goals.push_back({.x = static_cast<float>(match.starts[other - 1].x) / kCell,
                       .y = static_cast<float>(match.starts[other - 1].y) / kCell});
    }
    std::ranges::sort(goals, {}, distance_from(leader));
    const net::Unit goal = enemies_.empty() || random_.below(2) == 0
                               ? goals[random_.below(std::min(2, static_cast<int>(goals.size())))]
                               : std::ranges::min(enemies_, {}, distance_from(leader));
    return {static_cast<Coord>(goal.x * kCell), static_cast<Coord>(goal.y * kCell)};
  }

  void recruit(net::Client& client) {
    for (const net::Unit& building : barracks_) {
      const std::vector<std::uint8_t>& makes = rules_.traits[building.type].makes;
      const std::span<const std::int32_t> own = client.player_fields(building.player);
      if (own.empty() || own[skirmish::Supply] >= own[skirmish::SupplyLimit]) return;
      if (client.fields(building.id)[skirmish::Queue] != 0) continue;
      (void)client.order({.kind = static_cast<net::OrderKind>(skirmish::kTrain),
                          .units = {building.id},
                          .data = {makes[random_.below(static_cast<int>(makes.size()))]}});
    }
  }

  const game::Rules& rules_;
  Random random_;
  std::vector<net::Unit> seen_, fighters_, enemies_, barracks_;
};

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
       .threads = 0},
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
  const Result<server::Scenario> march = march_scene(quick ? 128 : 1024, units, seed);
  if (!march) return fail(march.error());
  add("movement only", units, measure_scene(*march).tick_ms);

  // DetourCrowd would take minutes for the full count, and its cost per unit hardly depends on it.
  const int few = quick ? 200 : 1000;
  const Result<server::Scenario> small = march_scene(quick ? 128 : 256, few, seed);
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
