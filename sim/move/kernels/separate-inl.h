// Shortens and bends steps so that bodies do not overlap. A contact limits how far two may close
// along the line between where they started, so even fast units cannot pass through each other.
#if defined(TICKMARCH_SEPARATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_SEPARATE_INL_H
#undef TICKMARCH_SEPARATE_INL_H
#else
#define TICKMARCH_SEPARATE_INL_H
#endif

#include "tickmarch/sim/move/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

void separate(Slots& slots, const Contacts& contacts, int from, std::uint32_t begin,
              std::uint32_t end) {
  const Slots::Field& steps = slots.step[from];
  for (std::uint32_t at = begin; at < end; at += kLanes) {
    const Vectors step = unpack(load(steps, at));
    Vectors moved = step;
    const std::uint32_t block = (at - begin) / kBlockSlots;
    for (std::uint32_t row = contacts.first_row[block]; row < contacts.first_row[block + 1];
         ++row) {
      const std::size_t entry = row * kBlockSlots + at % kBlockSlots;
      const Vectors normal = unpack(load(contacts.normal, entry));
      const Ints terms = load(contacts.terms, entry);
      Ints retreat = dot(unpack(gather(steps, load(contacts.other, entry))), normal);
      retreat = choose(has(terms, kStandsFirm << 16), positive(retreat), retreat);
      const Ints closing = shift_down<kDirectionShift>(dot(step, normal) - retreat);
      const Ints share = hn::And(high_half(terms), all(kStandsFirm - 1));
      const Vectors back =
          times(normal, shift_down<8>(positive(closing - low_half(terms)) * share));
      moved = {moved.x - back.x, moved.y - back.y};
    }
    store(pack(no_longer_than(moved, load(slots.longest_step, at))), slots.step[1 - from], at);
  }
}

// Sharing a correction fails when the other has nowhere to go. This last pass only ever shortens a
// unit's own step toward a neighbour, so it cannot pass an overlap on.
void restrain(Slots& slots, const Contacts& contacts, int from, std::uint32_t begin,
              std::uint32_t end) {
  const Slots::Field& steps = slots.step[from];
  for (std::uint32_t at = begin; at < end; at += kLanes) {
    Vectors step = unpack(load(steps, at));
    bool any_firm = false;
    const Ints tolerated =
        hn::ShiftRight<3>(hn::And(load(slots.traits, at), all(trait::kRadiusMask)));
    const std::uint32_t block = (at - begin) / kBlockSlots;
    for (std::uint32_t row = contacts.first_row[block]; row < contacts.first_row[block + 1];
         ++row) {
      const std::size_t entry = row * kBlockSlots + at % kBlockSlots;
      const Vectors normal = unpack(load(contacts.normal, entry));
      const Ints terms = load(contacts.terms, entry);
      const Ints retreat = along(unpack(gather(steps, load(contacts.other, entry))), normal);
      const Ints room = positive(low_half(terms) + tolerated + positive(retreat));
      any_firm = any_firm || any(has(terms, kStandsFirm << 16));
      step = sum(step, times(normal, only(high_half(terms) > all(0),
                                          hn::Min(room - along(step, normal), all(0)))));
    }
    // In a wedge, sliding off one neighbour leads into another. Those that stand firm must hold.
    for (std::uint32_t row = contacts.first_row[block];
         any_firm && row < contacts.first_row[block + 1]; ++row) {
      const std::size_t entry = row * kBlockSlots + at % kBlockSlots;
      const Vectors normal = unpack(load(contacts.normal, entry));
      const Ints terms = load(contacts.terms, entry);
      const Ints retreat = along(unpack(gather(steps, load(contacts.other, entry))), normal);
      const Ints room = positive(low_half(terms) + positive(retreat)) + tolerated + tolerated;
      const Mask stopped = hn::And(has(terms, kStandsFirm << 16), along(step, normal) > room);
      step = choose(stopped, Vectors{all(0), all(0)}, step);
    }
    store(pack(step), slots.step[1 - from], at);
  }
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
