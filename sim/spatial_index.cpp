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
      tiles_(static_cast<std::size_t>(across_) * down_),
      with_awake_(tiles_.size()),
      with_sleepers_(tiles_.size()) {
  first_free_.fill(kNone);
  for (const UnitType& type : setup.unit_types) {
    widest_ = std::max(widest_, rim_of(type) + half_side_of(type));
  }
}

void SpatialIndex::add(UnitId unit) {
  asleep_.resize(units_.size());
  asleep_.reset(unit);
  // Enough for units that are spread thinly, so that a march seldom allocates.
  if (entries_.capacity() < 4 * std::size_t{units_.size()})
    entries_.reserve(8 * std::size_t{units_.size()});
  const UnitType& type = setup_.unit_types[units_.type[unit]];
  const auto reach = static_cast<std::int16_t>(rim_of(type) + half_side_of(type));
  insert(tile_at(units_.at(unit)), {unit, reach, units_.team(unit), type.size != 0});
}

void SpatialIndex::remove(UnitId unit) { erase(tile_at(units_.at(unit)), unit); }

void SpatialIndex::moved(UnitId unit, Vec2 from) {
  insert(tile_at(units_.at(unit)), erase(tile_at(from), unit));
}

void SpatialIndex::set_asleep(UnitId unit, bool asleep) {
  const std::uint32_t index = tile_at(units_.at(unit));
  count(index, unit, -1);
  asleep_.assign(unit, asleep);
  count(index, unit, 1);
}

// Counts a unit that can move into or out of a tile.
void SpatialIndex::count(std::uint32_t index, UnitId unit, int change) {
  Tile& tile = tiles_[index];
  if (asleep_.test(unit)) {
    sleeper_count_ += change;
    with_sleepers_.assign(index, (tile.sleeper_count += change) != 0);
  } else {
    with_awake_.assign(index, (tile.awake_count += change) != 0);
  }
}

// Moves the tile's list to one of that size, or with 0 only frees it.
void SpatialIndex::set_room(Tile& tile, int shift) {
  std::uint32_t first = 0;
  if (shift != 0 && first_free_[shift] != kNone) {
    first = std::exchange(first_free_[shift], entries_[first_free_[shift]].unit);
  } else if (shift != 0) {
    first = static_cast<std::uint32_t>(entries_.size());
    entries_.resize(first + (std::size_t{1} << shift));
  }
  std::ranges::copy(list_of(tile), entries_.begin() + first);
  if (tile.room_shift != 0)
    entries_[tile.first].unit = std::exchange(first_free_[tile.room_shift], tile.first);
  tile.first = first;
  tile.room_shift = static_cast<std::uint8_t>(shift);
}

// Where the unit's entry is, or belongs. This binary search has no branch to mispredict.
SpatialIndex::Entry* SpatialIndex::place_of(const Tile& tile, UnitId unit) {
  Entry* low = &entries_[tile.first];
  std::uint32_t count = tile.count;
  for (; count > 1; count -= count / 2) low += low[count / 2].unit < unit ? count / 2 : 0;
  return low + (count != 0 && low->unit < unit ? 1 : 0);
}

void SpatialIndex::insert(std::uint32_t index, Entry entry) {
  Tile& tile = tiles_[index];
  if (tile.count == 0 || tile.count == 1U << tile.room_shift)
    set_room(tile, std::countr_zero(std::max(2 * tile.count, kShortestList)));
  Entry* const end = &entries_[tile.first] + tile.count;
  Entry* const place = place_of(tile, entry.unit);
  std::copy_backward(place, end, end + 1);
  *place = entry;
  ++tile.count;
  tile.teams |= 1U << entry.team;
  tile.widest = std::max(tile.widest, entry.reach);
  if (!entry.is_structure) count(index, entry.unit, 1);
}

SpatialIndex::Entry SpatialIndex::erase(std::uint32_t index, UnitId unit) {
  Tile& tile = tiles_[index];
  Entry* const place = place_of(tile, unit);
  const Entry entry = *place;
  std::copy(place + 1, &entries_[tile.first] + tile.count, place);
  --tile.count;
  if (!entry.is_structure) count(index, unit, -1);
  if (tile.count == 0) {
    set_room(tile, 0);
    tile = {};
  } else if (!std::has_single_bit(tile.teams) && tile.count <= 8 * kShortestList) {
    tile.teams = 0;
    for (const Entry& other : list_of(tile)) tile.teams |= 1U << other.team;
  }
  return entry;
}

void SpatialIndex::find(Vec2 at, Coord radius, std::uint32_t teams,
                        std::vector<UnitId>& found) const {
  found.clear();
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
      const Vec2 furthest{std::abs(centre.x - at.x) + kHalf, std::abs(centre.y - at.y) + kHalf};
      const bool is_inside = within({}, furthest, radius);
      std::size_t size = found.size();
      found.resize(size + tile.count);
      // Keeping an entry takes no branch, since the CPU would mispredict one half of the time.
      for (const Entry& entry : list_of(tile)) {
        const Coord half_side = entry.is_structure ? entry.reach : 0;
        const bool near =
            is_inside || is_within(units_.at(entry.unit), half_side, entry.reach - half_side);
        found[size] = entry.unit;
        size += static_cast<std::size_t>(near) & teams >> entry.team;
      }
      found.resize(size);
    }
  }
}

bool SpatialIndex::is_near_one_awake(Vec2 at, Coord reach) const {
  const int left = std::max((at.x - reach) >> kTileShift, 0);
  const int right = std::min((at.x + reach) >> kTileShift, across_ - 1);
  const int bottom = std::min((at.y + reach) >> kTileShift, down_ - 1);
  for (int y = std::max((at.y - reach) >> kTileShift, 0); y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      if (with_awake_.test(y * across_ + x)) return true;
    }
  }
  return false;
}

void SpatialIndex::find_sleepers(Coord reach, BitSet& found) {
  if (sleeper_count_ == 0) return;
  const int around = (reach >> kTileShift) + 1;
  // A tile is taken out of with_sleepers_ meanwhile, so that it is listed once.
  with_awake_.for_each([&](std::uint32_t index) {
    const int column = static_cast<int>(index) % across_, row = static_cast<int>(index) / across_;
    for (int y = std::max(row - around, 0); y <= std::min(row + around, down_ - 1); ++y) {
      for (int x = std::max(column - around, 0); x <= std::min(column + around, across_ - 1); ++x) {
        if (!with_sleepers_.test(y * across_ + x)) continue;
        with_sleepers_.reset(y * across_ + x);
        searched_.push_back(y * across_ + x);
      }
    }
  });
  for (const std::uint32_t index : searched_) {
    with_sleepers_.set(index);
    const bool has_one_awake = with_awake_.test(index);
    for (const Entry& entry : list_of(tiles_[index])) {
      if (asleep_.test(entry.unit) &&
          (has_one_awake || is_near_one_awake(units_.at(entry.unit), reach))) {
        found.set(entry.unit);
      }
    }
  }
  searched_.clear();
}

}  // namespace tickmarch::sim
