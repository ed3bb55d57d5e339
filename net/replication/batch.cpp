#include "tickmarch/net/replication/batch.h"

#include <algorithm>

#include "tickmarch/net/common/bytes.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kHeadBytes = 5;  // the size of the bits, the contents, the count
constexpr Contents kKnownContents = kFullState | kHeights | kAges;

// A number takes at most 65 bits. A record has a slot, an identity, seven of motion and the fields.
constexpr std::size_t kMaxRecordBytes = (9 + kMaxFields) * 65 / 8 + 1;
static_assert(kMaxDatagramBytes + kMaxRecordBytes <= BitWriter::kCapacityBytes);

constexpr std::size_t batch_size(std::size_t bits) { return kHeadBytes + (bits + 7) / 8; }

}  // namespace

bool BatchWriter::add(const UnitRecord& record, std::size_t max_bytes) {
  bits_.number(record.slot - state_.next_slot, state_.gaps);
  state_.next_slot = record.slot + 1;

  bool present = true;
  if ((contents_ & kIdentity) != 0) {
    const Identity identity = record.identity;
    bits_.bits(identity != state_.identity ? 1 : 0, 1);
    if (identity != state_.identity) {
      bits_.bits(identity.player, 8);
      bits_.bits(identity.type, 8);
      bits_.bits(identity.generation, kGenerationBits);
    }
    state_.identity = identity;
    present = identity.present();
  }
  if (present && (contents_ & kMotion) != 0) write_motion(record.keyframe);
  if (present && (contents_ & kFields) != 0) {
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      write_delta(record.fields[i], state_.fields[i], state_.field_contexts[i]);
    }
  }

  if (batch_size(bits_.size_in_bits()) > std::min(max_bytes, kMaxDatagramBytes)) return false;
  kept_bits_ = bits_.size_in_bits();
  ++count_;
  return true;
}

void BatchWriter::write_motion(const Keyframe& keyframe) {
  const bool heights = (contents_ & kHeights) != 0;
  const auto& [tick, position, velocity] = keyframe;
  write_delta(position.x >> kPositionShift, state_.position.x, state_.positions);
  write_delta(position.y >> kPositionShift, state_.position.y, state_.positions);
  if (heights)
    write_delta(position.height >> kPositionShift, state_.position.height, state_.heights);

  const bool moving = velocity != Point{};
  bits_.bits(moving ? 1 : 0, 1);
  if (!moving) return;
  write_delta(velocity.x >> kVelocityShift, state_.velocity.x, state_.velocities);
  write_delta(velocity.y >> kVelocityShift, state_.velocity.y, state_.velocities);
  if (heights)
    write_delta(velocity.height >> kVelocityShift, state_.velocity.height, state_.climb_rates);
  if ((contents_ & kAges) != 0) bits_.number(tick_ - tick, state_.ages);
}

void BatchWriter::write_delta(std::int32_t value, std::int32_t& previous, GolombContext& context) {
  bits_.number(zigzag(static_cast<std::uint32_t>(value) - previous), context);
  previous = value;
}

std::size_t BatchWriter::size() const { return count_ == 0 ? 0 : batch_size(kept_bits_); }

void BatchWriter::finish(std::vector<std::uint8_t>& out) const {
  if (count_ == 0) return;
  out.resize(out.size() + kHeadBytes);
  ByteWriter(std::span(out).last(kHeadBytes))
      .number(size() - kHeadBytes, 2)
      .number(contents_)
      .number(count_);
  bits_.append_to(out, kept_bits_);
}

BatchReader::BatchReader(Bytes batches, Tick tick, std::size_t field_count)
    : rest_(batches), tick_(tick), field_count_(field_count) {}

const UnitRecord* BatchReader::next() {
  while (ok_ && records_left_ == 0) {
    if (rest_.empty()) return nullptr;
    ok_ = open_batch();
  }
  if (!ok_) return nullptr;
  --records_left_;
  const std::uint64_t slot = std::uint64_t{state_.next_slot} + bits_.number(state_.gaps);
  record_.slot = static_cast<std::uint32_t>(slot);
  state_.next_slot = record_.slot + 1;

  bool present = true;
  if ((contents_ & kIdentity) != 0) {
    if (bits_.bits(1) != 0) {
      state_.identity.player = static_cast<PlayerId>(bits_.bits(8));
      state_.identity.type = static_cast<std::uint8_t>(bits_.bits(8));
      state_.identity.generation = static_cast<std::uint16_t>(bits_.bits(kGenerationBits));
    }
    record_.identity = state_.identity;
    present = state_.identity.present();
  }
  if (present && (contents_ & kMotion) != 0) read_motion();
  if (present && (contents_ & kFields) != 0) {
    for (std::size_t i = 0; i < field_count_; ++i) {
      read_delta(state_.fields[i], state_.field_contexts[i]);
    }
  }
  record_.fields = std::span(state_.fields).first(field_count_);

  ok_ = bits_.ok() && slot < kMaxUnits;
  return ok_ ? &record_ : nullptr;
}

bool BatchReader::open_batch() {
  ByteReader in(rest_);
  const auto size = in.number<std::uint16_t>();
  contents_ = in.number<Contents>();
  const auto count = in.number<std::uint16_t>();
  bits_ = BitReader(in.bytes(size));
  rest_ = in.rest();
  records_left_ = (contents_ & ~kKnownContents) == 0 ? count : 0;
  state_ = {};
  return in.ok();
}

void BatchReader::read_motion() {
  const bool heights = (contents_ & kHeights) != 0;
  auto& [tick, position, velocity] = record_.keyframe = {tick_};
  position.x = read_delta(state_.position.x, state_.positions) << kPositionShift;
  position.y = read_delta(state_.position.y, state_.positions) << kPositionShift;
  if (heights)
    position.height = read_delta(state_.position.height, state_.heights) << kPositionShift;

  if (bits_.bits(1) == 0) return;
  velocity.x = read_delta(state_.velocity.x, state_.velocities) << kVelocityShift;
  velocity.y = read_delta(state_.velocity.y, state_.velocities) << kVelocityShift;
  if (heights)
    velocity.height = read_delta(state_.velocity.height, state_.climb_rates) << kVelocityShift;
  if ((contents_ & kAges) != 0) tick -= std::min(tick, bits_.number(state_.ages));
}

std::int32_t BatchReader::read_delta(std::int32_t& previous, GolombContext& context) {
  return previous = static_cast<std::int32_t>(previous + unzigzag(bits_.number(context)));
}

}  // namespace tickmarch::net
