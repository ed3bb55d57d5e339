#include "tickmarch/server/game/unit_index.h"

#include <algorithm>
#include <cstdlib>

namespace tickmarch::server {
namespace {

Vec2 gap_to_square(Vec2 from, Vec2 middle, Coord half_side) {
  return {std::max(std::abs(from.x - middle.x) - half_side, 0),
          std::max(std::abs(from.y - middle.y) - half_side, 0)};
}

Coord rim_of(const sim::UnitType& type) { return type.size == 0 ? type.radius : 0; }
Coord half_side_of(const sim::UnitType& type) { return type.size * kCell / 2; }

}  // namespace

Coord distance_to_body(Vec2 from, Vec2 middle, const sim::UnitType& type) {
  return std::max(length(gap_to_square(from, middle, half_side_of(type))) - rim_of(type), 0);
}

void UnitIndex::build(const sim::World& world) {
  if (tiles_.empty()) {
    across_ = (world.terrain().width() * kCell >> kTileShift) + 1;
    down_ = (world.terrain().height() * kCell >> kTileShift) + 1;
    tiles_.resize(static_cast<std::size_t>(across_) * down_);
    for (const sim::UnitType& type : world.setup().unit_types) {
      widest_ = std::max(widest_, rim_of(type) + half_side_of(type));
    }
  }
  for (const std::uint32_t tile : used_tiles_) tiles_[tile] = {};
  used_tiles_.clear();
  const sim::Setup& setup = world.setup();
  const sim::UnitsView units = world.units();
  entries_.resize(units.size());
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != 0) insert(setup, units, slot);
  }
  built_ = true;
}

void UnitIndex::insert(const sim::Setup& setup, const sim::UnitsView& units, std::uint32_t slot) {
  const sim::UnitType& type = setup.unit_types[units.type[slot]];
  const game::Teams team = game::Teams{1} << setup.team_of(units.player[slot]);
  Tile& tile = tiles_[tile_of(units.at(slot))];
  if (tile.teams == 0) used_tiles_.push_back(tile_of(units.at(slot)));
  tile.teams |= team;
  tile.widest = std::max(tile.widest, rim_of(type) + half_side_of(type));
  std::uint32_t* link = &tile.first;
  while (*link != kEnd && *link > slot) link = &entries_[*link].next;
  entries_[slot] = {units.at(slot),
                    static_cast<std::int16_t>(rim_of(type)),
                    static_cast<std::int16_t>(half_side_of(type)),
                    team,
                    id_of(units, slot),
                    *link};
  *link = slot;
}

void UnitIndex::spawned(const sim::World& world, std::uint32_t slot) {
  if (!built_) return;
  entries_.resize(world.units().size());
  insert(world.setup(), world.units(), slot);
}

void UnitIndex::removed(std::uint32_t slot) {
  if (!built_) return;
  std::uint32_t* link = &tiles_[tile_of(entries_[slot].at)].first;
  while (*link != slot) link = &entries_[*link].next;
  *link = entries_[slot].next;
}

void UnitIndex::find(const sim::World& world, Vec2 at, Coord radius, game::Teams teams,
                     std::vector<game::UnitId>& found) {
  if (!built_) build(world);
  near_.resize(entries_.size());
  std::size_t count = 0;
  const auto tile_at = [](std::int64_t coord, int tiles) {
    return static_cast<int>(std::clamp<std::int64_t>(coord >> kTileShift, 0, tiles - 1));
  };
  // Distances round down, so this agrees with distance_to_body().
  const auto is_within = [=](Vec2 middle, Coord half_side, Coord rim) {
    return length_squared(gap_to_square(at, middle, half_side)) <
           squared(std::int64_t{radius} + rim + 1);
  };
  const std::int64_t reach = std::int64_t{radius} + widest_ + 1;
  const int left = tile_at(at.x - reach, across_), right = tile_at(at.x + reach, across_);
  const int top = tile_at(at.y - reach, down_), bottom = tile_at(at.y + reach, down_);
  for (int y = top; y <= bottom && radius >= 0; ++y) {
    for (int x = left; x <= right; ++x) {
      const Tile& tile = tiles_[y * across_ + x];
      if ((tile.teams & teams) == 0) continue;
      constexpr Coord kHalf = 1 << (kTileShift - 1);
      const Vec2 middle{(x << kTileShift) + kHalf, (y << kTileShift) + kHalf};
      if (!is_within(middle, kHalf + tile.widest, 0)) continue;
      // Without branches, which would be guessed wrong about as often as right.
      for (std::uint32_t slot = tile.first; slot != kEnd; slot = entries_[slot].next) {
        const Entry& entry = entries_[slot];
        const bool near = is_within(entry.at, entry.half_side, entry.radius);
        near_[count] = entry.id;
        count +=
            static_cast<std::size_t>(near) & static_cast<std::size_t>((entry.team & teams) != 0);
      }
    }
  }
  found.assign(near_.begin(), near_.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace tickmarch::server
