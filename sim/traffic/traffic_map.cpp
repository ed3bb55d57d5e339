#include "tickmarch/sim/traffic/traffic_map.h"

#include <algorithm>
#include <utility>

namespace tickmarch::sim {

TrafficMap::TrafficMap(const maps::Terrain& terrain)
    : across_(terrain.width() * kCell / kTile + 1), down_(terrain.height() * kCell / kTile + 1) {}

void TrafficMap::clear() {
  for (const Entry& entry : entries_) first_[entry.tile] = kNone;
  entries_.clear();
}

void TrafficMap::index_entries() {
  first_.assign(entries_.empty() ? 0 : std::size_t{1} * across_ * down_, kNone);
  for (std::uint32_t i = 0; i < entries_.size(); ++i) first_[entries_[i].tile] = i;
}

std::uint32_t TrafficMap::tile_of(Vec2 at) const {
  return std::clamp(at.y >> kTileShift, 0, down_ - 1) * across_ +
         std::clamp(at.x >> kTileShift, 0, across_ - 1);
}

TrafficMap::Entry& TrafficMap::entry_for(Vec2 at, const Visit& visit) {
  if (first_.empty()) first_.resize(std::size_t{1} * across_ * down_, kNone);
  const std::uint32_t tile = tile_of(at);
  for (std::uint32_t i = first_[tile]; i != kNone && entries_[i].visit.army == visit.army;
       i = entries_[i].next) {
    if (on_one_floor(entries_[i].visit.height, visit.height)) return entries_[i];
  }
  const auto index = static_cast<std::uint32_t>(entries_.size());
  return entries_.emplace_back(Entry{visit, tile, std::exchange(first_[tile], index), 0});
}

void TrafficMap::add_standing(Place place, Coord radius) {
  Entry& entry = entry_for(place.at, {.height = place.height});
  entry.area = static_cast<std::uint32_t>(std::min(entry.area + squared(radius), squared(kTile)));
  const std::int64_t covered = std::int64_t{entry.area} * 22 / 7;
  entry.visit.fill = static_cast<std::int32_t>(
      std::min<std::int64_t>(covered * kWholeShare / squared(kTile), kWholeShare));
}

void TrafficMap::add(Vec2 at, const Visit& visit) {
  Visit& merged = entry_for(at, visit).visit;
  merged.span = {std::min(merged.span.first, visit.span.first),
                 std::max(merged.span.last, visit.span.last)};
  merged.gap_ticks = std::max(merged.gap_ticks, visit.gap_ticks);
  if (visit.flank == 0) merged.flank = 0;
}

}  // namespace tickmarch::sim
