// Plane geometry on SIMD vectors of integers, with one agent in each element. Like every -inl.h
// file here it is included once for each instruction set, which is what the unusual guard is for.
#if defined(TICKMARCH_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_SIMD_INL_H
#undef TICKMARCH_SIMD_INL_H
#else
#define TICKMARCH_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "tickmarch/sim/move/kernels/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::int32_t, kBlockAgents>;
using Ints = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr auto kSimdWidth = static_cast<std::uint32_t>(hn::MaxLanes(Tag()));

HWY_INLINE Ints all(std::int32_t value) { return hn::Set(Tag(), value); }
HWY_INLINE Ints load(const Agents::Field& field, std::size_t index) {
  return hn::LoadU(Tag(), field.data() + index);
}
HWY_INLINE void store(Ints values, Agents::Field& field, std::size_t index) {
  hn::StoreU(values, Tag(), field.data() + index);
}
// x86's gather instructions are slower than plain loads, on AMD's CPUs and on Intel's patched ones.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
HWY_INLINE hn::Vec256<std::int32_t> gather_eight(const std::int32_t* words,
                                                 const std::int32_t* indices) {
  const auto at = [&](int element) { return _mm256_set1_epi32(words[indices[element]]); };
  const __m256i low = _mm256_blend_epi32(_mm256_blend_epi32(at(0), at(1), 0x02),
                                         _mm256_blend_epi32(at(2), at(3), 0x08), 0x0C);
  const __m256i high = _mm256_blend_epi32(_mm256_blend_epi32(at(4), at(5), 0x20),
                                          _mm256_blend_epi32(at(6), at(7), 0x80), 0xC0);
  return {_mm256_blend_epi32(low, high, 0xF0)};
}
#endif
HWY_INLINE Ints gather(const Agents::Field& field, const std::int32_t* indices) {
#if HWY_ARCH_X86 && HWY_TARGET < HWY_AVX2
  return hn::Combine(Tag(), gather_eight(field.data(), indices + 8),
                     gather_eight(field.data(), indices));
#elif HWY_TARGET == HWY_AVX2
  return gather_eight(field.data(), indices);
#else
  return hn::GatherIndex(Tag(), field.data(), hn::LoadU(Tag(), indices));
#endif
}

// Four words in a row, from kStride times each index.
#if HWY_TARGET == HWY_SCALAR
template <std::size_t kStride>
HWY_INLINE std::array<Ints, 4> gather_four(const std::int32_t* words, const std::int32_t* indices) {
  const std::int32_t* first = words + kStride * indices[0];
  return {all(first[0]), all(first[1]), all(first[2]), all(first[3])};
}
#else
// Each block of four elements gets the words of the first index in that block.
template <std::size_t kStride, class D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const std::int32_t* words, const std::int32_t* indices) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(tag, words + kStride * indices[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_blocks<kStride>(half, words, indices + hn::MaxLanes(half)),
                       load_blocks<kStride>(half, words, indices));
  }
}
// Plain loads and a transposition are several times as fast as four gather instructions.
template <std::size_t kStride>
HWY_INLINE std::array<Ints, 4> gather_four(const std::int32_t* words, const std::int32_t* indices) {
  const Ints a = load_blocks<kStride>(Tag(), words, indices);
  const Ints b = load_blocks<kStride>(Tag(), words, indices + 1);
  const Ints c = load_blocks<kStride>(Tag(), words, indices + 2);
  const Ints d = load_blocks<kStride>(Tag(), words, indices + 3);
  const Ints ac_low = hn::InterleaveLower(Tag(), a, c), ac_high = hn::InterleaveUpper(Tag(), a, c);
  const Ints bd_low = hn::InterleaveLower(Tag(), b, d), bd_high = hn::InterleaveUpper(Tag(), b, d);
  return {hn::InterleaveLower(Tag(), ac_low, bd_low), hn::InterleaveUpper(Tag(), ac_low, bd_low),
          hn::InterleaveLower(Tag(), ac_high, bd_high),
          hn::InterleaveUpper(Tag(), ac_high, bd_high)};
}
#endif
// Highway's Iota stores its elements one by one, and loading them as a vector then stalls.
HWY_INLINE Ints counting_from(std::uint32_t first) {
  static constexpr std::array<std::int32_t, kBlockAgents> kCounting = {
      0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return hn::LoadU(Tag(), kCounting.data()) + all(static_cast<std::int32_t>(first));
}

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return static_cast<std::uint32_t>(bytes[0] | (kSimdWidth > 8 ? bytes[1] << 8 : 0));
}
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

// For each set of eight elements, its members in order.
constexpr auto kElementsOfSet = [] {
  std::array<std::array<std::int32_t, 8>, 256> table{};
  for (int set = 0; set < 256; ++set) {
    for (int element = 0, count = 0; element < 8; ++element) {
      if ((set >> element & 1) != 0) table[set][count++] = element;
    }
  }
  return table;
}();

