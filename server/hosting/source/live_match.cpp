#include "tickmarch/server/hosting/source/live_match.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <random>

#include "tickmarch/net/session/messages.h"
#include "tickmarch/server/game/match/map_cache.h"
#include "tickmarch/server/game/replay/spool.h"
#include "tickmarch/server/hosting/base/heap.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/source/traffic_tiles.h"
#include "tickmarch/server/hosting/source/wire.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

// The settings, with the threads and the prepared map that the server's matches share.
Result<LiveSettings> shared_with(const Lineup& lineup, const sim::Setup& setup,
                                 LiveSettings settings) {
  if (lineup.executor != nullptr) settings.execution.executor = lineup.executor;
  settings.spool.threads = lineup.replay_threads;
  if (!lineup.maps) return settings;
  sim::ThreadPool threads(settings.execution.threads, settings.execution.executor);
  Result<MapCache::Map> map = lineup.maps->get(setup, threads);
  if (!map) return fail(map.error());
  settings.execution.map = std::move(*map);
  return settings;
}

LobbyRules lobby_rules_of(const game::ModeInfo& mode) {
  LobbyRules rules{.co_op = mode.co_op};
  for (const game::Choice& choice : mode.choices)
    rules.choices.push_back({choice.name, choice.options});
  // The match then fails to start, and says why.
  if (!net::validate(rules.choices)) rules.choices.clear();
  return rules;
}

// A team's traffic shows the routes of all its players, and a player may inspect only its own.
bool may_see_traffic(const game::Game& game, sim::PlayerId player) {
  if (player == 0) return true;
  for (sim::PlayerId other = 1; other <= game.player_count(); ++other) {
    if (other != player && game.team_of(other) == game.team_of(player)) return false;
  }
  return true;
}

// Keeps what is written in memory until it is released, so that a resumed match leaves no new
// replay file unless it begins.
class DeferredSink : public Sink {
 public:
  // Any thread may set the flag. The next write or sync then passes everything on.
  DeferredSink(std::unique_ptr<Sink> sink, std::shared_ptr<std::atomic<bool>> released)
      : sink_(std::move(sink)), released_(std::move(released)) {}

  Result<std::size_t> write(Bytes bytes) override {
    if (*released_) return flush_held().and_then([&] { return sink_->write(bytes); });
    held_.insert(held_.end(), bytes.begin(), bytes.end());
    return bytes.size();
  }
  Result<void> sync() override {
    if (!*released_) return {};
    return flush_held().and_then([&] { return sink_->sync(); });
  }

 private:
  Result<void> flush_held() {
    while (passed_ < held_.size()) {
      const Result<std::size_t> written = sink_->write(Bytes(held_).subspan(passed_));
      if (!written) return fail(written.error());
      passed_ += *written;
    }
    held_ = Buffer();
    return {};
  }

  std::unique_ptr<Sink> sink_;
  std::shared_ptr<std::atomic<bool>> released_;
  Buffer held_;
  std::size_t passed_ = 0;
};

// The names sort by time. The random part lets several servers share a folder.
std::filesystem::path new_replay_in(const std::filesystem::path& folder) {
  return folder / fmt::format("{:%Y%m%d-%H%M%S}-{:08x}.tmr", fmt::gmtime(std::time(nullptr)),
                              std::random_device()());
}

Result<std::unique_ptr<MatchSource>> fresh_match(const std::shared_ptr<const Scenario>& scenario,
                                                 const LiveSettings& settings) {
  release_free_heap();
  if (settings.keep.any()) {
    const Result<int> pruned = prune_replays(settings.replay_folder, settings.keep);
    if (!pruned) log(LogLevel::Warning, "cannot prune the replays: " + pruned.error());
    if (pruned.value_or(0) > 0) log(LogLevel::Info, fmt::format("pruned {} old replays", *pruned));
  }
  Result<Match> match = Match::create(scenario, settings.execution);
  if (!match) return fail(match.error());
  return std::make_unique<LiveMatch>(std::move(*match), settings, LiveMatch::History());
}

Result<std::unique_ptr<MatchSource>> resumed_match(const Replay& replay, ResumeOptions options,
                                                   const Lineup& lineup, LiveSettings settings) {
  LiveMatch::History history;
  if (!settings.replay_folder.empty()) {
    history.file = new_replay_in(settings.replay_folder);
    options.sink = std::make_unique<DeferredSink>(create_file_later(history.file), history.release);
  }
  if (lineup.executor != nullptr) settings.execution.executor = lineup.executor;
  settings.spool.threads = lineup.replay_threads;
  options.execution = settings.execution;
  options.spool = settings.spool;
  options.prepare_map = [&](const sim::Setup& setup) {
    return shared_with(lineup, setup, settings).map([](const LiveSettings& shared) {
      return shared.execution.map;
    });
  };
  Result<Resumed> resumed = Match::resume(replay, program_modes(), std::move(options));
  if (!resumed) return fail(resumed.error());
  if (resumed->match.over()) {
    return fail(fmt::format("the match is over at tick {}; resume it from an earlier one",
                            resumed->match.simulation().tick()));
  }
  if (!resumed->lost.empty()) log(LogLevel::Warning, resumed->lost);
  history.seats = resumed->match.seats();
  return std::make_unique<LiveMatch>(std::move(resumed->match), std::move(settings),
                                     std::move(history));
}

}  // namespace

LiveMatch::LiveMatch(Match match, LiveSettings settings, History history)
    : match_(std::move(match)), settings_(std::move(settings)), history_(std::move(history)) {}

const TeamView& LiveMatch::view_of(sim::PlayerId player) const {
  return match_.views().of_player(player);
}

