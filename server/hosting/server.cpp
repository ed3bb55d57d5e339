#include "tickmarch/server/hosting/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "tickmarch/server/game/match/map_cache.h"
#include "tickmarch/server/hosting/base/attempt.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kSpareConnections = 16;  // so that a joiner who does not fit can be told why
// The time between updates while no match is ticking: with clients, and with none.
constexpr auto kWaitingInterval = 20ms, kIdleInterval = 250ms;
constexpr auto kSurveyInterval = 100ms;
// Each tick that comes back is sent at once. Only while all are slow does the host send without
// one.
constexpr auto kLongestSilence = 80ms;
// How long a server that is stopping waits for a match to come back from the pool.
constexpr auto kStopTimeout = 3s;
constexpr int kReplayWriters = 4;  // they mostly wait for the disk

ReplayThreads start_replay_threads(int threads) {
  if (threads == 0) return {};
  return {std::make_shared<TaskQueue>(threads), std::make_shared<TaskQueue>(kReplayWriters)};
}

}  // namespace

Result<std::unique_ptr<Server>> Server::create(ServerSettings settings, net::DatagramSink& sink) {
  if (settings.plan.rotation.empty()) return fail("there is no match to host");
  // Twice the seats, since those who read a result stay while the next match fills.
  const int for_match = 2 * sim::kMaxPlayers + settings.plan.seating.spectators;
  settings.host.max_clients =
      std::min(net::kMaxClients, settings.max_matches * for_match + kSpareConnections);
  Result<net::Host> host = net::Host::create(settings.host, sink);
  if (!host) return fail(host.error());
  const std::atomic<bool>* stop = settings.stop;
  std::unique_ptr<Server> server;
  const Result<void> started =
      attempt([&] { server = std::make_unique<Server>(std::move(settings), std::move(*host)); });
  if (!started) return fail("cannot start the server's threads: " + started.error());
  Room* first = server->rooms_.vacant_room();
  if (first == nullptr) return fail("there is no room for a match");
  while (stop != nullptr && !first->takes_joiners().value_or(true)) {
    if (*stop) server->context_.maps->cancel();
    std::this_thread::sleep_for(1ms);
  }
  if (const Result<bool> ready = first->takes_joiners(true); !ready) return fail(ready.error());
  server->returning_.expect(*first);
  server->survey_rooms();
  return server;
}

Server::Server(ServerSettings settings, net::Host host)
    : host_(std::move(host)),
      pool_(settings.threads, std::move(settings.wake)),
      context_{outbox_,
               outbox_,
               pool_,
               start_replay_threads(settings.threads),
               settings.host.grace,
               settings.host.tolerance,
               std::make_shared<MapCache>(),
               std::move(settings.finished_replays)},
      rooms_(context_, std::move(settings.plan), settings.max_matches, settings.matches),
      returning_(host_, rooms_, settings.host),
      scheduler_(rooms_, context_.totals),
      has_key_(settings.host.private_key.has_value()) {}

Server::~Server() { context_.maps->cancel(); }

void Server::receive(net::HostTime now, const net::Address& from, net::Bytes datagram,
                     std::optional<net::Time> arrived) {
  const net::HostTime awake_now = awake(now);
  host_.receive(awake_now, from, datagram,
                awake_.at_past(std::min(arrived.value_or(now.steady), now.steady)));
  if (!rooms_.is_playing()) due_ = std::min(due_, now.steady + kWaitingInterval);
}

void Server::receive(net::HostTime now, net::SocketEvent event) {
  const net::HostTime awake_now = awake(now);
  event.arrived = awake_.at_past(std::min(event.arrived, now.steady));
  host_.receive(awake_now, event);
  if (!rooms_.is_playing()) due_ = std::min(due_, now.steady + kWaitingInterval);
}

void Server::update(net::HostTime now) {
  const net::HostTime awake_now = awake(now);
  context_.steady = now.steady;
  context_.now = awake_now.steady;
  due_ = now.steady + kWaitingInterval;  // in case this throws
  pool_.clear_news();
  scheduler_.collect_turns();

  const net::Time started = Clock::now();
  host_.update(awake_now);
  route_events();
  for (const auto& room : rooms_.all()) room->guard([&] { room->update(); });
  limit_stuck_matches();
  const net::Duration routing_time = Clock::now() - started;

  scheduler_.start_turns(now.steady);
  if (!pool_.has_threads()) scheduler_.collect_turns();
  const net::Time flush_started = Clock::now();
  if (should_flush()) {
    host_.flush(awake_now);
    last_flush_ = now.steady;
  }
  scheduler_.count_times(routing_time + (Clock::now() - flush_started));

  load_.update(context_.totals, now.steady);
  rooms_.update();
  if (context_.now >= next_survey_ || !host_.has_connections()) survey_rooms();
  const bool is_idle = !host_.has_connections() && !stopping_;
  const std::optional<net::Time> tick = scheduler_.next_due();
  if (scheduler_.turns_out() > 0) {
    due_ = std::min(tick.value_or(net::Time::max()), last_flush_ + kLongestSilence);
  } else {
    due_ = tick.value_or(now.steady + (is_idle ? kIdleInterval : kWaitingInterval));
  }
}

