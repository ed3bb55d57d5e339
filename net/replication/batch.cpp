#include "tickmarch/net/replication/batch.h"

#include <algorithm>

namespace tickmarch::net {
namespace {

constexpr Contents kKnownContents = kFullState | kHeights | kAges;

// A number takes at most 65 bits. A record has a slot, an identity, seven of motion and the fields.
static_assert((9 + kMaxFields) * 65 / 8 < BatchBuffer::kMaxRecordBytes);

}  // namespace

bool BatchWriter::add(const UnitRecord& record, std::size_t max_bytes) {
  BitWriter& bits = batch_.bits();
  const Contents contents = batch_.contents();
  bits.number(record.slot - state_.next_slot, state_.gaps);
  state_.next_slot = record.slot + 1;

  bool present = true;
  if ((contents & kIdentity) != 0) {
    const Identity identity = record.identity;
    bits.bits(identity != state_.identity ? 1 : 0, 1);
    if (identity != state_.identity) {
      bits.bits(identity.player, 8);
      bits.bits(identity.type, 8);
      bits.bits(identity.generation, kGenerationBits);
    }
    state_.identity = identity;
    present = identity.present();
  }
  if (present && (contents & kMotion) != 0) write_motion(record.keyframe);
  if (present && (contents & kFields) != 0) {
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      write_delta(bits, record.fields[i], state_.fields[i], state_.field_contexts[i]);
    }
  }
  if (contents == kStatus) state_.status.write(bits, record.status);
  return batch_.keep(max_bytes);
}

void BatchWriter::write_motion(const Keyframe& keyframe) {
  BitWriter& bits = batch_.bits();
  const Contents contents = batch_.contents();
  const bool heights = (contents & kHeights) != 0;
  const auto& [tick, position, velocity] = keyframe;
  write_delta(bits, position.x >> kPositionShift, state_.position.x, state_.positions);
  write_delta(bits, position.y >> kPositionShift, state_.position.y, state_.positions);
  if (heights)
    write_delta(bits, position.height >> kPositionShift, state_.position.height, state_.heights);

  const bool moving = velocity != Point{};
  bits.bits(moving ? 1 : 0, 1);
  if (!moving) return;
  write_delta(bits, velocity.x >> kVelocityShift, state_.velocity.x, state_.velocities);
  write_delta(bits, velocity.y >> kVelocityShift, state_.velocity.y, state_.velocities);
  if (heights)
    write_delta(bits, velocity.height >> kVelocityShift, state_.velocity.height,
                state_.climb_rates);
  if ((contents & kAges) != 0) bits.number(tick_ - tick, state_.ages);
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
      read_delta(bits_, state_.fields[i], state_.field_contexts[i]);
    }
  }
  record_.fields = std::span(state_.fields).first(field_count_);
  if (contents_ == kStatus) {
    std::ranges::copy(state_.status.read(bits_).first<kStatusColumns>(), record_.status.begin());
  }

  ok_ = bits_.ok() && slot < kMaxUnits;
  return ok_ ? &record_ : nullptr;
}

bool BatchReader::open_batch() {
  const std::optional<BatchFrame> frame = take_batch(rest_);
  if (!frame) return false;
  contents_ = frame->contents;
  bits_ = BitReader(frame->records);
  records_left_ = contents_ == kStatus || (contents_ & ~kKnownContents) == 0 ? frame->count : 0;
  state_ = {};
  return true;
}

void BatchReader::read_motion() {
  const bool heights = (contents_ & kHeights) != 0;
  auto& [tick, position, velocity] = record_.keyframe = {tick_};
  position.x = read_delta(bits_, state_.position.x, state_.positions) << kPositionShift;
  position.y = read_delta(bits_, state_.position.y, state_.positions) << kPositionShift;
  if (heights)
    position.height = read_delta(bits_, state_.position.height, state_.heights) << kPositionShift;

  if (bits_.bits(1) == 0) return;
  velocity.x = read_delta(bits_, state_.velocity.x, state_.velocities) << kVelocityShift;
  velocity.y = read_delta(bits_, state_.velocity.y, state_.velocities) << kVelocityShift;
  if (heights)
    velocity.height = read_delta(bits_, state_.velocity.height, state_.climb_rates)
                      << kVelocityShift;
  if ((contents_ & kAges) != 0) tick -= std::min(tick, bits_.number(state_.ages));
}

}  // namespace tickmarch::net
