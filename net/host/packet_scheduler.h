// Decides what goes to one connection, and when. It shares the bandwidth between the reliable
// stream and the units, and orders the stages of a match: MatchStart, terrain, units, Synced,
// MatchEnd.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tickmarch/net/replication/replicator.h"
#include "tickmarch/net/session/reliable_endpoint.h"

namespace tickmarch::net {

class PacketScheduler {
 public:
  explicit PacketScheduler(const HostSettings& settings);

  void post(EncodedMessage message) { endpoint_.outgoing().post(std::move(message)); }
  void show(std::shared_ptr<ReplicatedView> view);
  // These do nothing if the values are those last posted since show().
  void post_fields(Tick tick, PlayerId player, std::span<const std::int32_t> values);
  void post_status(Tick tick, PlayerId player, PlayerStatus status);
  // The MatchEnd, and a Goodbye after it, are held for a while so that the last frame arrives
  // first.
  void end_match(Time now, EncodedMessage end);
  void say_goodbye(Time now, const message::Goodbye& goodbye);
  // Leaves once what was posted has arrived, but with no Goodbye, so the client comes back.
  void hang_up(Time now);

  // Starts a round of packets, to be taken with next_packet() until there are none. While syncing,
  // the round keeps to `sync_share_bytes` as well as to the congestion limit.
  void begin_round(Time now, const Interest& interest, double sync_share_bytes);
  // A round of nothing but a heartbeat, for a client that would only build up a backlog.
  void begin_idle_round(Time now);
  std::optional<Bytes> next_packet(Time now, PacketWriter& writer);

  bool is_syncing() const { return view_ && !told_synced_; }
  bool is_leaving() const { return leave_by_.has_value(); }
  std::optional<Cause> leaving_cause() const { return leaving_cause_; }
  // The Goodbye has been acknowledged, or its time has run out.
  bool has_left(Time now);
  // The client acknowledges messages more slowly than they are posted, and too many are waiting.
  bool is_overflowing();

  ReliableEndpoint& endpoint() { return endpoint_; }
  const ReplicatedView* view() const { return view_.get(); }
  std::uint32_t stale_units() const { return replicator_ ? replicator_->stale_units() : 0; }

 private:
  void follow_view(Time now);
  void stop_showing();
  bool has_fragments(Time now);

  ReliableEndpoint endpoint_;
  std::shared_ptr<ReplicatedView> view_;
  std::uint64_t start_posted_bytes_ = 0;  // units start once MatchStart has arrived
  std::optional<Replicator> replicator_;
  Time next_units_round_;
  bool told_synced_ = false;
  std::array<std::vector<std::int32_t>, kMaxPlayers> told_fields_;
  std::array<PlayerStatus, kMaxPlayers> told_status_;
  std::vector<EncodedMessage> held_;
  Time hold_until_;
  std::optional<Time> leave_by_;
  std::optional<Cause> leaving_cause_;

  bool has_packet_ = false, is_idle_ = false;
  double stream_quota_bytes_ = 0;
  Packet packet_;
};

}  // namespace tickmarch::net
