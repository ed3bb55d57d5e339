// Plane geometry on vectors of integers, one unit a lane. Like every -inl.h file here it is
// included once for each instruction set, which is what the unusual guard is for.
#if defined(TICKMARCH_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_LANES_INL_H
#undef TICKMARCH_LANES_INL_H
#else
#define TICKMARCH_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "tickmarch/sim/move/kernels/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::int32_t, kBlockSlots>;
using Ints = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr auto kLanes = static_cast<std::uint32_t>(hn::MaxLanes(Tag()));

HWY_INLINE Ints all(std::int32_t value) { return hn::Set(Tag(), value); }
HWY_INLINE Ints load(const Slots::Field& field, std::size_t index) {
  return hn::LoadU(Tag(), field.data() + index);
}
HWY_INLINE void store(Ints values, Slots::Field& field, std::size_t index) {
  hn::StoreU(values, Tag(), field.data() + index);
}
HWY_INLINE Ints gather(const Slots::Field& field, Ints indices) {
  return hn::GatherIndex(Tag(), field.data(), indices);
}
HWY_INLINE Ints counting_from(std::uint32_t first) {
  return hn::Iota(Tag(), static_cast<std::int32_t>(first));
}

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE Mask has(Ints bits, std::int32_t bit) { return hn::TestBit(bits, all(bit)); }
HWY_INLINE Mask but_not(Mask mask, Mask excluded) { return hn::AndNot(excluded, mask); }
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Ints only(Mask mask, Ints values) { return hn::IfThenElseZero(mask, values); }
HWY_INLINE Ints positive(Ints values) { return hn::Max(values, all(0)); }
HWY_INLINE Ints clamp(Ints values, std::int32_t low, std::int32_t high) {
  return hn::Min(hn::Max(values, all(low)), all(high));
}
// Rounds to nearest: rounding down would make every crowd drift up and to the left.
template <int kBits>
HWY_INLINE Ints shift_down(Ints values) {
  return hn::ShiftRight<kBits>(values + all(1 << (kBits - 1)));
}
HWY_INLINE Ints low_half(Ints packed) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(packed)); }
HWY_INLINE Ints high_half(Ints packed) { return hn::ShiftRight<16>(packed); }

struct Vectors {
  Ints x, y;
};

HWY_INLINE Vectors sum(Vectors a, Vectors b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Vectors choose(Mask mask, Vectors yes, Vectors no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}
HWY_INLINE Vectors right_of(Vectors v) { return {hn::Neg(v.y), v.x}; }
HWY_INLINE Ints dot(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y; }
HWY_INLINE Vectors unpack(Ints packed) { return {low_half(packed), high_half(packed)}; }
HWY_INLINE Ints pack(Vectors v) {
  return hn::Or(hn::ShiftLeft<16>(v.y), hn::And(v.x, all(0xFFFF)));
}

// The part of `v` along a direction.
HWY_INLINE Ints along(Vectors v, Vectors direction) {
  return shift_down<kDirectionShift>(dot(v, direction));
}
HWY_INLINE Vectors times(Vectors direction, Ints length) {
  return {shift_down<kDirectionShift>(direction.x * length),
          shift_down<kDirectionShift>(direction.y * length)};
}

// Within 3%.
HWY_INLINE Ints rough_length(Vectors v) {
  const Ints larger = hn::Max(hn::Abs(v.x), hn::Abs(v.y));
  const Ints smaller = hn::Min(hn::Abs(v.x), hn::Abs(v.y));
  return hn::Max(larger, larger - hn::ShiftRight<3>(larger) + hn::ShiftRight<1>(smaller));
}

// Vectors have no integer division or root: a table gives a first answer, and one step of Newton's
// method makes it good to a thousandth. Zero stays zero.
HWY_INLINE Vectors direction_of(Vectors v) {
  Ints length = rough_length(v);
  for (Mask large; any(large = length > all(kReciprocals.size() - 1)); length = rough_length(v)) {
    v = choose(large, Vectors{shift_down<3>(v.x), shift_down<3>(v.y)}, v);
  }
  const Ints reciprocal = hn::GatherIndex(Tag(), kReciprocals.data(), length);
  constexpr int kSpare = kReciprocalShift - kDirectionShift;
  const Vectors rough{shift_down<kSpare>(v.x * reciprocal), shift_down<kSpare>(v.y * reciprocal)};
  return times(rough, hn::ShiftRight<1>(all(3 * kDirection) - along(rough, rough)));
}

HWY_INLINE Vectors no_longer_than(Vectors v, Ints limit) {
  const Vectors bounded{clamp(v.x, -32767, 32767), clamp(v.y, -32767, 32767)};
  const Mask too_long = dot(bounded, bounded) > (limit + all(1)) * (limit + all(1));
  return any(too_long) ? choose(too_long, times(direction_of(v), limit), v) : v;
}

// In Contacts::terms, above the share in 256ths: the neighbour's approach does not move this unit.
constexpr std::int32_t kStandsFirm = 1 << 9;

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
