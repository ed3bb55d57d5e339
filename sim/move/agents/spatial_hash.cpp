#include "tickmarch/sim/move/agents/spatial_hash.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

namespace tickmarch::sim {

SpatialHash::SpatialHash(const Units& units) : class_of_body_(units.bodies.size()) {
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
    class_of_body_[type][gear] = static_cast<std::uint8_t>(size_classes_.size() - 1);
  }
  first_spare_ = size_classes_.size();
  for (const bool flies : {false, true}) {
    Coord radius = kMaxRadius;
    for (const Body& body : units.bodies) {
      if (!body.structure && body.flies == flies) radius = std::min(radius, body.radius);
    }
    for (Coord extent = radius; extent < kMaxRadius + kMaxSpeed / kMinTicksPerSecond;) {
      extent += extent / 2;
      size_classes_.push_back({.extent = extent, .radius = radius, .flies = flies});
    }
  }
  for (SizeClass& size_class : size_classes_) {
    size_class.scale = (1 << (SizeClass::kCoarseShift + SizeClass::kScaleShift)) /
                       (2 * size_class.extent + (1 << SizeClass::kCoarseShift) / 2);
    const std::int64_t fitting =
        squared((std::max(largest, size_class.extent) + size_class.extent) / size_class.radius);
    size_class.most_neighbours =
        static_cast<std::uint32_t>(std::min<std::int64_t>(16 + fitting, 2048));
  }
}

// In each gear it takes the smallest class that holds it, of its type's and then of the spares.
void SpatialHash::add_variant(const Units& units, const Body& body) {
  std::vector<std::uint8_t> classes;
  for (Gear gear = gear_count(units.bodies[body.type]); gear-- > 0;)
    classes.push_back(class_of_body_[body.type][gear]);
  for (std::size_t spare = first_spare_; spare < size_classes_.size(); ++spare) {
    if (size_classes_[spare].flies == body.flies)
      classes.push_back(static_cast<std::uint8_t>(spare));
  }
  std::array<std::uint8_t, kMostGears>& by_gear = class_of_body_.emplace_back();
  for (Gear gear = 0; gear < gear_count(body); ++gear) {
    by_gear[gear] = *std::ranges::find_if(classes, [&](std::uint8_t index) {
      return size_classes_[index].extent >= extent_in(gear, body);
    });
  }
}

void SpatialHash::prepare(const Units& units, std::span<const Gear> gears,
                          std::span<const UnitId> ids) {
  for (SizeClass& size_class : size_classes_) size_class.unit_count = 0;
  while (class_of_body_.size() < units.bodies.size())
    add_variant(units, units.bodies[class_of_body_.size()]);
  if (first_spare_ == 1 && !units.any_variants()) {
    size_classes_[0].unit_count = static_cast<std::uint32_t>(ids.size());
  } else {
    // Runs of one class are counted in a register, which is much quicker than in memory.
    std::uint32_t size_class = 0, run = 0;
    for (const UnitId unit : ids) {
      const std::uint32_t its = class_of_body_[units.body_index(unit)][gears[unit]];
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
  first_agent_.resize(bins + 1);
  bin_.resize(ids.size());
  agent_.resize(ids.size());
  unit_of_agent_.resize(ids.size() + kBlockAgents);
}

// A counting sort that fills each bin from its end, leaving the counts as the bins' starts.
// `for_each_index` goes backward through the ids that are in those bins.
void SpatialHash::sort_bins(std::span<const UnitId> ids, std::span<std::uint32_t> bins,
                            std::uint32_t first_agent, auto for_each_index) {
  std::ranges::fill(bins, 0);
  for_each_index([&](std::uint32_t i) { ++first_agent_[bin_[i]]; });
  bins.front() += first_agent;
  std::partial_sum(bins.begin(), bins.end(), bins.begin());
  for_each_index([&](std::uint32_t i) {
    agent_[i] = --first_agent_[bin_[i]];
    unit_of_agent_[agent_[i]] = ids[i];
  });
}

// Many ids are first dealt to ranges of bins, which are then sorted side by side.
void SpatialHash::sort(std::span<const UnitId> ids, ThreadPool& threads) {
  constexpr std::uint32_t kIdsPerJob = 4096, kFewestToShare = 4 * kIdsPerJob;
  const auto count = static_cast<std::uint32_t>(ids.size());
  if (count < kFewestToShare) {
    return sort_bins(ids, first_agent_, 0, [&](auto visit) {
      for (std::uint32_t i = count; i-- > 0;) visit(i);
    });
  }
  const std::size_t bins = first_agent_.size() - 1;
  const int shift = static_cast<int>(std::bit_width((bins - 1) / kRanges));
  dealt_.resize((count + kIdsPerJob - 1) / kIdsPerJob);
  threads.run_parts(count, kIdsPerJob,
                    [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                      Dealt& dealt = dealt_[part];
                      for (std::vector<std::uint32_t>& range : dealt) range.clear();
                      for (std::uint32_t i = end; i-- > begin;)
                        dealt[bin_[i] >> shift].push_back(i);
                    });
  std::array<std::uint32_t, kRanges> firsts{};
  for (std::uint32_t range = 1; range < kRanges; ++range) {
    firsts[range] = firsts[range - 1];
    for (const Dealt& dealt : dealt_)
      firsts[range] += static_cast<std::uint32_t>(dealt[range - 1].size());
  }
  threads.run(static_cast<std::uint32_t>(((bins - 1) >> shift) + 1), [&](std::uint32_t range) {
    const std::size_t low = std::size_t{range} << shift;
    const auto its_bins =
        std::span(first_agent_).subspan(low, std::min(std::size_t{1} << shift, bins - low));
    sort_bins(ids, its_bins, firsts[range], [&](auto visit) {
      for (std::size_t part = dealt_.size(); part-- > 0;) {
        for (const std::uint32_t i : dealt_[part][range]) visit(i);
      }
    });
  });
  first_agent_.back() = count;
}

}  // namespace tickmarch::sim
