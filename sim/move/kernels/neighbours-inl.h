// Finds the pairs of units that could touch in this tick.
#if defined(TICKMARCH_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_NEIGHBOURS_INL_H
#undef TICKMARCH_NEIGHBOURS_INL_H
#else
#define TICKMARCH_NEIGHBOURS_INL_H
#endif

#include <algorithm>

#include "tickmarch/sim/move/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

// Plain pointers: a vector store may alias anything, so each would reload the Slots' own.
struct Candidates {
  const std::int32_t *x, *y, *height, *extent;
  const std::uint32_t* first_slots;
};

// Appends to `out` those of the slots from `first` to `last` that `slot` reaches.
template <bool kFloors>
HWY_INLINE std::int32_t* scan(const Candidates& in, std::uint32_t slot, std::uint32_t first,
                              std::uint32_t last, std::int32_t* out, std::int32_t* full) {
  const Ints x = all(in.x[slot]), y = all(in.y[slot]), extent = all(in.extent[slot]);
  std::uint32_t at = first;
  do {
    const Vectors apart = vectors(hn::Min(hn::Abs(hn::LoadU(Tag(), in.x + at) - x), all(32767)),
                                  hn::Min(hn::Abs(hn::LoadU(Tag(), in.y + at) - y), all(32767)));
    const Vectors reach{hn::LoadU(Tag(), in.extent + at) + extent};
    const Ints others = counting_from(0) + all(at);
    Mask near = but_not(hn::And(dot(apart, apart) < dot(reach, reach), others < all(last)),
                        others == all(slot));
    if constexpr (kFloors) {
      const Ints rise = hn::Abs(hn::LoadU(Tag(), in.height + at) - all(in.height[slot]));
      near = hn::And(near, rise < all(kFloorGap));
    }
    out = append_chosen(at, near, out);
    at += kLanes;
  } while (at < last && out < full);
  return std::min(out, full);
}

// `out` needs room for a vector more than the tier's most.
template <bool kFloors>
HWY_INLINE std::int32_t* find_in_tier(const Candidates& in, const Tier& tier, std::uint32_t slot,
                                      std::int32_t* out) {
  const Coord reach = in.extent[slot] + tier.extent - 1;
  const int left = tier.column(in.x[slot] - reach);
  const std::uint32_t columns = tier.column(in.x[slot] + reach) - left + 1;
  const int top = tier.row(in.y[slot] - reach), bottom = tier.row(in.y[slot] + reach);
  const std::uint32_t* starts = in.first_slots + tier.first_bin;
  std::int32_t* full = out + tier.most_neighbours;
  const std::uint32_t longest_run = 16 * tier.most_neighbours;
  for (int row = top; row <= bottom; ++row) {
    const std::uint32_t bin = tier.bin(left, row);
    const std::uint32_t stop = std::min(bin + columns, tier.bin_count);
    out = scan<kFloors>(in, slot, starts[bin], std::min(starts[stop], starts[bin] + longest_run),
                        out, full);
    if (HWY_UNLIKELY(stop < bin + columns)) {
      const std::uint32_t wrapped = starts[bin + columns - stop];
      out =
          scan<kFloors>(in, slot, starts[0], std::min(wrapped, starts[0] + longest_run), out, full);
    }
  }
  return out;
}

template <bool kFloors>
void find_all(const Slots& slots, const Bins& bins, Contacts& contacts, std::uint32_t begin,
              std::uint32_t end) {
  const Candidates in{slots.x.data(), slots.y.data(), slots.height.data(), slots.extent.data(),
                      bins.first_slots()};
  std::size_t room = kBlockSlots;
  for (const Tier& tier : bins.tiers()) room += tier.most_neighbours;
  contacts.first_found.resize(end - begin + 2 * kBlockSlots);
  std::int32_t* first_found = contacts.first_found.data();
  const std::int32_t* traits = slots.traits.data();
  const std::span<const Tier> tiers = bins.tiers();
  std::int32_t* found = contacts.found.data();
  std::size_t count = 0, capacity = contacts.found.size();
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    *first_found++ = static_cast<std::int32_t>(count);
    // Twice: steering reads every list as far as the longest beside it.
    if (HWY_UNLIKELY(capacity < count + 2 * room)) {
      contacts.found.resize(capacity = 2 * (count + room));
      found = contacts.found.data();
    }
    const bool flies = (traits[slot] & trait::kFlies) != 0;
    for (const Tier& tier : tiers) {
      if (tier.flies != flies || tier.unit_count == 0) continue;
      count = find_in_tier<kFloors>(in, tier, slot, found + count) - found;
    }
  }
  std::fill_n(first_found, 2 * kBlockSlots, count);
}

void find_neighbours(const Slots& slots, const Bins& bins, Contacts& contacts, std::uint32_t begin,
                     std::uint32_t end) {
  (slots.has_floors ? find_all<true> : find_all<false>)(slots, bins, contacts, begin, end);
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
