// Unit batches: bit-packed records, each delta-coded against the one before it. A batch depends on
// nothing outside itself, so any batch can be lost, and one encoding serves every client.
// docs/protocol.md has the format.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "tickmarch/net/replication/batch_frame.h"
#include "tickmarch/net/replication/deltas.h"
#include "tickmarch/net/replication/keyframes.h"

namespace tickmarch::net {

// Which unit is in a slot.
struct Identity {
  PlayerId player = 0;  // 0: the slot is empty
  std::uint8_t type = 0;
  std::uint16_t generation = 0;

  bool present() const { return player != 0; }
  friend bool operator==(Identity, Identity) = default;
};

inline constexpr int kGenerationBits = 32 - kSlotBits;

struct UnitRecord {
  std::uint32_t slot = 0;
  Identity identity;
  Keyframe keyframe;
  std::span<const std::int32_t> fields;
  StatusRow status{};
};

// The previous record's values and the adaptive codes. The reader keeps its copy in step.
struct BatchState {
  std::uint32_t next_slot = 0;
  Identity identity;
  Point position, velocity;  // quantised
  std::array<std::int32_t, kMaxFields> fields{};
  GolombContext gaps{3}, positions{8}, velocities{5}, heights, climb_rates, ages;
  std::array<GolombContext, kMaxFields> field_contexts{};
  RowCoder status;
};

class BatchWriter {
 public:
  BatchWriter(Contents contents, Tick tick) : batch_(contents), tick_(tick) {}

  // False if the batch would then exceed `max_bytes`, or a datagram; only finish() may follow.
  // Slots must rise.
  bool add(const UnitRecord& record, std::size_t max_bytes);
  std::size_t size() const { return batch_.size(); }
  // Appends the batch, unless it is empty.
  void finish(std::vector<std::uint8_t>& out) const { batch_.finish(out); }

 private:
  void write_motion(const Keyframe& keyframe);

  BatchBuffer batch_;
  Tick tick_;
  BatchState state_;
};

// Walks the records of every batch in a packet, skipping those that are not of units.
class BatchReader {
 public:
  BatchReader(Bytes batches, Tick tick, std::size_t field_count);

  // Null at the end, and after an error. Valid until the next call.
  const UnitRecord* next();
  Contents contents() const { return contents_; }  // of the last record
  bool ok() const { return ok_; }

 private:
  bool open_batch();
  void read_motion();

  Bytes rest_;
  Tick tick_;
  std::size_t field_count_;
  BitReader bits_{{}};
  Contents contents_ = 0;
  std::uint16_t records_left_ = 0;
  BatchState state_;
  UnitRecord record_;
  bool ok_ = true;
};

}  // namespace tickmarch::net
