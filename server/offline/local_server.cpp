#include "tickmarch/server/offline/local_server.h"

#include <fmt/core.h>

#include "tickmarch/server/hosting/base/addresses.h"
#include "tickmarch/server/hosting/source/live_match.h"

namespace tickmarch::server {
namespace {

// A client that is not polled loses the newer datagrams, as it would with a socket.
constexpr std::size_t kMaxUnreadDatagrams = 4096;
constexpr int kLocalBytesPerSecond = 8'000'000;
constexpr std::chrono::seconds kLocalResultTime{5};

// The seats' names are left out, so that any client may take any seat that has no bot.
RotationEntry entry_for(const std::shared_ptr<LocalMatch>& local) {
  LiveMatch::History history;
  for (sim::PlayerId player = 1; player <= local->simulation().game().player_count(); ++player) {
    if (local->bots().level(player)) history.seats.push_back({player, "", true});
  }
  return {.make_source = [local, history](const Lineup&) -> Result<std::unique_ptr<MatchSource>> {
    return std::make_unique<LiveMatch>(std::shared_ptr<Match>(local, &local->match()),
                                       std::shared_ptr<BotSeats>(local, &local->bots()),
                                       LiveSettings(), history);
  }};
}

// A game may stand still for any time, in a menu or a debugger, so nothing times out.
ServerSettings settings_for(const std::shared_ptr<LocalMatch>& local, int speed) {
  const Simulation& simulation = local->simulation();
  return {.host = {.timeout = std::chrono::hours(24),
                   .min_bytes_per_second = kLocalBytesPerSecond,
                   .max_bytes_per_second = kLocalBytesPerSecond},
          .plan = {.rotation = {entry_for(local)},
                   .seating = {.players = simulation.game().player_count()},
                   .policy = {.limits_pauses = false,
                              .result_time = kLocalResultTime,
                              .tick_timeout = {},
                              .speed = speed,
                              .debug = true}},
          .matches = 1,
          .threads = 0};
}

}  // namespace

Result<std::shared_ptr<LocalServer>> LocalServer::create(std::shared_ptr<LocalMatch> match,
                                                         int speed) {
  if (speed < 1 || speed > net::kMaxSpeed) {
    return fail(fmt::format("the speed is from 1 to {}", net::kMaxSpeed));
  }
  if (match->match().over()) return fail("the match is over");
  if (match->waiting_orders() > 0) return fail("orders are waiting; step the match first");
  auto local = std::make_shared<LocalServer>();
  local->match_ = std::move(match);
  local->speed_ = speed;
  return local->start_server().map([&] { return local; });
}

Result<void> LocalServer::start_server() {
  Result<std::unique_ptr<Server>> server = Server::create(settings_for(match_, speed_), *this);
  if (!server) return fail(server.error());
  server_ = std::move(*server);
  has_had_clients_ = false;
  return {};
}

std::optional<LocalServer::Link> LocalServer::open() {
  if (unread_.size() == kMaxLinks) return std::nullopt;
  // A Server ends when its last client leaves, but the match can go on.
  const bool has_ended = server_->stopped() || (has_had_clients_ && unread_.empty());
  if (has_ended && match_->health() && !match_->match().over() && !start_server())
    return std::nullopt;
  has_had_clients_ = true;
  while (!unread_.try_emplace(++last_link_).second) continue;
  return last_link_;
}

void LocalServer::close(Link link) { unread_.erase(link); }

void LocalServer::update(net::Time now) {
  while (server_->due() <= now) server_->update({now});
  if (!match_->health()) return;
  if (const std::optional<std::string>& failure = server_->last_failure()) {
    match_->set_failed(*failure);
  } else if (match_->match().over()) {
    (void)match_->step();  // which only ends the recording
  }
}

void LocalServer::receive(net::Time now, Link link, net::Bytes datagram) {
  server_->receive({now}, loopback_v4(link), datagram);
}

void LocalServer::send(const net::Address& to, net::Bytes datagram) {
  const auto found = unread_.find(to.port);
  if (found == unread_.end() || found->second.size() == kMaxUnreadDatagrams) return;
  found->second.emplace_back(datagram.begin(), datagram.end());
}

std::optional<Buffer> LocalServer::take(Link link) {
  std::deque<Buffer>& unread = unread_.at(link);
  if (unread.empty()) return std::nullopt;
  Buffer datagram = std::move(unread.front());
  unread.pop_front();
  return datagram;
}

}  // namespace tickmarch::server
