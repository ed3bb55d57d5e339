#include "tickmarch/net/host/packet_scheduler.h"

#include <utility>

namespace tickmarch::net {
namespace {

constexpr Duration kLongestHold = std::chrono::milliseconds(1500);
constexpr Duration kLongestGoodbye = std::chrono::milliseconds(2800);
// Stale units wait this long for the next frame. A host with many matches flushes far more often
// than any one of them ticks, and would otherwise spend the budget before the frame came.
constexpr Duration kLongestWaitForFrame = std::chrono::milliseconds(60);
constexpr std::size_t kMaxWaitingMessages = 32768;
constexpr std::uint64_t kMaxWaitingBytes = 64 << 20;

}  // namespace

PacketScheduler::PacketScheduler(const HostSettings& settings)
    : endpoint_(CongestionControl(settings.min_bytes_per_second, settings.max_bytes_per_second)) {}

void PacketScheduler::show(std::shared_ptr<ReplicatedView> view) {
  stop_showing();
  view_ = std::move(view);
  post(encode(message::MatchStart{view_->tick(), view_->info()}));
  start_posted_bytes_ = endpoint_.outgoing().posted_bytes();
  for (const EncodedMessage& tile : view_->terrain_tiles()) post(tile);
  for (const EncodedMessage& tile : view_->height_tiles()) post(tile);
}

void PacketScheduler::post_fields(Tick tick, PlayerId player,
                                  std::span<const std::int32_t> values) {
  if (!view_ || player < 1 || player > kMaxPlayers ||
      values.size() != view_->info().player_field_names.size()) {
    return;
  }
  std::vector<std::int32_t>& told = told_fields_[player - 1];
  if (std::ranges::equal(told, values)) return;
  told.assign(values.begin(), values.end());
  post(encode(message::PlayerFields{tick, player, told}));
}

void PacketScheduler::post_status(Tick tick, PlayerId player, PlayerStatus status) {
  if (!view_ || player < 1 || player > kMaxPlayers) return;
  if (std::exchange(told_status_[player - 1], status) == status) return;
  post(encode(message::PlayerStatus{tick, player, status}));
}

void PacketScheduler::stop_showing() {
  replicator_.reset();
  view_.reset();
  told_synced_ = false;
  told_fields_ = {};
  told_status_ = {};
  for (EncodedMessage& message : held_) post(std::move(message));
  held_.clear();
}

void PacketScheduler::end_match(Time now, EncodedMessage end) {
  held_.push_back(std::move(end));
  hold_until_ = now + kLongestHold;
}

void PacketScheduler::say_goodbye(Time now, const message::Goodbye& goodbye) {
  if (is_leaving()) return;
  const bool is_holding = !held_.empty();
  held_.push_back(encode(goodbye));
  if (!is_holding) stop_showing();
  leave_by_ = now + kLongestGoodbye;
  leaving_cause_ = goodbye.cause;
}

void PacketScheduler::hang_up(Time now) {
  if (is_leaving()) return;
  stop_showing();
  leave_by_ = now + kLongestGoodbye;
}

bool PacketScheduler::has_left(Time now) {
  return leave_by_ && (now >= *leave_by_ || (held_.empty() && endpoint_.outgoing().is_drained()));
}

bool PacketScheduler::is_overflowing() {
  const StreamSender& stream = endpoint_.outgoing();
  return stream.waiting_messages() > kMaxWaitingMessages ||
         stream.posted_bytes() - stream.delivered_bytes() > kMaxWaitingBytes;
}

void PacketScheduler::follow_view(Time now) {
  if (replicator_) {
    for (const auto [number, delivered] : endpoint_.deliveries())
      replicator_->settle(number, delivered);
  } else if (view_ && view_->frames() > 0 &&
             endpoint_.outgoing().delivered_bytes() >= start_posted_bytes_) {
    replicator_.emplace(*view_);
  }
  endpoint_.deliveries().clear();

  if (replicator_ && replicator_->is_synced() && !std::exchange(told_synced_, true)) {
    post(encode(message::Synced{}));
  }
  if (!held_.empty() && (now >= hold_until_ || (replicator_ && replicator_->is_current())))
    stop_showing();
}

void PacketScheduler::begin_round(Time now, const Interest& interest, double sync_share_bytes) {
  endpoint_.update(now);
  follow_view(now);
  is_idle_ = false;

  // When both have a lot to send, the stream and the units get half each.
  stream_quota_bytes_ = endpoint_.congestion().available(now);
  if (is_syncing()) stream_quota_bytes_ = std::min(stream_quota_bytes_, sync_share_bytes);
  if (replicator_ && (replicator_->has_new_frame() || now >= next_units_round_)) {
    next_units_round_ = now + kLongestWaitForFrame;
    const double share = endpoint_.outgoing().has_due(now) ? 0.5 : 1;
    stream_quota_bytes_ -= replicator_->begin_round(stream_quota_bytes_ * share, interest);
  }
  has_packet_ = has_fragments(now) || (replicator_ && replicator_->has_more()) ||
                endpoint_.owes_ack_of_fragments() || now - endpoint_.last_sent() >= kHeartbeat;
}

// It declares nothing lost: the packets are only waiting, and their loss would cut the send rate.
void PacketScheduler::begin_idle_round(Time now) {
  follow_view(now);
  is_idle_ = true;
  stream_quota_bytes_ = 0;
  has_packet_ = endpoint_.owes_ack_of_fragments() || now - endpoint_.last_sent() >= kHeartbeat;
}

bool PacketScheduler::has_fragments(Time now) {
  return stream_quota_bytes_ > 0 && endpoint_.outgoing().has_due(now);
}

std::optional<Bytes> PacketScheduler::next_packet(Time now, PacketWriter& writer) {
  if (!has_packet_) return {};
  const std::size_t used = endpoint_.begin_packet(now, stream_quota_bytes_ > 0, packet_);
  stream_quota_bytes_ -= static_cast<double>(used);
  if (replicator_ && !is_idle_) {
    packet_.tick = view_->tick();
    packet_.units = replicator_->fill(endpoint_.next_number(), kPacketRoomBytes - used);
    packet_.more = replicator_->has_more();
  }
  has_packet_ = packet_.more || has_fragments(now);
  const Bytes payload = writer.write(packet_);
  endpoint_.end_packet(now, packet_, payload.size());
  return payload;
}

}  // namespace tickmarch::net
