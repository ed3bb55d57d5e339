#include "tickmarch/sim/move/sleepers.h"

#include <algorithm>
#include <bit>

#include "tickmarch/sim/base/pool.h"

namespace tickmarch::sim {

Sleepers::Sleepers(const maps::Terrain& terrain, const Units& units) {
  for (const Body& body : units.bodies) reach_ = std::max(reach_, 3 * body.extent);
  // A tile is as wide as the square searched, which then covers at most four.
  shift_ = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(2 * reach_, 2 * kCell))));
  across_ = (terrain.width() * kCell >> shift_) + 1;
  down_ = (terrain.height() * kCell >> shift_) + 1;
  tiles_.assign(static_cast<std::size_t>(across_) * down_, {kNone, 0});
}

void Sleepers::add(UnitId unit, Vec2 at) {
  UnitId& first = tile_at(at).first;
  previous_[unit] = kNone;
  next_[unit] = first;
  if (first != kNone) previous_[first] = unit;
  first = unit;
  ++count_;
}

void Sleepers::remove(UnitId unit, Vec2 at) {
  (previous_[unit] == kNone ? tile_at(at).first : next_[previous_[unit]]) = next_[unit];
  if (next_[unit] != kNone) previous_[next_[unit]] = previous_[unit];
  --count_;
}

void Sleepers::find_near(const Units& units, const BitSet& awake, BitSet& found) {
  if (count_ == 0) return;
  ++visit_;
  awake.for_each([&](UnitId unit) {
    const int left = std::max(units.x[unit] - reach_, 0) >> shift_;
    const int top = std::max(units.y[unit] - reach_, 0) >> shift_;
    const int right = std::min((units.x[unit] + reach_) >> shift_, across_ - 1);
    const int bottom = std::min((units.y[unit] + reach_) >> shift_, down_ - 1);
    for (const int row : {top * across_, bottom * across_}) {
      for (const int column : {left, right}) {
        Tile& tile = tiles_[row + column];
        if (tile.first == kNone || tile.visit == visit_) continue;
        tile.visit = visit_;
        for (UnitId other = tile.first; other != kNone; other = next_[other]) found.set(other);
      }
    }
  });
}

}  // namespace tickmarch::sim
