#include "tickmarch/server/game/fog/sight_map.h"

#include <algorithm>
#include <utility>

#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

constexpr std::uint32_t kStripsInAJob = 2;

// They must overlap.
CellRect common_part(CellRect a, CellRect b) {
  return {{std::max(a.low.x, b.low.x), std::max(a.low.y, b.low.y)},
          {std::min(a.high.x, b.high.x), std::min(a.high.y, b.high.y)}};
}

}  // namespace

SightMap::SightMap(int width, int height)
    : area_{{0, 0}, {width - 1, height - 1}},
      across_((width + Strip::kWidth - 1) / Strip::kWidth),
      strips_(static_cast<std::size_t>(across_) * ((height + Strip::kHeight - 1) / Strip::kHeight)),
      stale_teams_(strips_.size()) {}

CellRect SightMap::cells_of(std::uint32_t strip) const {
  const Cell low{static_cast<int>(strip) % across_ * Strip::kWidth,
                 static_cast<int>(strip) / across_ * Strip::kHeight};
  return common_part(area_, {low, {low.x + Strip::kWidth - 1, low.y + Strip::kHeight - 1}});
}

template <class Visit>
void SightMap::for_strips(CellRect cells, Visit visit) const {
  if (!maps::overlap(cells, area_)) return;
  const auto [low, high] = common_part(cells, area_);
  for (int y = low.y >> Strip::kHeightShift; y <= high.y >> Strip::kHeightShift; ++y) {
    for (int x = low.x >> Strip::kWidthShift; x <= high.x >> Strip::kWidthShift; ++x)
      visit(static_cast<std::uint32_t>(y * across_ + x), (x + y) % kVisibilityInterval);
  }
}

void SightMap::invalidate(CellRect cells, std::uint16_t teams) {
  for_strips(cells, [&](std::uint32_t strip, sim::Tick turn) {
    if (stale_teams_[strip] == 0 && teams != 0) stale_[turn].push_back(strip);
    stale_teams_[strip] |= teams;
  });
}

void SightMap::recompute(std::optional<sim::Tick> tick, const SightSources& sources,
                         sim::ThreadPool& threads) {
  due_.clear();
  for (sim::Tick turn = 0; turn < kVisibilityInterval; ++turn) {
    if (tick && *tick % kVisibilityInterval != turn) continue;
    due_.insert(due_.end(), stale_[turn].begin(), stale_[turn].end());
    stale_[turn].clear();
  }
  const std::size_t part_count = (due_.size() + kStripsInAJob - 1) / kStripsInAJob;
  if (parts_.size() < part_count) parts_.resize(part_count);
  threads.run_each(due_.size(), kStripsInAJob, [&](std::uint32_t part, std::uint32_t index) {
    const std::uint32_t strip = due_[index];
    if (strips_[strip].recompute(cells_of(strip), stale_teams_[strip], sources,
                                 parts_[part].gains)) {
      parts_[part].changed.push_back(cells_of(strip));
    }
  });

  for (const std::uint32_t strip : due_) stale_teams_[strip] = 0;
  changed_.clear();
  for (std::vector<CellRect>& cells : newly_seen_) cells.clear();
  for (Part& part : std::span(parts_).first(part_count)) {
    changed_.insert(changed_.end(), part.changed.begin(), part.changed.end());
    for (const auto& [team, cells] : part.gains) newly_seen_[team].push_back(cells);
    part.changed.clear();
    part.gains.clear();
  }
}

std::uint16_t SightMap::teams_seeing_any(CellRect cells) const {
  std::uint16_t teams = 0;
  for_strips(cells, [&](std::uint32_t strip, sim::Tick) {
    teams |= strips_[strip].teams_seeing_any(common_part(cells, cells_of(strip)));
  });
  return teams;
}

}  // namespace tickmarch::server
