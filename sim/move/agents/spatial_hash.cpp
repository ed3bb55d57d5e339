#include "tickmarch/sim/move/agents/spatial_hash.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

namespace tickmarch::sim {

SpatialHash::SpatialHash(const Units& units) : class_of_type_(units.bodies.size()) {
  std::vector<std::tuple<bool, Coord, std::size_t, Gear>> sizes;
  for (std::size_t type = 0; type < units.bodies.size(); ++type) {
    const Body& body = units.bodies[type];
    for (Gear gear = 0; !body.structure && gear < gear_count(body); ++gear)
      sizes.emplace_back(body.flies, extent_in(gear, body), type, gear);
  }
  std::ranges::sort(sizes);
  Coord smallest = 0, largest = 0;
  for (const auto& [flies, extent, type, gear] : sizes) {
    const Coord radius = units.bodies[type].radius;
    if (size_classes_.empty() || size_classes_.back().flies != flies || extent > 2 * smallest) {
      size_classes_.push_back({.radius = radius, .flies = flies});
      smallest = extent;
    }
    largest = std::max(largest, extent);
    size_classes_.back().extent = extent;
    size_classes_.back().radius = std::min(size_classes_.back().radius, radius);
    size_classes_.back().scale = (1 << (SizeClass::kCoarseShift + SizeClass::kScaleShift)) /
                                 (2 * extent + (1 << SizeClass::kCoarseShift) / 2);
    class_of_type_[type][gear] = static_cast<std::uint8_t>(size_classes_.size() - 1);
  }
  for (SizeClass& size_class : size_classes_) {
    const std::int64_t fitting = squared((largest + size_class.extent) / size_class.radius);
    size_class.most_neighbours =
        static_cast<std::uint32_t>(std::min<std::int64_t>(16 + fitting, 2048));
  }
}

void SpatialHash::prepare(const Units& units, std::span<const Gear> gears,
                          std::span<const UnitId> ids) {
  for (SizeClass& size_class : size_classes_) size_class.unit_count = 0;
  if (size_classes_.size() == 1) {
    size_classes_[0].unit_count = static_cast<std::uint32_t>(ids.size());
  } else {
    // Runs of one class are counted in a register, which is much quicker than in memory.
    std::uint32_t size_class = 0, run = 0;
    for (const UnitId unit : ids) {
      const std::uint32_t its = class_of_type_[units.type[unit]][gears[unit]];
      if (its != size_class)
        size_classes_[std::exchange(size_class, its)].unit_count += std::exchange(run, 0);
      ++run;
    }
    if (run != 0) size_classes_[size_class].unit_count += run;
  }
  std::uint32_t bins = 0;
  classes_in_play_.clear();
  for (SizeClass& size_class : size_classes_) {
    constexpr std::uint32_t kFewestBins = 2048;
    size_class.first_bin = bins;
    size_class.bin_count =
        size_class.unit_count == 0
            ? 0
            : std::bit_ceil(std::max(kFewestBins, size_class.unit_count * 3 / 2));
    size_class.bins_per_row = isqrt(std::int64_t{2} * size_class.bin_count) | 1;
    bins += size_class.bin_count;
    if (size_class.unit_count != 0) classes_in_play_.push_back(&size_class);
  }
  first_agent_.assign(bins + 1, 0);
  agent_.resize(ids.size());
  unit_of_agent_.resize(ids.size() + kBlockAgents);
}

// A counting sort that fills each bin from its end, leaving the counts as the bins' starts.
void SpatialHash::sort(std::span<const UnitId> ids) {
  for (const std::uint32_t bin : agent_) ++first_agent_[bin];
  std::partial_sum(first_agent_.begin(), first_agent_.end(), first_agent_.begin());
  for (std::size_t i = ids.size(); i-- > 0;) {
    agent_[i] = --first_agent_[agent_[i]];
    unit_of_agent_[agent_[i]] = ids[i];
  }
}

}  // namespace tickmarch::sim
