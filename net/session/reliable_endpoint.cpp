#include "tickmarch/net/session/reliable_endpoint.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickmarch::net {
namespace {

using std::chrono::milliseconds;

// An ack may wait for the peer's next heartbeat.
constexpr Duration kAckSlack = milliseconds(150);
constexpr Duration kLongestAckLag = milliseconds(500);
constexpr Duration kLeastReordering = milliseconds(10);
constexpr Duration kLongestRoundTrip = milliseconds(3000);
constexpr double kLossSmoothing = 1.0 / 64;

}  // namespace

ReliableEndpoint::ReliableEndpoint(CongestionControl congestion)
    : congestion_(congestion), sent_(kMaxInFlight) {}

bool ReliableEndpoint::receive(Time now, const Packet& packet) {
  note_arrival(now, packet.sequence);
  take_acks(now, packet);
  owes_ack_of_fragments_ = owes_ack_of_fragments_ || !packet.fragments.empty();
  return std::ranges::all_of(packet.fragments,
                             [&](const Fragment& fragment) { return incoming_.add(fragment); });
}

void ReliableEndpoint::note_arrival(Time now, std::uint16_t sequence) {
  const int ahead = static_cast<std::int16_t>(sequence - newest_received_);
  last_received_ = newest_received_ + ahead;
  ++unacknowledged_packets_;
  if (ahead > 0) {
    received_bits_ = (ahead < 32 ? received_bits_ << ahead : 0) | 1;
    newest_received_ = last_received_;
    newest_arrival_ = now;
  } else if (ahead > -32) {
    received_bits_ |= 1U << -ahead;
  }
}

void ReliableEndpoint::take_acks(Time now, const Packet& packet) {
  const std::uint64_t newest_age = static_cast<std::uint16_t>(next_number_ - 1 - packet.ack);
  for (std::uint32_t bits = packet.ack_bits; bits != 0; bits &= bits - 1) {
    const std::uint64_t age = newest_age + std::countr_zero(bits);
    if (age >= std::min(next_number_, kMaxInFlight)) break;
    const std::uint64_t number = next_number_ - 1 - age;
    SentPacket& record = sent(number);
    if (std::exchange(record.acknowledged, true)) continue;
    // Sample even a packet that was declared lost, or a slow link could never be measured.
    if (age == newest_age) sample_round_trip(now - record.time - milliseconds(packet.ack_delay_ms));
    newest_delivered_ = std::max(newest_delivered_.value_or(record.time), record.time);
    for (const std::uint32_t index : std::span(record.fragments).first(record.fragment_count)) {
      outgoing_.acknowledge(index);
    }
    settle(number, true);
  }
}

// The smoothed round trip and its variation, with the gains of RFC 6298.
void ReliableEndpoint::sample_round_trip(Duration round_trip) {
  round_trip = std::clamp(round_trip, Duration{}, kLongestRoundTrip);
  if (!std::exchange(measured_, true)) {
    round_trip_ = least_round_trip_ = round_trip;
    variation_ = round_trip / 4;
  }
  variation_ += (std::chrono::abs(round_trip - round_trip_) - variation_) / 4;
  round_trip_ += (round_trip - round_trip_) / 8;
  // The minimum creeps up, so that a longer route is not mistaken for a queue for ever.
  least_round_trip_ =
      std::min(round_trip, least_round_trip_ + (round_trip - least_round_trip_) / 1024);
  stats_.round_trip_ms = seconds(round_trip_) * 1000;
}

void ReliableEndpoint::settle(std::uint64_t number, bool delivered) {
  if (std::exchange(sent(number).settled, true)) return;
  deliveries_.push_back({number, delivered});
  congestion_.record(delivered);
  stats_.loss += ((delivered ? 0 : 1) - stats_.loss) * kLossSmoothing;
}

Duration ReliableEndpoint::loss_timeout() const { return round_trip_ + 4 * variation_ + kAckSlack; }

bool ReliableEndpoint::is_stalled(Time now) const {
  return next_number_ > 0 &&
         now - newest_delivered_.value_or(first_sent_) > least_round_trip_ + kLongestAckLag;
}

// A packet is lost once it is overdue, or once one that was sent sufficiently later is
// acknowledged.
void ReliableEndpoint::update(Time now) {
  Time lost_before = now - loss_timeout();
  if (newest_delivered_) {
    const Duration reordering = kLeastReordering + round_trip_ / 8 + 2 * variation_;
    lost_before = std::max(lost_before, *newest_delivered_ - reordering);
  }
  for (; first_unsettled_ < next_number_; ++first_unsettled_) {
    const SentPacket& record = sent(first_unsettled_);
    if (!record.settled && record.time >= lost_before) break;
    settle(first_unsettled_, false);
  }
  congestion_.adapt(now, round_trip_,
                    measured_ ? round_trip_ - 2 * variation_ - least_round_trip_ : Duration{});
}

std::size_t ReliableEndpoint::begin_packet(Time now, bool with_fragments, Packet& packet) {
  if (next_number_ - first_unsettled_ == kMaxInFlight) settle(first_unsettled_++, false);
  packet.sequence = static_cast<std::uint16_t>(next_number_);
  packet.ack = static_cast<std::uint16_t>(newest_received_);
  packet.ack_bits = received_bits_;
  packet.ack_delay_ms = static_cast<std::uint8_t>(
      std::clamp<std::int64_t>((now - newest_arrival_) / milliseconds(1), 0, 255));
  packet.tick.reset();
  packet.units = {};
  packet.more = false;
  packet.fragments.clear();
  if (!with_fragments) return 0;
  return outgoing_.fill(now, loss_timeout(), kPacketRoomBytes, packet.fragments);
}

void ReliableEndpoint::end_packet(Time now, const Packet& packet, std::size_t payload_bytes) {
  if (next_number_ == 0) first_sent_ = now;
  SentPacket& record = sent(next_number_++);
  record = {now, false, false};
  for (const Fragment& fragment : packet.fragments) {
    record.fragments[record.fragment_count++] = fragment.index;
  }
  congestion_.spend(payload_bytes);
  stats_.bytes_sent += payload_bytes;
  last_sent_ = now;
  unacknowledged_packets_ = 0;
  owes_ack_of_fragments_ = false;
}

}  // namespace tickmarch::net
