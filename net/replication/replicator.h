// Keeps one client up to date with a view, by eventual consistency as in the Tribes networking
// model. It forwards the view's shared batches while the budget allows. A unit whose update was
// lost or skipped becomes stale, and its current full state is sent when there is room: first the
// urgent units, and then the others in round robin.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "tickmarch/net/replication/replicated_view.h"

namespace tickmarch::net {

// A set of unit slots, as a bitset that grows.
class SlotSet {
 public:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  void insert(std::uint32_t slot) {
    if (slot / 64 >= words_.size()) words_.resize(slot / 64 + 1);
    size_ += (words_[slot / 64] & bit(slot)) == 0 ? 1 : 0;
    words_[slot / 64] |= bit(slot);
  }
  void erase(std::uint32_t slot) {
    if (slot / 64 >= words_.size()) return;
    size_ -= (words_[slot / 64] & bit(slot)) != 0 ? 1 : 0;
    words_[slot / 64] &= ~bit(slot);
  }

  // The first member from `slot` on, or kNone.
  std::uint32_t next(std::uint32_t slot) const {
    for (; slot / 64 < words_.size(); slot = (slot / 64 + 1) * 64) {
      if (const std::uint64_t rest = words_[slot / 64] >> slot % 64; rest != 0) {
        return slot + std::countr_zero(rest);
      }
    }
    return kNone;
  }

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  static std::uint64_t bit(std::uint32_t slot) { return std::uint64_t{1} << slot % 64; }

  std::vector<std::uint64_t> words_;
  std::uint32_t size_ = 0;
};

// Which units are urgent: the player's own, and those in the camera.
struct Interest {
  PlayerId player = 0;
  Area camera;
};

class Replicator {
 public:
  // Every unit starts stale. The view must outlive the replicator.
  explicit Replicator(const ReplicatedView& view);

  // Starts a round of packets that may take about `quota_bytes`. Returns the bytes it expects to
  // use.
  double begin_round(double quota_bytes, const Interest& interest);
  bool has_more() const;
  // The batches for the packet with this number; valid until the next call.
  Bytes fill(std::uint64_t packet_number, std::size_t room);
  // Reports what became of a packet. If it was lost, its units become stale.
  void settle(std::uint64_t packet_number, bool delivered);

  // Every unit that existed at the start has reached the client.
  bool is_synced() const { return unconfirmed_.empty(); }
  // The client has acknowledged all of the latest frame.
  bool is_current() const;
  std::uint32_t stale_units() const { return stale_.size(); }

 private:
  struct Entry {
    std::uint32_t slot : 24;
    Contents contents : 8;
  };
  // What a packet in flight carries.
  struct SentUnits {
    std::uint64_t packet_number = 0;
    Tick tick = 0;
    std::vector<Entry> entries;
  };
  // A round-robin pass over the stale units. It resumes where it stopped, so that none starves.
  struct Sweep {
    std::uint32_t cursor = 0;
    std::uint32_t slots_left = 0;  // in this round
    double reserved_bytes = 0;     // of the quota, left for the next sweep
  };

  void take_frame(bool can_share);
  bool has_more(const Sweep& sweep) const;
  bool is_urgent(std::uint32_t slot) const;
  // Returns false when the packet is full.
  bool run(Sweep& sweep, bool only_urgent, std::size_t room, SentUnits& sent);

  const ReplicatedView& view_;
  std::uint64_t frames_seen_;
  Tick tick_seen_;
  SlotSet stale_, unconfirmed_;

  Interest interest_;
  double quota_bytes_ = 0;
  std::span<const ReplicatedView::Batch> shared_;  // still to send in this round
  Sweep urgent_, general_;

  std::vector<SentUnits> sent_;  // those in flight, then spares that keep their memory
  std::size_t in_flight_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tickmarch::net
