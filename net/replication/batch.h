// Unit batches: bit-packed records, each delta-coded against the one before it. A batch depends on
// nothing outside itself, so any batch can be lost, and one encoding serves every client.
// docs/protocol.md has the format.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "tickmarch/net/replication/bits.h"
#include "tickmarch/net/replication/keyframes.h"

namespace tickmarch::net {

// Flags that say what every record of a batch holds.
using Contents = std::uint8_t;
inline constexpr Contents kIdentity = 1;
inline constexpr Contents kMotion = 2;
inline constexpr Contents kFields = 4;
inline constexpr Contents kHeights = 8;
inline constexpr Contents kAges = 16;  // keyframes may be older than the packet's tick
inline constexpr Contents kFullState = kIdentity | kMotion | kFields;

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
};

// The previous record's values and the adaptive codes. The reader keeps its copy in step.
struct BatchState {
  std::uint32_t next_slot = 0;
  Identity identity;
  Point position, velocity;  // quantised
  std::array<std::int32_t, kMaxFields> fields{};
  GolombContext gaps{3}, positions{8}, velocities{5}, heights, climb_rates, ages;
  std::array<GolombContext, kMaxFields> field_contexts{};
};

class BatchWriter {
 public:
  // Appends to `out`, and keeps it within `max_size`.
  BatchWriter(std::vector<std::uint8_t>& out, std::size_t max_size, Contents contents, Tick tick);

  // Slots must rise. After a record that does not fit, only finish() may be called.
  // It does not fit unless it leaves `spare_bytes` free.
  bool add(const UnitRecord& record, std::size_t spare_bytes = 0);
  std::size_t size() const { return count_ == 0 ? 0 : bits_.size() - start_; }
  // An empty batch leaves nothing behind.
  void finish();

 private:
  void write_motion(const Keyframe& keyframe);
  void write_delta(std::int32_t value, std::int32_t& previous, GolombContext& context);

  std::vector<std::uint8_t>& out_;
  std::size_t start_, max_size_;
  Contents contents_;
  Tick tick_;
  BitWriter bits_;
  std::uint16_t count_ = 0;
  BatchState state_;
};

// Walks the records of every batch in a packet, skipping batches of unknown contents.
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
  std::int32_t read_delta(std::int32_t& previous, GolombContext& context);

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
