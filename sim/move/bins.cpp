#include "tickmarch/sim/move/bins.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

namespace tickmarch::sim {

Bins::Bins(const Units& units) : tier_of_type_(units.bodies.size()) {
  std::vector<std::uint32_t> types(units.bodies.size());
  std::iota(types.begin(), types.end(), 0);
  std::ranges::sort(types, {}, [&](std::uint32_t type) {
    return std::tuple(units.bodies[type].flies, units.bodies[type].extent, type);
  });
  Coord smallest = 0, largest = 0;
  for (const std::uint32_t type : types) {
    const Body& body = units.bodies[type];
    if (body.structure) continue;
    if (tiers_.empty() || tiers_.back().flies != body.flies || body.extent > 2 * smallest) {
      tiers_.push_back({.radius = body.radius, .flies = body.flies});
      smallest = body.extent;
    }
    largest = std::max(largest, body.extent);
    tiers_.back().extent = body.extent;
    tiers_.back().radius = std::min(tiers_.back().radius, body.radius);
    tiers_.back().columns_per_coord = (std::int64_t{1} << 32) / (2 * body.extent);
    tier_of_type_[type] = static_cast<std::uint8_t>(tiers_.size() - 1);
  }
  for (Tier& tier : tiers_) {
    const std::int64_t fitting = squared((largest + tier.extent) / tier.radius);
    tier.most_neighbours = static_cast<std::uint32_t>(std::min<std::int64_t>(16 + fitting, 2048));
  }
}

void Bins::prepare(const Units& units, std::span<const UnitId> ids) {
  for (Tier& tier : tiers_) tier.unit_count = 0;
  if (tiers_.size() == 1) {
    tiers_[0].unit_count = static_cast<std::uint32_t>(ids.size());
  } else {
    for (const UnitId unit : ids) ++tiers_[tier_of_type_[units.type[unit]]].unit_count;
  }
  std::uint32_t bins = 0;
  for (Tier& tier : tiers_) {
    constexpr std::uint32_t kFewestBins = 2048;
    tier.first_bin = bins;
    tier.bin_count =
        tier.unit_count == 0 ? 0 : std::bit_ceil(std::max(kFewestBins, tier.unit_count * 3 / 2));
    tier.bins_per_row = isqrt(std::int64_t{2} * tier.bin_count) | 1;
    bins += tier.bin_count;
  }
  first_slot_.assign(bins + 1, 0);
  slot_.resize(ids.size());
  unit_in_slot_.resize(ids.size() + kBlockSlots);
}

// A counting sort that fills each bin from its end, leaving the counts as the bins' starts.
void Bins::sort(std::span<const UnitId> ids) {
  for (const std::uint32_t bin : slot_) ++first_slot_[bin];
  std::partial_sum(first_slot_.begin(), first_slot_.end(), first_slot_.begin());
  for (std::size_t i = ids.size(); i-- > 0;) {
    slot_[i] = --first_slot_[slot_[i]];
    unit_in_slot_[slot_[i]] = ids[i];
  }
}

}  // namespace tickmarch::sim
