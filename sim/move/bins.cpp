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

void Bins::sort(const Units& units, std::span<const Packed> velocities,
                std::span<const UnitId> ids) {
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

  // A counting sort that fills each bin from its end, leaving the counts as the bins' starts.
  first_slot_.assign(bins + 1, 0);
  slot_.resize(ids.size());
  unit_in_slot_.resize(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const UnitId unit = ids[i];
    const Tier& tier = tier_of_type(units.type[unit]);
    const Vec2 at = mid_step(units.at(unit), velocities[unit]);
    slot_[i] = tier.first_bin + tier.bin(tier.column(at.x), tier.row(at.y));
    ++first_slot_[slot_[i]];
  }
  std::partial_sum(first_slot_.begin(), first_slot_.end(), first_slot_.begin());
  for (std::size_t i = ids.size(); i-- > 0;) {
    slot_[i] = --first_slot_[slot_[i]];
    unit_in_slot_[slot_[i]] = ids[i];
  }
}

}  // namespace tickmarch::sim
