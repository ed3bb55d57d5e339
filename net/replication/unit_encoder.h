// Compares one range of a view's slots with the last frame, and encodes the changes into batches
// that all the view's clients share. Motion is sent by dead reckoning (keyframes.h).
//
// Records hold absolute state, not deltas from an acknowledged snapshot, so any of them may be
// lost. Making up for loss is left to each client's Replicator, and deciding what is visible to the
// game.
#pragma once

#include <vector>

#include "tickmarch/net/replication/view_update.h"

namespace tickmarch::net {

class UnitEncoder {
 public:
  static constexpr std::size_t kSlots = 8192;  // the most in a range
  // A new identity, a new keyframe, new fields, and a new status.
  static constexpr std::size_t kKindsOfChange = 4;

  UnitEncoder(std::size_t first_slot, std::size_t field_count, Tolerance tolerance);

  // The frame must have been checked, and `changes` be empty.
  void encode(const Frame& frame, std::span<UnitChanges, kKindsOfChange> changes);
  bool has_heights() const { return has_heights_; }

 private:
  using Columns = std::span<const std::span<const std::int32_t>>;
  // Slots are compared in blocks of 64, and a mask has a bit for each. Most blocks are unchanged.
  struct Masks {
    std::uint64_t present = 0;
    std::uint64_t replaced = 0, moved = 0, altered = 0, new_status = 0;  // in the last frame
  };

  Identity identity(std::size_t index) const;
  void compare_identities(const Frame& frame, std::size_t block);
  std::uint64_t find_changes(Columns columns, std::span<const Tick> ticks, std::size_t block,
                             std::vector<std::int32_t>& last) const;
  std::uint64_t find_new_status(const Frame& frame, std::size_t block);
  void collect(const Frame& frame, std::uint64_t Masks::* mask, UnitChanges& changes) const;
  void write_batches(Tick tick, UnitChanges& changes) const;

  std::size_t first_slot_, field_count_;
  bool has_heights_ = false;
  KeyframeTracker tracker_;
  // The last frame, indexed from `first_slot_`.
  Tick tick_ = 0;
  std::vector<PlayerId> player_;
  std::vector<std::uint8_t> type_;
  std::vector<std::uint16_t> generation_;
  // By block, column and slot. They are not kept if the frames have ticks for them.
  std::vector<std::int32_t> fields_, status_;
  std::vector<Masks> masks_;  // by block
};

}  // namespace tickmarch::net
