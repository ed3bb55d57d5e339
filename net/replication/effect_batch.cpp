#include "tickmarch/net/replication/effect_batch.h"

#include <algorithm>
#include <cstdlib>

#include "tickmarch/net/replication/batch.h"

namespace tickmarch::net {
namespace {

// A record starts with a row of these. Those that change most often come first, which keeps the
// row's mask small.
enum EffectColumn : std::uint8_t {
  kTicks,
  kFirstValue,
  kEnds = kFirstValue + 4,
  kKind,
  kEffectColumns
};
// kEnds has these bits for `from`, and above them the same for `to`.
constexpr int kHasPlace = 1, kHasUnit = 2, kEndBits = 2;
// An end that is further than this from its unit, along any axis, keeps its place.
constexpr std::int32_t kNearUnit = kCellSize / 4;

// A number takes at most 65 bits. A record has a row with its mask, and five for each end.
static_assert((kEffectColumns + 11) * 65 / 8 + 6 < kEffectBatchBytes);

// One end of the last record. The reader keeps its copy in step.
struct EndState {
  std::int32_t slot = 0;
  Point place;  // quantised
  GolombContext slots{3}, generations, places{8}, heights;
};

struct EffectState {
  RowCoder rows;
  EndState from, to;
};

int form_of(const EffectRecord::End& end) {
  return (end.place ? kHasPlace : 0) | (end.unit != kNoUnit ? kHasUnit : 0);
}

void write_end(BitWriter& bits, const EffectRecord::End& end, EndState& last) {
  if (end.unit != kNoUnit) {
    write_delta(bits, static_cast<std::int32_t>(slot_of(end.unit)), last.slot, last.slots);
    bits.number(end.unit >> kSlotBits, last.generations);
  }
  if (!end.place) return;
  write_delta(bits, end.place->x >> kPositionShift, last.place.x, last.places);
  write_delta(bits, end.place->y >> kPositionShift, last.place.y, last.places);
  write_delta(bits, end.place->height >> kPositionShift, last.place.height, last.heights);
}

EffectRecord::End read_end(BitReader& bits, int form, EndState& last) {
  EffectRecord::End end;
  if ((form & kHasUnit) != 0) {
    end.unit = slot_of(static_cast<UnitId>(read_delta(bits, last.slot, last.slots)));
    end.unit |= bits.number(last.generations) << kSlotBits;
  }
  if ((form & kHasPlace) != 0) {
    end.place = Point{read_delta(bits, last.place.x, last.places) << kPositionShift,
                      read_delta(bits, last.place.y, last.places) << kPositionShift,
                      read_delta(bits, last.place.height, last.heights) << kPositionShift};
  }
  return end;
}

void write_effect(BitWriter& bits, const EffectRecord& effect, EffectState& state) {
  std::array<std::int32_t, kEffectColumns> row{};
  row[kTicks] = static_cast<std::int32_t>(effect.ticks);
  std::ranges::copy(effect.values, row.begin() + kFirstValue);
  row[kEnds] = form_of(effect.from) | form_of(effect.to) << kEndBits;
  row[kKind] = effect.kind;
  state.rows.write(bits, row);
  write_end(bits, effect.from, state.from);
  write_end(bits, effect.to, state.to);
}

EffectRecord read_effect(BitReader& bits, EffectState& state) {
  const auto row = state.rows.read(bits);
  EffectRecord effect{
      static_cast<std::uint16_t>(row[kKind]), read_end(bits, row[kEnds], state.from),
      read_end(bits, row[kEnds] >> kEndBits, state.to), static_cast<Tick>(row[kTicks])};
  std::copy_n(row.begin() + kFirstValue, effect.values.size(), effect.values.begin());
  return effect;
}

bool has_unit_at(const Frame& frame, UnitId unit, Point place) {
  const std::uint32_t slot = slot_of(unit);
  if (slot >= frame.player.size() || frame.player[slot] == 0) return false;
  const auto is_near = [](std::int64_t a, std::int64_t b) { return std::abs(a - b) <= kNearUnit; };
  return unit >> kSlotBits == (frame.generation.empty() ? 0U : frame.generation[slot]) &&
         is_near(place.x, frame.x[slot]) && is_near(place.y, frame.y[slot]) &&
         is_near(place.height, frame.height.empty() ? 0 : frame.height[slot]);
}

}  // namespace

std::vector<std::vector<std::uint8_t>> encode_effects(std::vector<EffectRecord> effects,
                                                      const Frame& frame) {
  for (EffectRecord& effect : effects) {
    for (EffectRecord::End* end : {&effect.from, &effect.to}) {
      if (end->place && has_unit_at(frame, end->unit, *end->place)) end->place.reset();
    }
  }
  // Neighbours then differ little, and reveals come first when bandwidth is short.
  std::ranges::stable_sort(effects, {}, [](const EffectRecord& effect) {
    return std::pair(effect.kind, slot_of(effect.from.unit));
  });
  std::vector<std::vector<std::uint8_t>> batches;
  for (auto next = effects.begin(); next != effects.end();) {
    BatchBuffer batch(kEffects);
    EffectState state;
    for (; next != effects.end(); ++next) {
      write_effect(batch.bits(), *next, state);
      if (!batch.keep(kEffectBatchBytes)) break;
    }
    batch.finish(batches.emplace_back());
  }
  return batches;
}

bool read_effects(Bytes batches, std::vector<EffectRecord>& effects) {
  while (!batches.empty()) {
    const std::optional<BatchFrame> batch = take_batch(batches);
    if (!batch) return false;
    if (batch->contents != kEffects) continue;
    BitReader bits(batch->records);
    EffectState state;
    for (int left = batch->count; left > 0; --left) {
      effects.push_back(read_effect(bits, state));
      if (!bits.ok()) return false;
    }
  }
  return true;
}

}  // namespace tickmarch::net
