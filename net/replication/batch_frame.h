// The frame round a batch's records: their size, what they hold, and their count. A packet's
// `units` is a series of these, and a reader skips each whose contents it does not know.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/replication/bits.h"

namespace tickmarch::net {

// Flags that say what every record of a batch holds.
using Contents = std::uint8_t;
inline constexpr Contents kIdentity = 1;
inline constexpr Contents kMotion = 2;
inline constexpr Contents kFields = 4;
inline constexpr Contents kHeights = 8;
inline constexpr Contents kAges = 16;  // keyframes may be older than the packet's tick
inline constexpr Contents kFullState = kIdentity | kMotion | kFields;
// Each of these stands alone.
inline constexpr Contents kStatus = 32, kEffects = 64;

// Gathers the records of one batch. Write each to bits(), and then call keep().
class BatchBuffer {
 public:
  // The most that one record may take.
  static constexpr std::size_t kMaxRecordBytes = BitWriter::kCapacityBytes - kMaxDatagramBytes;

  explicit BatchBuffer(Contents contents) : contents_(contents) {}

  Contents contents() const { return contents_; }
  BitWriter& bits() { return bits_; }
  // False if the batch would then exceed `max_bytes`, or a datagram; only finish() may follow.
  bool keep(std::size_t max_bytes);
  std::size_t size() const;
  // Appends the batch, unless it is empty.
  void finish(std::vector<std::uint8_t>& out) const;

 private:
  Contents contents_;
  BitWriter bits_;
  std::size_t kept_bits_ = 0;  // of the records that fitted
  std::uint16_t count_ = 0;
};

struct BatchFrame {
  Contents contents = 0;
  std::uint16_t count = 0;
  Bytes records;
};

// Takes the first batch off `batches`. Nothing if it is cut short.
std::optional<BatchFrame> take_batch(Bytes& batches);

}  // namespace tickmarch::net
