// Replication, the host's half: the state that a group of clients sees, such as one team, as the
// updates of a ViewEncoder have built it up. Each client's Replicator forwards the last update's
// batches, and reads the state to make up for what its client has missed. Applying an update costs
// in proportion to the changes, and not to the units.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/net/replication/view_update.h"

namespace tickmarch::net {

class ReplicatedView {
 public:
  struct Batch {
    Contents contents = 0;
    Bytes bytes;
    std::span<const std::uint32_t> slots;
  };

  explicit ReplicatedView(MatchInfo info) : info_(std::move(info)) {}

  void apply(std::shared_ptr<const ViewUpdate> update);

  const MatchInfo& info() const { return info_; }
  // What a joiner needs of the ground.
  std::span<const EncodedMessage> terrain_tiles() const { return terrain_tiles_; }
  std::span<const EncodedMessage> height_tiles() const { return height_tiles_; }
  Tick tick() const { return tick_; }
  std::uint64_t frames() const { return frames_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(slots_.size()); }

  // The changes of the last frame. Each fits in a packet.
  std::span<const Batch> batches() const { return batches_; }
  std::size_t batch_bytes() const { return batch_bytes_; }
  std::span<const std::vector<std::uint8_t>> effect_batches() const;

  Identity identity(std::uint32_t slot) const { return slots_[slot].identity; }
  const Keyframe& keyframe(std::uint32_t slot) const { return slots_[slot].keyframe; }
  UnitRecord record(std::uint32_t slot) const;
  Contents height_flag() const { return has_heights_ ? kHeights : 0; }
  // Whether the slot has changed since `tick` in a way that replaces all of a record with
  // `contents`.
  bool is_superseded(std::uint32_t slot, Contents contents, Tick tick) const;

 private:
  struct Slot {
    Identity identity;
    Tick identity_tick = 0, fields_tick = 0, status_tick = 0;
    Keyframe keyframe;
  };

  void apply(const UnitChanges& changes);

  MatchInfo info_;
  std::vector<EncodedMessage> terrain_tiles_, height_tiles_;
  Tick tick_ = 0;
  std::uint64_t frames_ = 0;
  bool has_heights_ = false;
  std::vector<Slot> slots_;
  std::vector<std::int32_t> fields_;  // slot by slot
  std::vector<StatusRow> status_;     // as far as the last slot that has had one

  std::shared_ptr<const ViewUpdate> last_frame_;  // which the batches point into
  std::vector<Batch> batches_;
  std::size_t batch_bytes_ = 0;
};

}  // namespace tickmarch::net
