#include "tickmarch/net/host.h"

#include "tickmarch/net/host/parts.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

// Shared by all who are still getting the map and the units, which are encoded for each apart.
constexpr double kSyncBytesInFlush = 200'000;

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

void Host::receive(HostTime now, const Address& from, Bytes datagram) {
  impl_->now_ = now.steady;
  ++impl_->counters_.datagrams_received;
  impl_->counters_.bytes_received += datagram.size();
  if (datagram.empty() || datagram.size() > kMaxDatagramBytes) {
    ++impl_->counters_.datagrams_malformed;
  } else if (const std::optional<StatusQuery> query = read_query(datagram)) {
    impl_->answer_query(from, *query);
  } else if (datagram[0] == kHandshakePrefix) {
    impl_->handshake_.receive(now, from, datagram);
  } else {
    impl_->netcode_.receive(now, from, datagram);
  }
}

void Host::update(HostTime now) {
  impl_->now_ = now.steady;
  impl_->netcode_.update(now.steady);
  for (auto next = impl_->peers_.begin(); next != impl_->peers_.end();) {
    auto& [id, peer] = *next++;
    impl_->release_orders(id, peer);
    if (peer.is_reconnecting && now.steady - peer.dropped_at >= impl_->settings_.timeout) {
      peer.is_reconnecting = false;
      impl_->events_.push_back({HostEventKind::Dropped, id});
    }
    if (!peer.connection && now.steady - peer.dropped_at >= impl_->settings_.grace) {
      impl_->remove(id, Cause::TimedOut);
    }
  }
}

bool Host::next_event(HostEvent& event) {
  if (impl_->events_.empty()) return false;
  event = std::move(impl_->events_.front());
  impl_->events_.pop_front();
  return true;
}

void Host::flush(HostTime now) {
  impl_->now_ = now.steady;
  const auto syncing = std::ranges::count_if(impl_->sessions_, [](const auto& session) {
    return session && session->scheduler.is_syncing();
  });
  const double share_bytes = kSyncBytesInFlush / std::max(1.0, static_cast<double>(syncing));
  for (ConnectionIndex index = 0; index < impl_->sessions_.size(); ++index) {
    if (impl_->sessions_[index]) impl_->flush(index, share_bytes);
  }
}

void Host::admit(PeerId peer, Seat seat) {
  if (auto* found = impl_->find(peer); found != nullptr) found->seat = seat;
}

void Host::dismiss(PeerId peer, Cause cause, std::string_view reason) {
  if (const auto* found = impl_->find(peer); found != nullptr && found->connection) {
    impl_->turn_away(*found->connection, cause, reason);
  }
  impl_->peers_.erase(peer);
  std::erase_if(impl_->events_, [&](const HostEvent& event) { return event.peer == peer; });
}

void Host::accept(PeerId peer, std::uint64_t order_number, Tick tick) {
  if (auto* found = impl_->find(peer)) {
    found->orders.answer({order_number, true, tick});
    impl_->send_verdicts(*found);
  }
}

void Host::reject(PeerId peer, std::uint64_t order_number, std::string_view reason) {
  if (auto* found = impl_->find(peer)) {
    found->orders.answer({order_number, false, 0, std::string(reason)});
    impl_->send_verdicts(*found);
  }
}

void Host::notify(PeerId peer, NoticeKind kind, Tick tick, std::span<const UnitId> units) {
  const auto* found = impl_->find(peer);
  PacketScheduler* scheduler = impl_->outbox_of(found);
  if (scheduler == nullptr || !found->is_welcomed) return;
  units = units.first(std::min<std::size_t>(units.size(), kMaxUnits));
  scheduler->post(encode(message::Notice{kind, tick, pack_ids(units)}));
}

void Host::tell(PeerId peer, const Lobby& lobby) {
  if (PacketScheduler* scheduler = impl_->welcomed_outbox_of(peer)) {
    scheduler->post(encode(message::Lobby{*impl_->find(peer)->seat, lobby}));
  }
}

