#include "tickmarch/sim/move/crush.h"

#include <algorithm>
#include <bit>

namespace tickmarch::sim {
namespace {

void append_slots(std::uint32_t block, std::uint32_t bits, std::vector<std::uint32_t>& slots) {
  for (; bits != 0; bits &= bits - 1) slots.push_back(block + std::countr_zero(bits));
}

}  // namespace

void CrushGuard::find(const Kernels& kernels, const Slots::Field& steps, Contacts& contacts,
                      std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t block = begin; block < end; block += kBlockSlots) {
    append_slots(block, kernels.crushing(steps, contacts, block), contacts.crushing);
  }
}

void CrushGuard::stop(const Kernels& kernels, Slots::Field& steps, std::span<Contacts> runs) {
  for (Contacts& run : runs) {
    slots_.insert(slots_.end(), run.crushing.begin(), run.crushing.end());
    run.crushing.clear();
  }
  // A unit that has stopped crushes nobody, so this ends.
  while (!slots_.empty()) {
    blocks_.clear();
    for (const std::uint32_t slot : slots_) {
      steps[slot] = 0;
      const Contacts& run = runs[slot / kRunSlots];
      run.for_each(slot % kRunSlots, [&](std::uint32_t entry) {
        blocks_.push_back(run.other[entry] / kBlockSlots * kBlockSlots);
      });
    }
    std::ranges::sort(blocks_);
    blocks_.erase(std::unique(blocks_.begin(), blocks_.end()), blocks_.end());
    slots_.clear();
    for (const std::uint32_t block : blocks_) {
      append_slots(block, kernels.crushing(steps, runs[block / kRunSlots], block), slots_);
    }
  }
}

Coord room_toward(const Contacts& contacts, const Slots::Field& steps, std::uint32_t slot,
                  Vec2 direction, Coord most) {
  std::int64_t room = most;
  contacts.for_each(slot % kRunSlots, [&](std::uint32_t entry) {
    const Vec2 normal = unpack(contacts.normal[entry]);
    const std::int64_t cosine = dot(direction, normal) / kDirection;
    if (cosine <= 0) return;
    const auto [gap, radii] = unpack(contacts.bodies[entry]);
    const std::int64_t retreat = dot(unpack(steps[contacts.other[entry]]), normal) / kDirection;
    const std::int64_t free = gap + radii / 8 + std::min<std::int64_t>(retreat, 0);
    room = std::min(room, std::max<std::int64_t>(free, 0) * kDirection / 2 / cosine);
  });
  return static_cast<Coord>(room);
}

}  // namespace tickmarch::sim
