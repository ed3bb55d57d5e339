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
  return Host(std::make_unique<Parts>(std::move(settings), sink));
}

Host::Host(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Host::Host(Host&&) noexcept = default;
Host& Host::operator=(Host&&) noexcept = default;
Host::~Host() = default;

void Host::receive(HostTime now, const Address& from, Bytes datagram) {
  parts_->now_ = now.steady;
  ++parts_->counters_.datagrams_received;
  parts_->counters_.bytes_received += datagram.size();
  if (datagram.empty() || datagram.size() > kMaxDatagramBytes) {
    ++parts_->counters_.datagrams_malformed;
  } else if (const std::optional<Query> query = read_query(datagram)) {
    parts_->answer_query(from, *query);
  } else if (datagram[0] == kHandshakePrefix) {
    parts_->gate_.receive(now, from, datagram);
  } else {
    parts_->listener_.receive(now, from, datagram);
  }
}

void Host::update(HostTime now) {
  parts_->now_ = now.steady;
  parts_->listener_.update(now.steady);
  for (auto next = parts_->peers_.begin(); next != parts_->peers_.end();) {
    auto& [id, peer] = *next++;
    parts_->release_orders(id, peer);
    if (peer.is_redialling && now.steady - peer.dropped_at >= parts_->settings_.timeout) {
      peer.is_redialling = false;
      parts_->events_.push_back({HostEventKind::Dropped, id});
    }
    if (!peer.connection && now.steady - peer.dropped_at >= parts_->settings_.grace) {
      parts_->remove(id, Cause::TimedOut);
    }
  }
}

bool Host::next_event(HostEvent& event) {
  if (parts_->events_.empty()) return false;
  event = std::move(parts_->events_.front());
  parts_->events_.pop_front();
  return true;
}

void Host::flush(HostTime now) {
  parts_->now_ = now.steady;
  const auto syncing = std::ranges::count_if(parts_->sessions_, [](const auto& session) {
    return session && session->outbox.is_syncing();
  });
  const double share_bytes = kSyncBytesInFlush / std::max(1.0, static_cast<double>(syncing));
  for (ConnectionIndex index = 0; index < parts_->sessions_.size(); ++index) {
    if (parts_->sessions_[index]) parts_->flush(index, share_bytes);
  }
}

void Host::admit(PeerId peer, Seat seat) {
  if (auto* found = parts_->find(peer); found != nullptr) found->seat = seat;
}

void Host::dismiss(PeerId peer, Cause cause, std::string_view reason) {
  if (const auto* found = parts_->find(peer); found != nullptr && found->connection) {
    parts_->turn_away(*found->connection, cause, reason);
  }
  parts_->peers_.erase(peer);
  std::erase_if(parts_->events_, [&](const HostEvent& event) { return event.peer == peer; });
}

void Host::accept(PeerId peer, std::uint64_t order_number, Tick tick) {
  if (auto* found = parts_->find(peer)) {
    found->orders.answer({order_number, true, tick});
    parts_->send_verdicts(*found);
  }
}

void Host::reject(PeerId peer, std::uint64_t order_number, std::string_view reason) {
  if (auto* found = parts_->find(peer)) {
    found->orders.answer({order_number, false, 0, std::string(reason)});
    parts_->send_verdicts(*found);
  }
}

void Host::notify(PeerId peer, NoticeKind kind, Tick tick, std::span<const UnitId> units) {
  const auto* found = parts_->find(peer);
  Outbox* outbox = parts_->outbox_of(found);
  if (outbox == nullptr || !found->is_welcomed) return;
  units = units.first(std::min<std::size_t>(units.size(), kMaxUnits));
  outbox->post(encode(message::Notice{kind, tick, pack_ids(units)}));
}

void Host::tell(PeerId peer, const Lobby& lobby) {
  if (Outbox* outbox = parts_->welcomed_outbox_of(peer)) {
    outbox->post(encode(message::Lobby{*parts_->find(peer)->seat, lobby}));
  }
}

void Host::tell(PeerId peer, Tick tick, const Chat& chat) {
  if (Outbox* outbox = parts_->welcomed_outbox_of(peer)) {
    outbox->post(encode(message::Chat{tick, chat}));
  }
}

void Host::tell(PeerId peer, const Inspection& inspection) {
  if (Outbox* outbox = parts_->welcomed_outbox_of(peer)) outbox->post(encode(inspection));
}

void Host::refuse(PeerId peer, RequestKind kind, std::string_view reason) {
  if (Outbox* outbox = parts_->welcomed_outbox_of(peer)) {
    outbox->post(encode(message::Refusal{kind, std::string(reason)}));
  }
}

void Host::tell_fields(PeerId peer, Tick tick, PlayerId player,
                       std::span<const std::int32_t> values) {
  if (Outbox* outbox = parts_->outbox_of(parts_->find(peer))) {
    outbox->post_fields(tick, player, values);
  }
}

void Host::set_summary(ServerSummary summary) {
  summary.needs_token = parts_->settings_.require_token;
  summary.needs_password = !summary.needs_token && !parts_->settings_.password.empty();
  parts_->summary_ = std::move(summary);
}

Result<ViewId> Host::open_view(const MatchInfo& info, Bytes terrain) {
  if (auto valid = validate(info); !valid) return failure(valid.error());
  if (std::ssize(terrain) != info.width * info.height) {
    return failure("the terrain needs one byte for each cell");
  }
  const ViewId id = parts_->next_view_++;
  parts_->views_[id] = std::make_shared<View>(info, terrain, parts_->settings_.tolerance);
  return id;
}

void Host::show(PeerId peer, ViewId view) {
  auto* found = parts_->find(peer);
  if (found == nullptr || !parts_->views_.contains(view)) return;
  found->view = view;
  if (!found->is_welcomed) {
    parts_->welcome(*found);
  } else if (Outbox* outbox = parts_->outbox_of(found)) {
    outbox->show(parts_->views_[view]);
  }
}

void Host::edit_terrain(ViewId view, Area changed, Bytes terrain) {
  View* found = parts_->find_view(view);
  if (found == nullptr) return;
  for (const EncodedMessage& piece : found->terrain().edit(changed, terrain)) {
    for (const auto& session : parts_->sessions_) {
      if (session && session->outbox.view() == found) session->outbox.post(piece);
    }
  }
}

void Host::publish(ViewId view, const Frame& frame) {
  if (View* found = parts_->find_view(view)) found->publish(frame);
}

void Host::close_view(ViewId view, std::string_view result) {
  const View* found = parts_->find_view(view);
  if (found == nullptr) return;
  const EncodedMessage end = encode(message::MatchEnd{found->tick(), std::string(result)});
  for (const auto& session : parts_->sessions_) {
    if (session && session->outbox.view() == found) session->outbox.end_match(parts_->now_, end);
  }
  parts_->views_.erase(view);
}

bool Host::has_connections() const {
  return std::ranges::any_of(parts_->sessions_, [](const auto& session) {
    return session && (session->peer || session->outbox.is_leaving());
  });
}

Key Host::public_key() const { return parts_->gate_.public_key(); }

const HostCounters& Host::counters() const { return parts_->counters_; }

std::optional<PeerStats> Host::stats(PeerId peer) const {
  const auto* found = parts_->find(peer);
  if (found == nullptr) return {};
  if (!found->connection) return PeerStats{found->address};
  const Outbox& outbox = parts_->sessions_[*found->connection]->outbox;
  return PeerStats{found->address, true, outbox.link().stats(),
                   outbox.link().budget().bytes_per_second(), outbox.stale_units()};
}

}  // namespace tickmarch::net
