#include "tickmarch/net/replication/batch_frame.h"

#include <algorithm>

#include "tickmarch/net/common/bytes.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kHeadBytes = 5;  // the size of the bits, the contents, the count

constexpr std::size_t batch_size(std::size_t bits) { return kHeadBytes + (bits + 7) / 8; }

}  // namespace

bool BatchBuffer::keep(std::size_t max_bytes) {
  if (batch_size(bits_.size_in_bits()) > std::min(max_bytes, kMaxDatagramBytes)) return false;
  kept_bits_ = bits_.size_in_bits();
  ++count_;
  return true;
}

std::size_t BatchBuffer::size() const { return count_ == 0 ? 0 : batch_size(kept_bits_); }

void BatchBuffer::finish(std::vector<std::uint8_t>& out) const {
  if (count_ == 0) return;
  out.resize(out.size() + kHeadBytes);
  ByteWriter(std::span(out).last(kHeadBytes))
      .number(size() - kHeadBytes, 2)
      .number(contents_)
      .number(count_);
  bits_.append_to(out, kept_bits_);
}

std::optional<BatchFrame> take_batch(Bytes& batches) {
  ByteReader in(batches);
  const auto size = in.number<std::uint16_t>();
  const BatchFrame frame{in.number<Contents>(), in.number<std::uint16_t>(), in.bytes(size)};
  batches = in.rest();
  if (!in.ok()) return {};
  return frame;
}

}  // namespace tickmarch::net