// Appends `first` plus each chosen element. Below AVX-512, Highway's Compress is a table lookup
// that g++ 12 makes very slow, by copying the table on every call.
HWY_INLINE std::int32_t* append_chosen(std::uint32_t first, Mask chosen, std::int32_t* out) {
  if constexpr (kSimdWidth > 8) {
    hn::StoreU(hn::Compress(counting_from(first), chosen), Tag(), out);
  } else {
    hn::StoreU(hn::LoadU(Tag(), kElementsOfSet[bits_of(chosen)].data()) + all(first), Tag(), out);
  }
  return out + hn::CountTrue(Tag(), chosen);
}

// Short vectors, packed as in Agents. x86 works on both halves at once, and must round alike.
struct Vectors {
  Ints bits;
};

HWY_INLINE Vectors vectors(Ints x, Ints y) {
  return {hn::Or(hn::ShiftLeft<16>(y), hn::And(x, all(0xFFFF)))};
}
HWY_INLINE Ints x_of(Vectors v) { return low_half(v.bits); }
HWY_INLINE Ints y_of(Vectors v) { return high_half(v.bits); }
HWY_INLINE Vectors choose(Mask mask, Vectors yes, Vectors no) {
  return {choose(mask, yes.bits, no.bits)};
}
HWY_INLINE Vectors right_of(Vectors v) { return vectors(hn::Neg(y_of(v)), v.bits); }

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
HWY_INLINE auto halves(Vectors v) {
  return hn::BitCast(hn::Repartition<std::int16_t, Tag>(), v.bits);
}
HWY_INLINE Vectors sum(Vectors a, Vectors b) {
  return {hn::BitCast(Tag(), hn::SaturatedAdd(halves(a), halves(b)))};
}
HWY_INLINE Vectors wrapped_difference(Vectors a, Vectors b) {
  return {hn::BitCast(Tag(), halves(a) - halves(b))};
}
HWY_INLINE Ints dot(Vectors a, Vectors b) {
  Ints unused = all(0);  // on x86, the first sum holds both products
  return hn::ReorderWidenMulAccumulate(Tag(), halves(a), halves(b), all(0), unused);
}
HWY_INLINE Vectors times(Vectors direction, Ints length) {
  const Ints doubled = length + length;
  return {hn::BitCast(Tag(),
                      hn::MulFixedPoint15(halves(direction), halves(vectors(doubled, doubled))))};
}
#else
HWY_INLINE Vectors sum(Vectors a, Vectors b) {
  return vectors(clamp(x_of(a) + x_of(b), INT16_MIN, INT16_MAX),
                 clamp(y_of(a) + y_of(b), INT16_MIN, INT16_MAX));
}
HWY_INLINE Vectors wrapped_difference(Vectors a, Vectors b) {
  return vectors(x_of(a) - x_of(b), y_of(a) - y_of(b));
}
HWY_INLINE Ints dot(Vectors a, Vectors b) { return x_of(a) * x_of(b) + y_of(a) * y_of(b); }
HWY_INLINE Vectors times(Vectors direction, Ints length) {
  const Ints doubled = low_half(length + length);
  return vectors(shift_down<15>(x_of(direction) * doubled),
                 shift_down<15>(y_of(direction) * doubled));
}
#endif
static_assert(kDirectionShift == 14, "times() takes lengths below kDirection");
constexpr std::int32_t kLongest = kDirection - 1;

// The part of `v` along a direction.
HWY_INLINE Ints along(Vectors v, Vectors direction) {
  return shift_down<kDirectionShift>(dot(v, direction));
}

// The length, to within 3%.
HWY_INLINE Ints rough_length(Ints x, Ints y) {
  const Ints larger = hn::Max(hn::Abs(x), hn::Abs(y)), smaller = hn::Min(hn::Abs(x), hn::Abs(y));
  return hn::Max(larger, larger - hn::ShiftRight<3>(larger) + hn::ShiftRight<1>(smaller));
}

// Vectors have no integer division or root: a table gives a first answer, and one step of Newton's
// method makes it good to a thousandth. Zero stays zero.
HWY_INLINE Vectors direction_of(Ints x, Ints y) {
  Ints length = rough_length(x, y);
  for (Mask large; any(large = length > all(kReciprocals.size() - 1));
       length = rough_length(x, y)) {
    x = choose(large, shift_down<3>(x), x);
    y = choose(large, shift_down<3>(y), y);
  }
  const Ints reciprocal = hn::GatherIndex(Tag(), kReciprocals.data(), length);
  constexpr int kSpare = kReciprocalShift - kDirectionShift;
  const Vectors rough =
      vectors(shift_down<kSpare>(x * reciprocal), shift_down<kSpare>(y * reciprocal));
  return sum(rough, times(rough, hn::ShiftRight<1>(all(kDirection) - along(rough, rough))));
}

HWY_INLINE Vectors no_longer_than(Vectors v, Ints limit) {
  // Odd halves are never -32768, whose squares would overflow.
  const Vectors odd{hn::Or(v.bits, all(0x10001))};
  const Mask too_long = dot(odd, odd) > (limit + all(2)) * (limit + all(2));
  return any(too_long) ? choose(too_long, times(direction_of(x_of(v), y_of(v)), limit), v) : v;
}

// In Contacts::constraint, above the share in 256ths: the neighbour's approach does not move this
// unit.
constexpr std::int32_t kStandsFirm = 1 << 9;

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
