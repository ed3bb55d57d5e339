#include "tickmarch/server/hosting/source/live_match.h"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <random>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/source/deferred_sink.h"
#include "tickmarch/server/hosting/wire.h"
#include "tickmarch/server/modes/bots/local_bot.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::server {
namespace {

constexpr SpoolSettings kLive{.live = true};

// Sorts by time. The random part lets servers share a folder.
std::filesystem::path new_replay_in(const std::filesystem::path& folder) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> when{};
  std::strftime(when.data(), when.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
  return folder / fmt::format("{}-{:08x}.tmr", when.data(), std::random_device()());
}

using TeamViews = std::map<sim::TeamId, TeamView>;

sim::TeamId team_viewed_by(const Simulation& simulation, sim::PlayerId player) {
  return simulation.scenario().fog ? simulation.scenario().setup.team_of(player) : 0;
}

// At tick 0 and after every step, since a team knows only what it has seen on the way.
void update_views(TeamViews& views, const Simulation& simulation) {
  for (auto& [team, view] : views) view.update(simulation);
  if (!views.empty()) return;
  views.try_emplace(0, simulation, 0);
  for (int player = 1; player <= simulation.game().player_count(); ++player) {
    const sim::TeamId team = team_viewed_by(simulation, static_cast<sim::PlayerId>(player));
    views.try_emplace(team, simulation, team);
  }
}

// What a match that began earlier brings with it.
struct Past {
  TeamViews views;
  std::vector<ReplaySeat> seats;
  std::filesystem::path file;  // that it is being recorded to, once the hold is released
  DeferredSink::Release release = std::make_shared<std::atomic<bool>>(false);
};

class LiveMatch : public MatchSource {
 public:
  LiveMatch(Match match, const LiveSettings& settings, Past past = {})
      : match_(std::move(match)),
        folder_(settings.replay_folder),
        file_(std::move(past.file)),
        release_(std::move(past.release)),
        bot_level_(settings.bot_level),
        watch_(settings.watch),
        earlier_seats_(std::move(past.seats)),
        views_(std::move(past.views)) {
    if (views_.empty()) update_views(views_, simulation());
  }

  const Simulation& simulation() const { return match_.simulation(); }

  Snapshot snapshot(sim::TeamId team) const override {
    const TeamView& view = views_.at(team);
    return {to_wire(view.frame()), view.terrain().cells(), view.terrain_changes(), view.events()};
  }
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const override {
    return simulation().player_fields(player);
  }
  net::MatchInfo info() const override { return match_info(simulation()); }

  void step() override {
    for (auto& [player, bot] : bots_) {
      for (sim::Order& order : bot.play(simulation(), views_.at(view_of(player)))) {
        (void)match_.submit(std::move(order));
      }
    }
    match_.step(watch_);
    begin_phase(watch_, TickPhase::Views);
    update_views(views_, simulation());
    begin_phase(watch_, TickPhase::Replication);
  }
  std::optional<ReplayEnd> ending() const override {
    if (!simulation().outcome()) return std::nullopt;
    return ReplayEnd{simulation().outcome()->reason, simulation().result_json()};
  }
  std::string standing(const std::string& reason) const override {
    return simulation().result_json(reason);
  }

  bool plays_out() const override { return simulation().scenario().ticks < kMaxTicks; }
  std::vector<ReplaySeat> earlier_seats() const override { return earlier_seats_; }
  sim::PathStats path_stats() const override { return simulation().world().path_stats(); }

  std::filesystem::path begin() override {
    *release_ = true;
    if (file_.empty() && !folder_.empty()) {
      file_ = new_replay_in(folder_);
      match_.record_to(create_file_later(file_), kLive);
    }
    return file_;
  }
  Recorder* recorder() override { return match_.recorder(); }
  std::unique_ptr<Recorder> finish(const ReplayEnd& ending) override {
    return match_.finish(ending.reason, ending.result_json);
  }

  Result<void> submit(net::Order&& order, sim::PlayerId player) override {
    Result<sim::Order> real =
        views_.at(view_of(player)).translate(from_wire(std::move(order)), player);
    return real ? match_.submit(std::move(*real)) : fail(real.error());
  }
  Result<net::Inspection> inspect(net::UnitId unit, sim::PlayerId player) const override {
    const sim::World& world = simulation().world();
    const sim::PathStats paths = world.path_stats();
    net::Inspection found{world.tick(), paths.queue_depth, paths.oldest_wait_ticks};
    if (unit == net::kNoUnit) return found;
    const std::optional<std::uint32_t> slot = views_.at(view_of(player)).slot_behind(unit);
    if (!slot || (player != 0 && world.units().player[*slot] != player)) {
      return fail(fmt::format("unit {} {}", unit, player == 0 ? "does not exist" : "is not yours"));
    }
    const sim::Inspection way = world.inspect(*slot);
    found.unit = unit;
    found.path_state = sim::name_of(way.path_state);
    found.move_state = sim::name_of(way.move_state);
    for (const Vec2 corner : way.corners) found.corners.push_back({corner.x, corner.y});
    for (const Place place : way.route)
      found.route.push_back({place.at.x, place.at.y, place.height});
    return found;
  }
  bool playing(sim::PlayerId player) const override {
    return player <= simulation().game().player_count() && simulation().game().playing(player);
  }
  void set_bot(sim::PlayerId player, bool plays) override {
    bots_.erase(player);
    if (!plays || !playing(player)) return;
    Result<LocalBot> bot =
        LocalBot::create(info(), player, simulation().scenario().seed, bot_level_);
    if (!bot) throw std::runtime_error(bot.error());
    bots_.emplace(player, std::move(*bot));
  }

