#include "tickmarch/net/host.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "tickmarch/net/host/session_table.h"
#include "tickmarch/net/session/id_list.h"
#include "tickmarch/net/session/status_query.h"
#include "tickmarch/net/transport/handshake_server.h"

namespace tickmarch::net {
namespace {

constexpr Rate kQueriesInAll{500, 500};

Result<void> validate(const HostSettings& settings) {
  using std::chrono::hours;
  if (settings.require_token && !settings.private_key) {
    return failure("connect tokens cannot be required without a private key to open them");
  }
  if (settings.require_token && settings.public_addresses.empty()) {
    return failure("connect tokens cannot be required without a public address for them to name");
  }
  if (settings.max_clients < 1 || settings.max_clients > kMaxClients ||
      settings.max_clients_per_address < 1) {
    return failure("a server takes 1 to " + std::to_string(kMaxClients) + " clients");
  }
  if (settings.timeout < std::chrono::seconds(1) || settings.timeout > hours(24) ||
      settings.grace < Duration{} || settings.grace > hours(24)) {
    return failure("the timeout is at least a second, and it and the grace time at most a day");
  }
  if (settings.orders_per_second < 1 || settings.ordered_units_per_second < 1) {
    return failure("the limits on orders must be at least 1 a second");
  }
  if (settings.min_bytes_per_second < 4000 || settings.max_bytes_per_second > 8'000'000 ||
      settings.min_bytes_per_second > settings.max_bytes_per_second) {
    return failure(
        "a client's budget lies between 4,000 and 8,000,000 bytes a second, least first");
  }
  const auto [least, most] = std::minmax(settings.tolerance.moving, settings.tolerance.standing);
  if (least < 64 || most > 4096) return failure("the tolerance lies between 1/16 and 4 cells");
  return {};
}

}  // namespace

// Wires the host's classes together, and keeps the views and the answer to status queries.
class Host::Impl {
 public:
  Impl(HostSettings settings, DatagramSink& sink) : host{std::move(settings), sink} {}

  std::shared_ptr<ReplicatedView> find_view(ViewId id) const {
    const auto found = views.find(id);
    return found == views.end() ? nullptr : found->second;
  }

  HostContext host;
  PeerTable peers{host};
  HandshakeServer handshake{host, std::bind_front(&PeerTable::knows, &peers)};
  SessionTable sessions{host, peers, handshake};
  std::map<ViewId, std::shared_ptr<ReplicatedView>> views;
  ViewId next_view = 1;
  ServerSummary summary;
  TokenBucket queries;
  Time now;  // the latest that was given, for the calls that take none
};

HostTime HostTime::now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return {std::chrono::steady_clock::now(),
          static_cast<std::uint64_t>(since_epoch / std::chrono::seconds(1))};
}

Result<Host> Host::create(HostSettings settings, DatagramSink& sink) {
  if (auto valid = validate(settings); !valid) return failure(valid.error());
  return Host(std::make_unique<Impl>(std::move(settings), sink));
}

