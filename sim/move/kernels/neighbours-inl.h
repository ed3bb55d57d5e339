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

// Appends to `out` those of the slots from `first` to `last` that `slot` reaches.
HWY_INLINE std::int32_t* scan(const Slots& slots, std::uint32_t slot, std::uint32_t first,
                              std::uint32_t last, std::int32_t* out, const std::int32_t* full) {
  for (std::uint32_t at = first; at < last && out < full; at += kLanes) {
    const Vectors apart{hn::Min(hn::Abs(load(slots.x, at) - all(slots.x[slot])), all(32767)),
                        hn::Min(hn::Abs(load(slots.y, at) - all(slots.y[slot])), all(32767))};
    const Ints reach = load(slots.extent, at) + all(slots.extent[slot]);
    const Ints others = counting_from(at);
    Mask near = hn::And(dot(apart, apart) < reach * reach, others < all(last));
    near = but_not(near, others == all(slot));
    if (slots.has_floors) {
      const Ints rise = hn::Abs(load(slots.height, at) - all(slots.height[slot]));
      near = hn::And(near, rise < all(kFloorGap));
    }
    hn::StoreU(hn::Compress(others, near), Tag(), out);
    out += hn::CountTrue(Tag(), near);
  }
  return out;
}

// Returns how many it wrote to `out`, which needs room for a vector more than the tier's most.
HWY_INLINE std::uint32_t find_in_tier(const Slots& slots, const Bins& bins, const Tier& tier,
                                      std::uint32_t slot, std::int32_t* out) {
  const Coord reach = slots.extent[slot] + tier.extent - 1;
  const int left = tier.column(slots.x[slot] - reach);
  const std::uint32_t columns = tier.column(slots.x[slot] + reach) - left + 1;
  const std::uint32_t* starts = bins.first_slots() + tier.first_bin;
  const std::int32_t* full = out + tier.most_neighbours;
  const std::uint32_t longest_run = 16 * tier.most_neighbours;
  std::int32_t* end = out;
  const int bottom = tier.row(slots.y[slot] + reach);
  for (int row = tier.row(slots.y[slot] - reach); row <= bottom; ++row) {
    const std::uint32_t bin = tier.bin(left, row);
    const std::uint32_t stop = std::min(bin + columns, tier.bin_count);
    end = scan(slots, slot, starts[bin], std::min(starts[stop], starts[bin] + longest_run), end,
               full);
    if (HWY_UNLIKELY(stop < bin + columns)) {
      const std::uint32_t wrapped = starts[bin + columns - stop];
      end = scan(slots, slot, starts[0], std::min(wrapped, starts[0] + longest_run), end, full);
    }
  }
  return std::min(static_cast<std::uint32_t>(end - out), tier.most_neighbours);
}

void find_neighbours(const Slots& slots, const Bins& bins, Contacts& contacts, std::uint32_t begin,
                     std::uint32_t end) {
  contacts.first_found.resize(end - begin + 2 * kBlockSlots);
  std::uint32_t count = 0;
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    contacts.first_found[slot - begin] = static_cast<std::int32_t>(count);
    const bool flies = (slots.traits[slot] & trait::kFlies) != 0;
    for (const Tier& tier : bins.tiers()) {
      if (tier.flies != flies || tier.unit_count == 0) continue;
      const std::uint32_t room = count + tier.most_neighbours + kBlockSlots;
      if (HWY_UNLIKELY(contacts.found.size() < room)) contacts.found.resize(2 * room);
      count += find_in_tier(slots, bins, tier, slot, contacts.found.data() + count);
    }
  }
  std::fill(contacts.first_found.begin() + (end - begin), contacts.first_found.end(), count);
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