void Host::tell(PeerId peer, Tick tick, const Chat& chat) {
  if (PacketScheduler* scheduler = impl_->welcomed_outbox_of(peer)) {
    scheduler->post(encode(message::Chat{tick, chat}));
  }
}

void Host::tell(PeerId peer, const Inspection& inspection) {
  if (PacketScheduler* scheduler = impl_->welcomed_outbox_of(peer))
    scheduler->post(encode(inspection));
}

void Host::refuse(PeerId peer, RequestKind kind, std::string_view reason) {
  if (PacketScheduler* scheduler = impl_->welcomed_outbox_of(peer)) {
    scheduler->post(encode(message::Refusal{kind, std::string(reason)}));
  }
}

void Host::tell_fields(PeerId peer, Tick tick, PlayerId player,
                       std::span<const std::int32_t> values) {
  if (PacketScheduler* scheduler = impl_->outbox_of(impl_->find(peer))) {
    scheduler->post_fields(tick, player, values);
  }
}

void Host::set_summary(ServerSummary summary) {
  summary.needs_token = impl_->settings_.require_token;
  summary.needs_password = !summary.needs_token && !impl_->settings_.password.empty();
  impl_->summary_ = std::move(summary);
}

Result<ViewId> Host::open_view(const MatchInfo& info, Bytes terrain) {
  if (auto valid = validate(info); !valid) return failure(valid.error());
  if (std::ssize(terrain) != info.width * info.height) {
    return failure("the terrain needs one byte for each cell");
  }
  const ViewId id = impl_->next_view_++;
  impl_->views_[id] = std::make_shared<ReplicatedView>(info, terrain, impl_->settings_.tolerance);
  return id;
}

void Host::show(PeerId peer, ViewId view) {
  auto* found = impl_->find(peer);
  if (found == nullptr || !impl_->views_.contains(view)) return;
  found->view = view;
  if (!found->is_welcomed) {
    impl_->welcome(*found);
  } else if (PacketScheduler* scheduler = impl_->outbox_of(found)) {
    scheduler->show(impl_->views_[view]);
  }
}

void Host::edit_terrain(ViewId view, Area changed, Bytes terrain) {
  ReplicatedView* found = impl_->find_view(view);
  if (found == nullptr) return;
  for (const EncodedMessage& piece : found->terrain().edit(changed, terrain)) {
    for (const auto& session : impl_->sessions_) {
      if (session && session->scheduler.view() == found) session->scheduler.post(piece);
    }
  }
}

void Host::publish(ViewId view, const Frame& frame) {
  if (ReplicatedView* found = impl_->find_view(view)) found->publish(frame);
}

void Host::close_view(ViewId view, std::string_view result) {
  const ReplicatedView* found = impl_->find_view(view);
  if (found == nullptr) return;
  const EncodedMessage end = encode(message::MatchEnd{found->tick(), std::string(result)});
  for (const auto& session : impl_->sessions_) {
    if (session && session->scheduler.view() == found)
      session->scheduler.end_match(impl_->now_, end);
  }
  impl_->views_.erase(view);
}

bool Host::has_connections() const {
  return std::ranges::any_of(impl_->sessions_, [](const auto& session) {
    return session && (session->peer || session->scheduler.is_leaving());
  });
}

Key Host::public_key() const { return impl_->handshake_.public_key(); }

const HostCounters& Host::counters() const { return impl_->counters_; }

std::optional<PeerStats> Host::stats(PeerId peer) const {
  const auto* found = impl_->find(peer);
  if (found == nullptr) return {};
  if (!found->connection) return PeerStats{found->address};
  const PacketScheduler& scheduler = impl_->sessions_[*found->connection]->scheduler;
  return PeerStats{found->address, true, scheduler.endpoint().stats(),
                   scheduler.endpoint().congestion().bytes_per_second(), scheduler.stale_units()};
}

}  // namespace tickmarch::net
