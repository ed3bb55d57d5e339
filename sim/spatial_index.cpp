#include "tickmarch/sim/spatial_index.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace tickmarch::sim {
namespace {

Vec2 gap_to_square(Vec2 from, Vec2 centre, Coord half_side) {
  return {std::max(std::abs(from.x - centre.x) - half_side, 0),
          std::max(std::abs(from.y - centre.y) - half_side, 0)};
}

Coord rim_of(const UnitType& type) { return type.size == 0 ? type.radius : 0; }
Coord half_side_of(const UnitType& type) { return type.size * kCell / 2; }

}  // namespace

Coord distance_to_body(Vec2 from, Vec2 centre, const UnitType& type) {
  return std::max(length(gap_to_square(from, centre, half_side_of(type))) - rim_of(type), 0);
}

SpatialIndex::SpatialIndex(const Setup& setup, const Units& units)
    : setup_(setup),
      units_(units),
      across_((setup.map.terrain.width() * kCell >> kTileShift) + 1),
      down_((setup.map.terrain.height() * kCell >> kTileShift) + 1),
      tiles_(static_cast<std::size_t>(across_) * down_) {
  for (const UnitType& type : setup.unit_types) {
    widest_ = std::max(widest_, rim_of(type) + half_side_of(type));
  }
}

void SpatialIndex::add(UnitId unit) {
  resize_all(units_.size(), entries_, asleep_);
  link(unit);
}

void SpatialIndex::link(UnitId unit) {
  const UnitType& type = setup_.unit_types[units_.type[unit]];
  Entry entry{units_.at(unit),
              static_cast<std::int16_t>(rim_of(type)),
              static_cast<std::int16_t>(half_side_of(type)),
              1U << units_.team(unit),
              kNone,
              tile_at(units_.at(unit)).first};
  Tile& tile = tile_at(entry.at);
  if (tile.teams == 0) used_tiles_.push_back(&tile);
  tile.teams |= entry.team;
  tile.widest = std::max(tile.widest, entry.radius + entry.half_side);
  while (!stale_ && entry.next != kNone && entry.next > unit) {
    entry.previous = entry.next;
    entry.next = entries_[entry.next].next;
  }
  (entry.previous == kNone ? tile.first : entries_[entry.previous].next) = unit;
  if (entry.next != kNone) entries_[entry.next].previous = unit;
  entries_[unit] = entry;
}

void SpatialIndex::remove(UnitId unit) {
  const Entry& entry = entries_[unit];
  (entry.previous == kNone ? tile_at(entry.at).first : entries_[entry.previous].next) = entry.next;
  if (entry.next != kNone) entries_[entry.next].previous = entry.previous;
}

void SpatialIndex::set_asleep(UnitId unit, bool asleep) {
  if (asleep) {
    remove(unit);
    link(unit);
  }
  asleep_.assign(unit, asleep);
  tile_at(entries_[unit].at).sleeper_count += asleep ? 1 : -1;
  sleeper_count_ += asleep ? 1 : -1;
}

void SpatialIndex::rebuild() {
  for (Tile* tile : used_tiles_) *tile = {.sleeper_count = tile->sleeper_count};
  used_tiles_.clear();
  for (UnitId unit = 0; unit < units_.size(); ++unit) {
    if (units_.exists(unit)) link(unit);
  }
  stale_ = false;
}

void SpatialIndex::find(Vec2 at, Coord radius, std::uint32_t teams, std::vector<UnitId>& found) {
  if (stale_) rebuild();
  near_.resize(entries_.size());
  std::size_t count = 0;
  const auto tile_of = [](std::int64_t coord, int tiles) {
    return static_cast<int>(std::clamp<std::int64_t>(coord >> kTileShift, 0, tiles - 1));
  };
  // The added 1 makes this agree with distance_to_body(), which rounds down.
  const auto is_within = [=](Vec2 centre, Coord half_side, Coord rim) {
    return length_squared(gap_to_square(at, centre, half_side)) <
           squared(std::int64_t{radius} + rim + 1);
  };
  const std::int64_t reach = std::int64_t{radius} + widest_ + 1;
  const int left = tile_of(at.x - reach, across_), right = tile_of(at.x + reach, across_);
  const int top = tile_of(at.y - reach, down_), bottom = tile_of(at.y + reach, down_);
  for (int y = top; y <= bottom && radius >= 0; ++y) {
    for (int x = left; x <= right; ++x) {
      const Tile& tile = tiles_[y * across_ + x];
      if ((tile.teams & teams) == 0) continue;
      constexpr Coord kHalf = 1 << (kTileShift - 1);
      const Vec2 centre{(x << kTileShift) + kHalf, (y << kTileShift) + kHalf};
      if (!is_within(centre, kHalf + tile.widest, 0)) continue;
      // This has no branch, since the CPU would mispredict one about half of the time.
      for (UnitId unit = tile.first; unit != kNone; unit = entries_[unit].next) {
        const Entry& entry = entries_[unit];
        const bool near = is_within(entry.at, entry.half_side, entry.radius);
        near_[count] = unit;
        count +=
            static_cast<std::size_t>(near) & static_cast<std::size_t>((entry.team & teams) != 0);
      }
    }
  }
  found.assign(near_.begin(), near_.begin() + static_cast<std::ptrdiff_t>(count));
}

void SpatialIndex::find_sleepers(const BitSet& awake, Coord reach, BitSet& found) {
  if (sleeper_count_ == 0) return;
  ++visit_;
  // The search goes by square blocks of tiles, so large that a unit's reach touches at most four.
  // Each block is searched once, and is marked in its top left tile.
  const int side = static_cast<int>(std::bit_ceil(1U + (2 * reach >> kTileShift)));
  const auto search_block = [&](int left, int top) {
    for (int y = top; y < std::min(top + side, down_); ++y) {
      for (int x = left; x < std::min(left + side, across_); ++x) {
        const Tile& tile = tiles_[y * across_ + x];
        if (tile.sleeper_count == 0) continue;
        for (UnitId unit = tile.first; unit != kNone; unit = entries_[unit].next) {
          if (asleep_.test(unit)) found.set(unit);
        }
      }
    }
  };
  const auto block_of = [side](Coord coord, int tiles) {
    return std::clamp(coord >> kTileShift, 0, tiles - 1) & -side;
  };
  awake.for_each([&](UnitId unit) {
    const Vec2 at = units_.at(unit);
    for (const int top : {block_of(at.y - reach, down_), block_of(at.y + reach, down_)}) {
      for (const int left : {block_of(at.x - reach, across_), block_of(at.x + reach, across_)}) {
        if (std::exchange(tiles_[top * across_ + left].visit, visit_) != visit_) {
          search_block(left, top);
        }
      }
    }
  });
}

}  // namespace tickmarch::sim