Host::Host(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Host::Host(Host&&) noexcept = default;
Host& Host::operator=(Host&&) noexcept = default;
Host::~Host() = default;

void Host::receive(HostTime now, const Address& from, Bytes datagram, std::optional<Time> arrived) {
  impl_->now = now.steady;
  ++impl_->host.counters.datagrams_received;
  impl_->host.counters.bytes_received += datagram.size();
  if (datagram.empty() || datagram.size() > kMaxDatagramBytes) {
    ++impl_->host.counters.datagrams_malformed;
  } else if (datagram[0] != kHandshakePrefix) {
    impl_->sessions.receive(now, from, datagram, arrived.value_or(now.steady));
  } else if (const auto query = read_query(datagram); !query) {
    if (!impl_->host.is_suspended) impl_->handshake.receive(now, from, datagram);
  } else if (impl_->queries.try_spend(now.steady, kQueriesInAll)) {
    impl_->host.send(from, write_page(*query, impl_->summary));
  } else {
    ++impl_->host.counters.datagrams_throttled;
  }
}

void Host::receive(HostTime now, const SocketEvent& event) {
  impl_->now = now.steady;
  impl_->sessions.receive(now, event);
}

void Host::update(HostTime now) {
  impl_->now = now.steady;
  impl_->sessions.update(now.steady);
  impl_->peers.update(now.steady);
}

bool Host::next_event(HostEvent& event) { return impl_->peers.next_event(event); }

void Host::flush(HostTime now) {
  impl_->now = now.steady;
  impl_->sessions.flush(now.steady);
}

bool Host::expect(ReturnId id, const ClientRecord& record) {
  return impl_->peers.expected().add(id, record);
}

void Host::forget(ReturnId id) { impl_->peers.expected().remove(id); }

void Host::suspend() {
  impl_->host.is_suspended = true;
  impl_->peers.hang_up(impl_->now);
}

void Host::admit(PeerId peer, Seat seat, Tick tick) {
  Peer* found = impl_->peers.find(peer);
  if (found == nullptr) return;
  if (const auto id = std::exchange(found->returning, {})) forget(*id);
  found->seat = seat;
  found->welcome.tick = tick;
}

void Host::dismiss(PeerId peer, Cause cause, std::string_view reason) {
  impl_->peers.dismiss(impl_->now, peer, cause, reason);
}

void Host::accept(PeerId peer, std::uint64_t order_number, Tick tick) {
  if (Peer* found = impl_->peers.find(peer)) found->answer({order_number, true, tick});
}

void Host::reject(PeerId peer, std::uint64_t order_number, std::string_view reason) {
  if (Peer* found = impl_->peers.find(peer)) {
    found->answer({order_number, false, 0, std::string(reason)});
  }
}

void Host::notify(PeerId peer, NoticeKind kind, Tick tick, std::span<const UnitId> units) {
  Peer* found = impl_->peers.find(peer);
  if (found == nullptr || found->session == nullptr || !found->is_welcomed) return;
  units = units.first(std::min<std::size_t>(units.size(), kMaxUnits));
  found->send(message::Notice{kind, tick, pack_ids(units)});
}

void Host::tell(PeerId peer, const Lobby& lobby) {
  Peer* found = impl_->peers.find(peer);
  if (found != nullptr && found->seat) found->send(message::Lobby{*found->seat, lobby});
}

void Host::tell(PeerId peer, Tick tick, const Chat& chat) {
  if (Peer* found = impl_->peers.find(peer)) found->send(message::Chat{tick, chat});
}

void Host::tell(PeerId peer, const Inspection& inspection) {
  if (Peer* found = impl_->peers.find(peer)) found->send(inspection);
}

void Host::refuse(PeerId peer, RequestKind kind, std::string_view reason) {
  if (Peer* found = impl_->peers.find(peer)) {
    found->send(message::Refusal{kind, std::string(reason)});
  }
}

void Host::tell_fields(PeerId peer, Tick tick, PlayerId player,
                       std::span<const std::int32_t> values) {
  const Peer* found = impl_->peers.find(peer);
  if (found == nullptr || found->scheduler() == nullptr) return;
  found->scheduler()->post_fields(tick, player, values);
}

void Host::tell_status(PeerId peer, Tick tick, PlayerId player, PlayerStatus status) {
  const Peer* found = impl_->peers.find(peer);
  if (found == nullptr || found->scheduler() == nullptr) return;
  found->scheduler()->post_status(tick, player, status);
}

void Host::set_summary(ServerSummary summary) {
  summary.needs_token = impl_->host.settings.require_token;
  summary.needs_password = !summary.needs_token && !impl_->host.settings.password.empty();
  impl_->summary = std::move(summary);
}

const ServerSummary& Host::summary() const { return impl_->summary; }

Result<ViewId> Host::open_view(const MatchInfo& info) {
  if (auto valid = validate(info); !valid) return failure(valid.error());
  const ViewId id = impl_->next_view++;
  impl_->views[id] = std::make_shared<ReplicatedView>(info);
  return id;
}

void Host::show(PeerId peer, ViewId view) {
  Peer* found = impl_->peers.find(peer);
  if (const auto shown = impl_->find_view(view); shown && found != nullptr) found->show(shown);
}

void Host::publish(ViewId view, const std::shared_ptr<const ViewUpdate>& update) {
  const auto found = impl_->find_view(view);
  if (!found) return;
  found->apply(update);
  if (update->terrain.patches.empty()) return;
  for (PacketScheduler* scheduler : impl_->sessions.showing(*found)) {
    for (const EncodedMessage& patch : update->terrain.patches) scheduler->post(patch);
  }
}

void Host::close_view(ViewId view, std::string_view result) {
  const auto found = impl_->find_view(view);
  if (!found) return;
  const EncodedMessage end = encode(message::MatchEnd{found->tick(), std::string(result)});
  for (auto* scheduler : impl_->sessions.showing(*found)) scheduler->end_match(impl_->now, end);
  impl_->peers.end_view(*found, end);
  impl_->views.erase(view);
}

bool Host::has_connections() const { return impl_->sessions.has_clients(); }
Key Host::public_key() const { return impl_->host.identity.public_key; }
const HostCounters& Host::counters() const { return impl_->host.counters; }

std::optional<PeerStats> Host::stats(PeerId peer) const {
  const Peer* found = impl_->peers.find(peer);
  if (found == nullptr) return {};
  if (found->session == nullptr) return PeerStats{found->address};
  PacketScheduler& scheduler = found->session->scheduler;
  return PeerStats{found->address, true, scheduler.endpoint().stats(),
                   scheduler.endpoint().congestion().bytes_per_second(), scheduler.stale_units()};
}

}  // namespace tickmarch::net
