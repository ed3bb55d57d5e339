// Shortens and bends steps so that bodies do not overlap. A contact limits how far two may close
// along the line between where they started, so even fast units cannot pass through each other.
#if defined(TICKMARCH_SEPARATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_SEPARATE_INL_H
#undef TICKMARCH_SEPARATE_INL_H
#else
#define TICKMARCH_SEPARATE_INL_H
#endif

#include <algorithm>

#include "tickmarch/sim/base/prefetch.h"
#include "tickmarch/sim/move/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

// One row of the contacts of some elements, with the neighbours' steps.
struct Contact {
  Vectors normal;
  Ints gap, share;
  Mask firm;
  Ints retreat;  // how far the neighbour's step takes it away, times kDirection
};

class ContactRows {
 public:
  HWY_INLINE ContactRows(const Contacts& contacts, const Agents::Field& steps,
                         std::uint32_t element)
      : count_(contacts.row_count[element / kSimdWidth]),
        first_(contacts.first_row[element / kBlockAgents] * kBlockAgents + element % kBlockAgents),
        contacts_(contacts),
        steps_(steps) {}

  HWY_INLINE std::uint32_t count() const { return count_; }
  HWY_INLINE Ints bodies(std::uint32_t row) const {
    return load(contacts_.bodies, first_ + row * kBlockAgents);
  }
  HWY_INLINE Contact operator[](std::uint32_t row) const {
    const std::size_t entry = first_ + row * kBlockAgents;
    // A run's arrays are too short for the CPU to foresee these by itself.
    const std::size_t later = std::min(entry + 12 * kBlockAgents, contacts_.other.size());
    prefetch(contacts_.normal.data() + later);
    prefetch(contacts_.constraint.data() + later);
    prefetch(contacts_.other.data() + later);
    const Vectors normal{load(contacts_.normal, entry)};
    const Ints constraint = load(contacts_.constraint, entry);
    return {normal, low_half(constraint), hn::And(high_half(constraint), all(kStandsFirm - 1)),
            has(constraint, kStandsFirm << 16),
            dot({gather(steps_, &contacts_.other[entry])}, normal)};
  }

 private:
  std::uint32_t count_;
  std::size_t first_;
  const Contacts& contacts_;
  const Agents::Field& steps_;
};

void separate(Agents& agents, const Contacts& contacts, int from, std::uint32_t begin,
              std::uint32_t end) {
  for (std::uint32_t at = begin; at < end; at += kSimdWidth) {
    const ContactRows rows(contacts, agents.step[from], at - begin);
    const Vectors step{load(agents.step[from], at)};
    Vectors moved = step;
    for (std::uint32_t row = 0; row < rows.count(); ++row) {
      const Contact contact = rows[row];
      const Ints retreat = choose(contact.firm, positive(contact.retreat), contact.retreat);
      const Ints closing = shift_down<kDirectionShift>(dot(step, contact.normal) - retreat);
      const Ints excess = clamp(closing - contact.gap, 0, kLongest);
      moved =
          sum(moved, times(contact.normal, hn::Neg(shift_down<8>(dot({excess}, {contact.share})))));
    }
    store(no_longer_than(moved, load(agents.longest_step, at)).bits, agents.step[1 - from], at);
  }
}

// Sharing a correction fails when the other agent has nowhere to go. This last pass only ever
// shortens a unit's own step toward a neighbour, so it cannot pass an overlap on.
void restrain(Agents& agents, const Contacts& contacts, int from, std::uint32_t begin,
              std::uint32_t end) {
  for (std::uint32_t at = begin; at < end; at += kSimdWidth) {
    const ContactRows rows(contacts, agents.step[from], at - begin);
    const Ints tolerated =
        hn::ShiftRight<3>(hn::And(load(agents.traits, at), all(trait::kRadiusMask)));
    Vectors step{load(agents.step[from], at)};
    Mask any_firm = has(all(0), 1);
    for (std::uint32_t row = 0; row < rows.count(); ++row) {
      const Contact contact = rows[row];
      const Ints room = positive(contact.gap + only(hn::Not(contact.firm), tolerated) +
                                 positive(shift_down<kDirectionShift>(contact.retreat)));
      const Ints back = hn::Min(room - along(step, contact.normal), all(0));
      step = sum(step, times(contact.normal, back));
      any_firm = hn::Or(any_firm, contact.firm);
    }
    // In a wedge, sliding off one neighbour leads into another. If that one cannot be pushed, the
    // agent stops altogether.
    for (std::uint32_t row = 0; any(any_firm) && row < rows.count(); ++row) {
      const Contact contact = rows[row];
      const Ints room =
          positive(contact.gap + positive(shift_down<kDirectionShift>(contact.retreat)));
      const Mask too_far = along(step, contact.normal) > room + tolerated + tolerated;
      step = {only(hn::Not(hn::And(contact.firm, too_far)), step.bits)};
    }
    store(step.bits, agents.step[1 - from], at);
  }
}

// Too deep is a quarter of the sum of the radii. Agents that are already well past that were put on
// top of each other, and must be free to push their way out.
std::uint32_t too_deep(const Agents::Field& steps, const Contacts& contacts, std::uint32_t block) {
  std::uint32_t found = 0;
  for (std::uint32_t at = block; at < block + kBlockAgents; at += kSimdWidth) {
    const ContactRows rows(contacts, steps, at % kRunAgents);
    const Vectors step{load(steps, at)};
    Mask penetrates = has(all(0), 1), piled = penetrates;
    for (std::uint32_t row = 0; row < rows.count(); ++row) {
      const Contact contact = rows[row];
      const Ints radii = high_half(rows.bodies(row));
      const Ints room = low_half(rows.bodies(row)) + hn::ShiftRight<2>(radii);
      const Ints allowed = hn::ShiftLeft<kDirectionShift>(positive(room)) + contact.retreat;
      penetrates = hn::Or(penetrates, dot(step, contact.normal) > positive(allowed));
      piled = hn::Or(piled, room + hn::ShiftRight<4>(radii) < all(0));
    }
    found |= bits_of(but_not(penetrates, piled)) << (at - block);
  }
  return found;
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