 private:
  sim::TeamId view_of(sim::PlayerId player) const { return team_viewed_by(simulation(), player); }

  Match match_;
  std::filesystem::path folder_, file_;
  DeferredSink::Release release_;
  BotLevel bot_level_;
  PhaseCallback watch_;
  std::vector<ReplaySeat> earlier_seats_;
  TeamViews views_;
  std::map<sim::PlayerId, LocalBot> bots_;
};

Result<std::unique_ptr<MatchSource>> fresh_stage(const std::shared_ptr<const Scenario>& scenario,
                                                 const LiveSettings& settings) {
#ifdef __GLIBC__
  // Each match has threads of its own, and so in time each thread's arena would keep a match's
  // worth.
  malloc_trim(0);
#endif
  if (settings.keep.any()) {
    const Result<int> pruned = prune_replays(settings.replay_folder, settings.keep);
    if (!pruned) log(LogLevel::Warning, "cannot prune the replays: " + pruned.error());
    if (pruned.value_or(0) > 0) log(LogLevel::Info, fmt::format("pruned {} old replays", *pruned));
  }
  Result<Match> match = Match::create(scenario, settings.execution);
  if (!match) return fail(match.error());
  return std::unique_ptr<MatchSource>(std::make_unique<LiveMatch>(std::move(*match), settings));
}

Result<std::unique_ptr<MatchSource>> resumed_stage(const Replay& replay, sim::Tick tick,
                                                   const LiveSettings& settings) {
  if (tick > replay.last_tick()) return fail(fmt::format("it ends at tick {}", replay.last_tick()));
  Past past{.seats = replay.summarise().players};
  std::unique_ptr<Sink> sink;
  if (!settings.replay_folder.empty()) {
    past.file = new_replay_in(settings.replay_folder);
    sink = std::make_unique<DeferredSink>(create_file_later(past.file), past.release);
  }
  Result<Match> match =
      Match::resume(replay, program_modes(), tick, settings.execution, std::move(sink), kLive,
                    [&](const Simulation& simulation) { update_views(past.views, simulation); });
  if (!match) return fail(match.error());
  if (match->over()) {
    return fail(fmt::format("the match is over at tick {}; resume it from an earlier one", tick));
  }
  return std::unique_ptr<MatchSource>(
      std::make_unique<LiveMatch>(std::move(*match), settings, std::move(past)));
}

}  // namespace

Result<void> check_replay_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  std::string probe = folder / ".probe-XXXXXX";
  if (!error) {
    const int file = mkstemp(probe.data());
    if (file < 0 || write(file, "?", 1) != 1) error.assign(errno, std::generic_category());
    if (file >= 0) close(file), unlink(probe.c_str());
  }
  if (error) return fail("cannot write replays in " + folder.string() + ": " + error.message());
  return {};
}

RotationEntry scenario_entry(Scenario scenario, LiveSettings settings) {
  const auto planned = std::make_shared<const Scenario>(std::move(scenario));
  SourceFactory make = [planned, settings = std::move(settings)](const Lineup& lineup) {
    if (lineup.teams.empty()) return fresh_stage(planned, settings);
    auto own = std::make_shared<Scenario>(*planned);
    own->setup.teams = lineup.teams;
    own->seed += lineup.match - 1;
    return fresh_stage(std::move(own), settings);
  };
  return {planned->map_name, std::move(make), planned->fog};
}

RotationEntry resumed_entry(std::filesystem::path replay, std::optional<sim::Tick> tick,
                            LiveSettings settings) {
  SourceFactory make = [file = std::move(replay), tick, settings = std::move(settings)](
                           const Lineup&) -> Result<std::unique_ptr<MatchSource>> {
    const Result<Replay> opened = Replay::open(file);
    if (!opened) return fail(opened.error());
    auto stage = resumed_stage(*opened, tick.value_or(opened->last_tick()), settings);
    if (!stage) return fail(file.string() + ": " + stage.error());
    return stage;
  };
  return {"", std::move(make)};
}

}  // namespace tickmarch::server