TeamFrame LiveMatch::team_frame(sim::TeamId team) const {
  const TeamView& view = match_.views().of_team(team);
  return {to_wire(view.frame()), view.terrain().cells(), view.terrain_changes(), view.events(),
          view.effects()};
}

net::PlayerStatus LiveMatch::player_status(sim::PlayerId player) const {
  return player_status_of(simulation().player_status(player));
}

LobbyRules LiveMatch::lobby_rules() const { return lobby_rules_of(simulation().mode()); }

std::vector<std::vector<std::uint8_t>> LiveMatch::picks() const {
  const game::Game& game = simulation().game();
  std::vector<std::vector<std::uint8_t>> picks(game.player_count());
  for (sim::PlayerId player = 1; player <= game.player_count(); ++player) {
    for (int choice = 0; choice < std::ssize(game.info().choices); ++choice)
      picks[player - 1].push_back(static_cast<std::uint8_t>(game.choice(player, choice)));
  }
  return picks;
}

net::HeightMap LiveMatch::heights() const { return to_wire(simulation().world().level()); }

net::MatchInfo LiveMatch::info() const { return match_info(simulation()); }

void LiveMatch::step() {
  bots_.play(match_);
  match_.step(settings_.watch);
  begin_phase(settings_.watch, TickPhase::Replication);
}

std::optional<ReplayEnd> LiveMatch::ending() const {
  if (!simulation().outcome()) return std::nullopt;
  return ReplayEnd{simulation().outcome()->reason, simulation().result_json()};
}

std::filesystem::path LiveMatch::begin() {
  *history_.release = true;
  if (history_.file.empty() && !settings_.replay_folder.empty()) {
    history_.file = new_replay_in(settings_.replay_folder);
  }
  return history_.file;
}

void LiveMatch::open_replay() {
  if (history_.file.empty() || recorder()) return;
  match_.record_to(create_file_later(history_.file), settings_.spool);
}

void LiveMatch::note(std::vector<Note> notes) {
  for (Note& note : notes) match_.note(std::move(note));
}

Result<std::size_t> LiveMatch::submit(net::Order&& order, sim::PlayerId player) {
  Result<sim::Order> real = view_of(player).translate(from_wire(std::move(order)), player);
  if (!real) return fail(real.error());
  return match_.submit(std::move(*real));
}

Result<net::Inspection> LiveMatch::inspect(const net::Request& request,
                                           sim::PlayerId player) const {
  const sim::World& world = simulation().world();
  const sim::PathStats paths = world.path_stats();
  net::Inspection found{world.tick(), paths.queue_depth, paths.oldest_wait_ticks};
  const game::Game& game = simulation().game();
  if (request.traffic != net::Area{} && may_see_traffic(game, player)) {
    const sim::TeamId team = player == 0 ? request.team : game.team_of(player);
    found.traffic = traffic_tiles_in(request.traffic, traffic_tiles(simulation(), team));
  }
  const net::UnitId unit = request.unit;
  if (unit == net::kNoUnit) return found;
  const std::optional<std::uint32_t> slot = view_of(player).slot_behind(unit);
  if (!slot || (player != 0 && world.units().player[*slot] != player)) {
    return fail(fmt::format("unit {} {}", unit, player == 0 ? "does not exist" : "is not yours"));
  }
  const sim::Inspection path = world.inspect(*slot);
  found.unit = unit;
  found.path_state = sim::name_of(path.path_state);
  found.move_state = sim::name_of(path.move_state);
  for (const Vec2 corner : path.corners) found.corners.push_back({corner.x, corner.y});
  for (const Place place : path.route)
    found.route.push_back({place.at.x, place.at.y, place.height});
  return found;
}

bool LiveMatch::is_playing(sim::PlayerId player) const {
  return player <= simulation().game().player_count() && simulation().game().playing(player);
}

void LiveMatch::set_bot(sim::PlayerId player, bool plays) {
  if (player > simulation().game().player_count()) return;
  if (bots_.level(player).has_value() == plays) return;
  const Result<void> seated =
      bots_.set(simulation(), player, plays ? std::optional(settings_.bot_level) : std::nullopt);
  if (!seated) throw std::runtime_error(seated.error());
}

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
  SourceFactory make = [planned, settings = std::move(settings)](
                           const Lineup& lineup) -> Result<std::unique_ptr<MatchSource>> {
    const Result<LiveSettings> shared = shared_with(lineup, planned->setup, settings);
    if (!shared) return fail(shared.error());
    if (lineup.teams.empty()) return fresh_match(planned, *shared);
    auto own = std::make_shared<Scenario>(*planned);
    own->setup.teams = lineup.teams;
    own->choices = lineup.picks;
    own->seed += lineup.match - 1;
    return fresh_match(std::move(own), *shared);
  };
  return {planned->map_name,
          std::move(make),
          planned->fog,
          {planned, &planned->setup},
          lobby_rules_of(fitted(planned->mode, *planned->rules))};
}

RotationEntry resumed_entry(std::filesystem::path replay, std::optional<sim::Tick> tick,
                            LiveSettings settings, std::optional<game::ModeInfo> mode,
                            SharedRules rules) {
  SourceFactory make =
      [file = std::move(replay), tick, settings = std::move(settings), mode = std::move(mode),
       rules = std::move(rules)](const Lineup& lineup) -> Result<std::unique_ptr<MatchSource>> {
    const Result<Replay> opened = Replay::open(file);
    if (!opened) return fail(opened.error());
    auto source =
        resumed_match(*opened, {.tick = tick, .mode = mode, .rules = rules}, lineup, settings);
    if (!source) return fail(file.string() + ": " + source.error());
    return source;
  };
  return {"", std::move(make)};
}

}  // namespace tickmarch::server
