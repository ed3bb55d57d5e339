#include <utility>

#include "tickmarch/net/client/parts.h"
#include "tickmarch/net/replication/terrain.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

// So that no server can fill the memory of a client whose events are not being taken.
constexpr std::size_t kMaxQueuedEvents = 1 << 17;
constexpr std::size_t kMaxQueuedBytes = 64 << 20;
// A start takes a few bytes to send and milliseconds to act on, so a flood would freeze the game.
constexpr Rate kMatchStarts{4, 32};

}  // namespace

bool Client::Parts::take_packet() {
  if (!endpoint_->receive(now_, received_)) return false;
  while (endpoint_) {
    const auto message = endpoint_->incoming().next(kMaxMessageBytes);
    if (!message) return false;
    if (!*message) break;
    if (events_.size() >= kMaxQueuedEvents || queued_bytes_ > kMaxQueuedBytes) {
      close(Cause::Other, "too many events were left untaken");
    } else if (!take(**message)) {
      return false;
    }
  }
  if (!endpoint_ || !received_.tick || !match_starts_after_ ||
      endpoint_->last_received() <= *match_starts_after_) {
    return true;
  }
  const Tick tick = *received_.tick;
  if (!replica_.apply(received_.units, tick, clock_.drawn())) return false;
  if (!received_.more) clock_.observe(now_, tick);
  return true;
}

bool Client::Parts::take(const Message& message) {
  if (std::holds_alternative<message::Unknown>(message)) return true;
  if (const auto* goodbye = std::get_if<message::Goodbye>(&message)) {
    close(goodbye->cause, goodbye->reason);
    return true;
  }
  if (state_ != ClientState::Joined) {
    const auto* welcome = std::get_if<message::Welcome>(&message);
    return welcome != nullptr && take(*welcome);
  }
  if (const auto* verdict = std::get_if<message::Verdict>(&message)) return take(*verdict);
  if (const auto* start = std::get_if<message::MatchStart>(&message)) return take(*start);
  if (const auto* piece = std::get_if<message::Terrain>(&message)) return take(*piece);
  if (const auto* synced = std::get_if<message::Synced>(&message)) return take(*synced);
  if (const auto* notice = std::get_if<message::Notice>(&message)) return take(*notice);
  if (const auto* end = std::get_if<message::MatchEnd>(&message)) return take(*end);
  if (const auto* lobby = std::get_if<message::Lobby>(&message)) return take(*lobby);
  if (const auto* chat = std::get_if<message::Chat>(&message)) return take(*chat);
  if (const auto* refusal = std::get_if<message::Refusal>(&message)) return take(*refusal);
  if (const auto* fields = std::get_if<message::PlayerFields>(&message)) return take(*fields);
  if (const auto* inspection = std::get_if<Inspection>(&message)) return take(*inspection);
  return false;
}

bool Client::Parts::take(const message::Welcome& welcome) {
  const bool is_first = std::exchange(state_, ClientState::Joined) == ClientState::Connecting;
  if (is_first) first_number_ = welcome.next_order;
  const std::uint64_t already_there = welcome.next_order - first_number_ - answered_;
  if (already_there > unanswered_.size()) {
    close(Cause::Replaced);  // another client has given orders from this seat
    return true;
  }
  for (std::size_t index = already_there; index < unanswered_.size(); ++index) post_order(index);
  post_requests();

  seat_ = welcome.seat;
  reconnect_timeout_ =
      std::min<Duration>(reconnect_timeout_, std::chrono::milliseconds(welcome.grace_ms));
  connector_.keep_seat(welcome.ticket, welcome.server_key);
  ByteArray<sizeof(Ticket) + sizeof(Key)> ticket{};
  ticket_ = to_base64(ByteWriter(ticket).bytes(welcome.ticket).bytes(welcome.server_key).written());
  events_.push_back({is_first ? EventKind::Joined : EventKind::Resumed, welcome.tick});
  return true;
}

bool Client::Parts::take(const message::Verdict& verdict) {
  if (unanswered_.empty() || verdict.number != first_number_ + answered_) return false;
  unanswered_.pop_front();
  events_.push_back({.kind = verdict.accepted ? EventKind::Accepted : EventKind::Rejected,
                     .tick = verdict.tick,
                     .order = answered_++,
                     .text = verdict.reason});
  return true;
}

bool Client::Parts::take(const message::MatchStart& start) {
  if (!match_starts_.try_spend(now_, kMatchStarts)) return false;
  match_ = start.info;
  terrain_.assign(match_.width * match_.height, 0);
  replica_ = Replica(match_);
  player_fields_ = {};
  clock_ = PlayoutClock(now_, start.tick, match_.ticks_per_second * match_.speed);
  clock_.pause(lobby_.phase == Phase::Paused);
  synced_ = false;
  match_starts_after_ = endpoint_->newest_received();
  events_.push_back({EventKind::MatchStarted, start.tick});
  return true;
}

bool Client::Parts::take(const message::Terrain& piece) {
  if (!apply_terrain(piece, match_, terrain_)) return false;
  if (synced_) {
    events_.push_back(
        {.kind = EventKind::TerrainChanged, .tick = clock_.newest(), .area = piece.area});
  }
  return true;
}

bool Client::Parts::take(const message::Synced& /*synced*/) {
  synced_ = true;
  events_.push_back({EventKind::Synced, clock_.newest()});
  return match_starts_after_.has_value();
}

bool Client::Parts::take(const message::Notice& notice) {
  events_.push_back({.kind = EventKind::Notice,
                     .tick = notice.tick,
                     .notice = notice.kind,
                     .units = unpack_ids(notice.packed_units)});
  queued_bytes_ += bulk_of(events_.back());
  return true;
}

bool Client::Parts::take(const message::MatchEnd& end) {
  clock_.stop_at(end.tick);
  events_.push_back({.kind = EventKind::MatchEnded, .tick = end.tick, .text = end.result});
  queued_bytes_ += bulk_of(events_.back());
  return true;
}

bool Client::Parts::take(const message::Lobby& told) {
  seat_ = told.seat;
  lobby_ = told.lobby;
  clock_.pause(lobby_.phase == Phase::Paused);
  events_.push_back({EventKind::LobbyChanged, clock_.newest()});
  return true;
}

bool Client::Parts::take(const message::Chat& told) {
  events_.push_back({.kind = EventKind::Chat,
                     .tick = told.tick,
                     .text = told.chat.text,
                     .channel = told.chat.channel,
                     .player = told.chat.player,
                     .name = told.chat.name});
  return true;
}

bool Client::Parts::take(const message::Refusal& refusal) {
  events_.push_back({.kind = EventKind::Refused,
                     .tick = clock_.newest(),
                     .text = refusal.reason,
                     .request = refusal.kind});
  return true;
}

bool Client::Parts::take(const message::PlayerFields& fields) {
  if (fields.values.size() != match_.player_field_names.size()) return false;
  player_fields_[fields.player - 1] = fields.values;
  return true;
}

bool Client::Parts::take(const Inspection& inspection) {
  inspection_ = inspection;
  events_.push_back({EventKind::Inspected, inspection.tick});
  return true;
}

std::size_t Client::Parts::bulk_of(const Event& event) {
  return event.kind == EventKind::MatchEnded ? event.text.size()
                                             : event.units.size() * sizeof(UnitId);
}

}  // namespace tickmarch::net