// Not between the start of a tick and its end, which would send each client two packets for one.
bool Server::should_flush() {
  return scheduler_.take_published() || scheduler_.turns_out() == 0 ||
         context_.steady >= last_flush_ + kLongestSilence;
}

void Server::limit_stuck_matches() {
  if (context_.totals.matches_stuck >= kMaxStuckMatches && !rooms_.is_draining()) {
    log(LogLevel::Error, fmt::format("{} matches were stuck, so the server drains and exits",
                                     context_.totals.matches_stuck));
    rooms_.drain();
  }
  if (!stopping_) return;
  if (!stop_deadline_) stop_deadline_ = context_.now + kStopTimeout;
  if (context_.now < *stop_deadline_) return;
  for (const auto& room : rooms_.all()) {
    room->guard([&] { room->abandon("stopped", net::Cause::ServerClosed); });
  }
}

// Hands each event that the host has queued to its client's room.
void Server::route_events() {
  returning_.update(context_.now, waiting_);
  const bool holds = returning_.holds_joiners();
  if (!holds) {
    std::ranges::stable_partition(waiting_,
                                  [](const auto& joiner) { return joiner.returning.has_value(); });
    std::erase_if(waiting_, [&](const auto& joiner) { return answer(joiner, true); });
  }
  for (net::HostEvent event; host_.next_event(event);) {
    if (event.kind == net::HostEventKind::Joining) {
      if (holds || !answer(event, false)) waiting_.push_back(event);
    } else if (Room* room = rooms_.room_of(event.peer)) {
      room->guard([&] { room->handle(event); });
      // It may have come back from a banned address.
      if (event.kind == net::HostEventKind::Resumed) remove_banned();
    } else {
      std::erase_if(waiting_, [&](const auto& joiner) { return joiner.peer == event.peer; });
    }
  }
}

// Admits or refuses a joiner. The host has already checked passwords, tokens and rates. False if
// the joiner has to wait for its match to be prepared.
bool Server::answer(const net::HostEvent& joiner, bool has_waited) {
  Member member{.name = joiner.claims.name,
                .address = joiner.address,
                .client_id = joiner.client_id,
                .claimed = joiner.claims.seat,
                .confirms_teams = joiner.confirms_teams,
                .record = joiner.record};
  const auto refuse = [&](net::Cause cause, std::string_view why = {}) {
    host_.dismiss(joiner.peer, cause, why);
    ++context_.totals.joins_refused;
    const std::string_view told = why.empty() ? describe(cause) : why;
    context_.refusal_log.log(LogLevel::Info,
                             describe(member, fmt::format("refused a client ({})", told)));
    return true;
  };
  if (rooms_.is_done()) return refuse(net::Cause::ServerClosed);
  if (bans_.bans(member.address, member.client_id)) return refuse(net::Cause::Banned);
  net::Claims claims = joiner.claims;
  const Result<Room*> found = joiner.returning ? returning_.place(joiner, claims)
                                               : rooms_.room_for(joiner, load_.overloaded());
  if (!found) return refuse(net::Cause::Full, found.error());
  if (*found == nullptr) return refuse(net::Cause::SeatLost);
  Room& room = **found;
  const Result<bool> is_open = room.takes_joiners();
  if (!is_open) {
    room.crash(is_open.error());
    // The room may have been prepared long ago, during a shortage that is over. So try another.
    return has_waited && refuse(net::Cause::Other, "the server cannot start a match");
  }
  if (!*is_open) return false;
  const Result<net::Seat> seat = room.seats().seat_for(claims);
  if (!seat) return refuse(net::Cause::Full, seat.error());
  if (seat->player == 0 && !room.lets_watch(member)) {
    return refuse(net::Cause::Other,
                  "spectators would see through the fog; the server needs --spectator-delay");
  }
  member.seat = *seat;
  member.name = claims.name;
  room.guard([&] { room.join(joiner.peer, member, joiner.match); });
  returning_.on_seated(room, joiner);
  return true;
}

// Checks the health of the replays, and renews the summary that `tickmarch status` asks for.
void Server::survey_rooms() {
  next_survey_ = context_.now + kSurveyInterval;
  std::vector<const Recorder*> recorders;
  net::ServerSummary summary{.version = TICKMARCH_VERSION,
                             .draining = rooms_.is_draining(),
                             .max_matches = static_cast<std::uint16_t>(rooms_.max_open())};
  for (const auto& room : rooms_.all()) {
    if (const Recorder* recorder = room->recorder()) recorders.push_back(recorder);
    if (!room->is_over()) summary.matches.push_back(room->summary());
  }
  context_.replays.check(recorders);
  host_.set_summary(std::move(summary));
}

