// The session layer: reliability on top of netcode's payloads, the same at both ends. As in
// Gaffer's reliable.io, each packet has a sequence number and acknowledges the last 32 received.
// From the acks come the round-trip time, loss detection by time threshold as in QUIC, and
// congestion control.
//
// Packets are never resent. The reliable stream resends its own fragments, and the caller learns
// from deliveries() what became of anything else in a packet. When to send is also left to the
// caller.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tickmarch/net/session/congestion_control.h"
#include "tickmarch/net/session/reliable_stream.h"

namespace tickmarch::net {

// A packet is sent at least this often.
inline constexpr Duration kHeartbeat = std::chrono::milliseconds(90);

class ReliableEndpoint {
 public:
  static constexpr std::uint64_t kMaxInFlight = 1024;

  struct Delivery {
    std::uint64_t number;
    bool delivered;
  };

  explicit ReliableEndpoint(CongestionControl congestion);

  // `now` is when the packet arrived. False if it breaks the protocol.
  bool receive(Time now, const Packet& packet);
  // Declares overdue packets lost, and adapts the send rate.
  void update(Time now);
  // Whether the peer's acks are well behind, because it or the link has stopped taking packets.
  bool is_stalled(Time now) const;
  // Each sent packet is reported once, in no fixed order. The caller clears the list.
  std::vector<Delivery>& deliveries() { return deliveries_; }

  // Resets `packet` to the next sequence number, the acks and, if asked, the stream's due
  // fragments. Returns the bytes of kPacketRoomBytes that those take.
  std::size_t begin_packet(Time now, bool with_fragments, Packet& packet);
  // Records the packet as sent.
  void end_packet(Time now, const Packet& packet, std::size_t payload_bytes);
  std::uint64_t next_number() const { return next_number_; }

  StreamSender& outgoing() { return outgoing_; }
  StreamReceiver& incoming() { return incoming_; }
  CongestionControl& congestion() { return congestion_; }

  // These two are about the packets received since the last one was sent.
  int unacknowledged_packets() const { return unacknowledged_packets_; }
  bool owes_ack_of_fragments() const { return owes_ack_of_fragments_; }
  // The number of the packet last given to receive(), and the highest so far. Unlike sequences,
  // numbers do not wrap.
  std::int64_t last_received() const { return last_received_; }
  std::int64_t newest_received() const { return newest_received_; }
  Time last_sent() const { return last_sent_; }
  void count_received(std::size_t payload_bytes) { stats_.bytes_received += payload_bytes; }
  const LinkStats& stats() const { return stats_; }

 private:
  struct SentPacket {
    Time time;
    // Settled means reported in deliveries(). An ack may still come after a packet is settled as
    // lost.
    bool settled = true, acknowledged = true;
    std::uint8_t fragment_count = 0;
    std::array<std::uint32_t, kMaxFragmentsInPacket> fragments{};
  };

  SentPacket& sent(std::uint64_t number) { return sent_[number % kMaxInFlight]; }
  void note_arrival(Time now, std::uint16_t sequence);
  void take_acks(Time now, const Packet& packet);
  void sample_round_trip(Duration round_trip);
  void settle(std::uint64_t number, bool delivered);
  Duration loss_timeout() const;

  StreamSender outgoing_;
  StreamReceiver incoming_;
  CongestionControl congestion_;

  std::vector<SentPacket> sent_;
  std::uint64_t next_number_ = 0, first_unsettled_ = 0;
  Time first_sent_, last_sent_;
  std::optional<Time> newest_delivered_;  // when the newest acknowledged packet was sent
  std::vector<Delivery> deliveries_;

  std::int64_t last_received_ = -1, newest_received_ = -1;
  std::uint32_t received_bits_ = 0;
  Time newest_arrival_;
  int unacknowledged_packets_ = 0;
  bool owes_ack_of_fragments_ = false;

  bool measured_ = false;
  Duration round_trip_ = std::chrono::milliseconds(200), variation_{}, least_round_trip_{};
  LinkStats stats_;
};

}  // namespace tickmarch::net
