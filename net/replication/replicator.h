// Keeps one client up to date with a view, by eventual consistency as in the Tribes networking
// model. It forwards the view's shared batches while the budget allows. A unit whose update was
// lost or skipped becomes stale, and waits in one of four queues. When its turn comes it is sent as
// it then is: only its keyframe and status, if nothing else is stale.
//
// The queues are served in order of priority, and each leaves a quarter of the budget to those
// below it. So a client that cannot be sent everything has its camera's area fresh, then its own
// units, and the rest in round robin. A frame's effects get some of what the units leave, and are
// never sent again.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/net/replication/replicated_view.h"
#include "tickmarch/net/replication/slot_set.h"

namespace tickmarch::net {

// Which units matter most to a client.
struct Interest {
  PlayerId player = 0;
  Area camera;

  friend bool operator==(const Interest&, const Interest&) = default;
};

class Replicator {
 public:
  // Every unit starts stale. The view must outlive the replicator.
  explicit Replicator(const ReplicatedView& view);

  bool has_new_frame() const { return frames_seen_ != view_.frames(); }
  // Starts a round of packets that may take about `quota_bytes`. Returns the bytes it expects to
  // use.
  double begin_round(double quota_bytes, const Interest& interest);
  bool has_more() const { return !shared_.empty() || has_stale_to_send() || !effects_.empty(); }
  // The batches for the packet with this number; valid until the next call.
  Bytes fill(std::uint64_t packet_number, std::size_t room);
  // Reports what became of a packet. If it was lost, its units become stale.
  void settle(std::uint64_t packet_number, bool delivered);

  // Every unit that existed at the start has reached the client.
  bool is_synced() const { return unconfirmed_.empty(); }
  // The client has acknowledged all of the latest frame.
  bool is_current() const { return stale_units() == 0 && in_flight_ == 0 && !has_new_frame(); }
  std::uint32_t stale_units() const { return stale_from(0); }

 private:
  enum Priority : std::uint8_t { Unsynced, InCamera, Own, Other };
  // Served in round robin, so that no unit in it starves.
  struct Queue {
    SlotSet slots;
    std::uint32_t cursor = 0;
  };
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

  bool has_stale_to_send() const { return serving_ < queues_.size(); }
  void take_frame(bool can_share);
  double take_effects(double spare_bytes);
  void mark_stale(std::uint32_t slot, Contents contents);
  Priority priority_of(std::uint32_t slot) const;
  void review_priorities(const Interest& interest);
  std::uint32_t stale_from(std::size_t priority) const;
  void serve_from(std::size_t priority);
  bool send_stale(std::size_t room, SentUnits& sent);

  const ReplicatedView& view_;
  std::uint64_t frames_seen_;
  Tick tick_seen_;
  std::array<Queue, Other + 1> queues_;      // by priority; a stale unit is in exactly one
  SlotSet needs_full_state_, needs_status_;  // of the stale units
  SlotSet unconfirmed_;

  Interest interest_;
  std::uint32_t review_cursor_ = 0;
  std::uint32_t unreviewed_ = 0;  // slots, since the interest last changed

  // The present round.
  std::span<const ReplicatedView::Batch> shared_;       // still to send
  std::span<const std::vector<std::uint8_t>> effects_;  // likewise
  std::size_t serving_ = queues_.size();
  double quota_bytes_ = 0;
  double reserved_bytes_ = 0;  // of the quota, for the queues below

  std::vector<SentUnits> sent_;  // those in flight, then spares that keep their memory
  std::size_t in_flight_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tickmarch::net