void Server::set_bans(BanList bans) {
  bans_ = std::move(bans);
  remove_banned();
}

void Server::remove_banned() {
  for (const auto& room : rooms_.all()) {
    // Over a copy, since dismissing edits the members.
    for (const auto& [peer, member] : Members(room->seats().members())) {
      const std::optional<net::PeerStats> stats = host_.stats(peer);
      if (!stats || !bans_.bans(stats->address, member.client_id)) continue;
      room->guard([&, id = peer] { room->dismiss(id, net::Cause::Banned); });
    }
  }
}

Result<void> Server::kick(net::PeerId client, std::string_view reason) {
  Room* room = rooms_.room_of(client);
  if (room == nullptr) return fail(fmt::format("there is no client {}", client));
  room->guard([&] { room->dismiss(client, net::Cause::Kicked, reason); });
  return {};
}

Result<void> Server::say(std::string_view match, std::string_view text) {
  if (text.empty() || text.size() > net::kMaxChatBytes) {
    return fail(fmt::format("a line of chat has 1 to {} bytes", net::kMaxChatBytes));
  }
  return rooms_.for_each(
      match, "is open", [](const Room&) { return true; },
      [&](Room& room) { room.announce(std::string(text)); });
}

Result<void> Server::pause(std::string_view match) {
  return rooms_.for_each(match, "is running", &Room::is_running,
                         [](Room& room) { room.pauses().pause(); });
}

Result<void> Server::resume(std::string_view match) {
  return rooms_.for_each(
      match, "is paused", [](const Room& room) { return room.phase() == net::Phase::Paused; },
      [](Room& room) { room.pauses().resume(); });
}

Result<void> Server::end(std::string_view match) {
  return rooms_.for_each(
      match, "has begun or has clients",
      [](const Room& room) { return !room.is_vacant() && !room.is_over(); },
      [](Room& room) { room.end({"stopped"}); });
}

Result<std::vector<Server::Saving>> Server::save(std::string_view match) {
  std::vector<Saving> saves;
  return rooms_
      .for_each(match, "is being played", &Room::is_resumable,
                [&](Room& room) { saves.push_back({room.name(), room.save()}); })
      .map([&] { return std::move(saves); });
}

Result<void> Server::suspend() {
  if (!has_key_) return fail("without --key-file, no client could come back");
  if (stopping_) return fail("the server is stopping");
  for (const auto& room : rooms_.all()) {
    if (!room->is_resumable())
      room->guard([&] { room->close("stopped", net::Cause::ServerClosed); });
  }
  host_.suspend();
  for (const auto& room : rooms_.all()) {
    if (room->is_resumable()) room->guard([&] { room->suspend(); });
  }
  stop();
  return {};
}

void Server::stop() {
  if (std::exchange(stopping_, true)) return;
  context_.maps->cancel();
  rooms_.drain();
  for (const auto& room : rooms_.all()) {
    room->guard([&] { room->close("stopped", net::Cause::ServerClosed); });
  }
}

bool Server::stopped() const {
  return rooms_.is_done() && rooms_.all().empty() && !host_.has_connections();
}

int Server::matches_away() const {
  if (!pool_.has_threads()) return 0;
  return static_cast<int>(std::ranges::count_if(rooms_.all(), &Room::is_match_away));
}

ServerStatus Server::status(net::Time now) const {
  using enum ServerStatus::Phase;
  const ServerStatus::Phase serving = rooms_.is_playing() ? Playing : Waiting;
  ServerStatus status{.taken = now,
                      .phase = rooms_.is_done() ? Stopping : serving,
                      .draining = rooms_.is_draining(),
                      .overloaded = load_.overloaded(),
                      .max_matches = rooms_.max_open(),
                      .replay = context_.last_replay,
                      .result = context_.last_result,
                      .replay_trouble = context_.replays.trouble(),
                      .tick_ms = scheduler_.tick_times(),
                      .late_ms = scheduler_.lateness(),
                      .totals = context_.totals,
                      .network = host_.counters()};
  status.totals.replay_faults = context_.replays.faults();
  for (const auto& room : rooms_.all()) {
    // A room knows nothing of its clients' connections.
    for (ClientStatus& client : status.matches.emplace_back(room->status()).clients) {
      const net::PeerStats stats = host_.stats(client.id).value_or(net::PeerStats{client.address});
      client.connected = stats.connected;
      client.link = stats.link;
      client.address = stats.address;
    }
  }
  return status;
}

}  // namespace tickmarch::server
