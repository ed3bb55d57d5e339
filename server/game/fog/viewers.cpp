#include "tickmarch/server/game/fog/viewers.h"

#include <algorithm>
#include <array>

#include "tickmarch/sim/base/prefetch.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

constexpr std::uint32_t kSlotsInAJob = 4096;
constexpr std::uint32_t kSlotsAtOnce = 64;

}  // namespace

Viewers::Viewers(const sim::World& world, const Viewshed& viewshed)
    : viewshed_(viewshed),
      last_cell_{world.terrain().width() - 1, world.terrain().height() - 1},
      across_((last_cell_.x >> kBucketShift) + 1),
      down_((last_cell_.y >> kBucketShift) + 1),
      on_level_(world.level() != nullptr),
      buckets_(static_cast<std::size_t>(across_) * down_),
      stirred_teams_(buckets_.size()) {
  for (const sim::UnitType& type : world.setup().unit_types)
    reach_ = std::max(reach_, sight_in_cells(type.sight));
  const sim::UnitsView units = world.units();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != 0)
      add(world, slot, {world.setup().unit_types[units.type[slot]].sight});
  }
}

void Viewers::add(const sim::World& world, std::uint32_t slot, Senses senses) {
  const sim::Setup& setup = world.setup();
  const sim::UnitsView units = world.units();
  const sim::UnitType& type = setup.unit_types[units.type[slot]];
  if ((units.conditions[slot] & sim::kStowed) != 0) return;
  const int radius = sight_in_cells(senses.sight);
  reach_ = std::max(reach_, radius);
  if (slot >= homes_.size()) {
    homes_.resize(slot + 1);
    for (std::vector<Coord>* coords : {&x_, &y_, &height_}) coords->resize(slot + 1);
  }
  x_[slot] = units.x[slot];
  y_[slot] = units.y[slot];
  height_[slot] = units.height[slot];
  Viewer viewer{.slot = slot,
                .radius = static_cast<std::uint8_t>(radius),
                .team = setup.team_of(units.player[slot]),
                .flies = type.size == 0 && setup.movement_classes[type.movement_class].flies,
                .structure = type.size != 0,
                .cloaked = (units.conditions[slot] & sim::kCloaked) != 0};
  viewer.detection = std::min(sight_in_cells(senses.detection), radius) & kMaxSightCells;
  locate(viewer, units.place(slot));
  insert(viewer);
  stir(viewer);
}

void Viewers::locate(Viewer& viewer, Place place) const {
  const Cell cell = viewer.flies ? cell_of(place.at) : viewshed_.standing_cell(place);
  viewer.x = static_cast<std::int16_t>(std::clamp(cell.x, 0, last_cell_.x));
  viewer.y = static_cast<std::int16_t>(std::clamp(cell.y, 0, last_cell_.y));
  viewer.height = on_level_ && !viewer.flies ? place.height : 0;
  viewer.level = viewshed_.level_at(viewer.cell());
}

void Viewers::insert(const Viewer& viewer) {
  Bucket& bucket = buckets_[bucket_of(viewer)];
  homes_[viewer.slot] = {bucket_of(viewer), static_cast<std::uint32_t>(bucket.viewers.size())};
  bucket.viewers.push_back(viewer);
  bucket.structure_count += viewer.structure ? 1 : 0;
}

void Viewers::remove(std::uint32_t slot) {
  if (!has(slot)) return;
  const Home home = homes_[slot];
  Bucket& bucket = buckets_[home.bucket];
  Viewer& gone = bucket.viewers[home.index];
  stir(gone);
  bucket.structure_count -= gone.structure ? 1 : 0;
  gone = bucket.viewers.back();
  homes_[gone.slot].index = home.index;
  bucket.viewers.pop_back();
  homes_[slot] = {};
}

void Viewers::levels_changed(CellRect cells) {
  for_buckets(cells, [&](std::span<const Viewer> bucket, bool) {
    for (const Viewer& viewer : bucket) {
      const Home home = homes_[viewer.slot];
      buckets_[home.bucket].viewers[home.index].level = viewshed_.level_at(viewer.cell());
    }
  });
}

void Viewers::stir(const Viewer& viewer) {
  std::uint16_t& teams = stirred_teams_[bucket_of(viewer)];
  if (teams == 0 && viewer.team != 0) stirred_.push_back(bucket_of(viewer));
  teams |= sim::team_bit(viewer.team);
}

void Viewers::follow(const sim::World& world) {
  const sim::UnitsView units = world.units();
  parts_.resize((homes_.size() + kSlotsInAJob - 1) / kSlotsInAJob);
  world.threads().run_parts(homes_.size(), kSlotsInAJob,
                            [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                              std::array<std::uint32_t, kSlotsInAJob> slots;
                              const std::size_t count = list_moved(units, begin, end, slots);
                              relocate(units, std::span(slots).first(count), parts_[part]);
                            });
  for (const Part& part : parts_) {
    for (const Viewer& viewer : part.moved) stir(viewer);
    for (const Viewer& viewer : part.leavers) {
      remove(viewer.slot);
      insert(viewer);
    }
  }
}

// Returns how many it has written to `slots`.
std::size_t Viewers::list_moved(const sim::UnitsView& units, std::uint32_t begin, std::uint32_t end,
                                std::span<std::uint32_t> slots) const {
  std::size_t found = 0;
  // On a level, where in its cell a unit stands can decide which side of a wall it is on.
  const int shift = on_level_ ? 0 : kCellShift;
  for (std::uint32_t first = begin; first < end; first += kSlotsAtOnce) {
    const std::size_t count = std::min(kSlotsAtOnce, end - first);
    const Coord *x = &units.x[first], *y = &units.y[first], *old_x = &x_[first],
                *old_y = &y_[first];
    std::array<Coord, kSlotsAtOnce> differences;
    Coord any = 0;
    for (std::size_t i = 0; i < count; ++i)
      any |= differences[i] = ((x[i] ^ old_x[i]) | (y[i] ^ old_y[i])) >> shift;
    for (std::size_t i = 0; on_level_ && i < count; ++i)
      any |= differences[i] |= units.height[first + i] ^ height_[first + i];
    if (any == 0) continue;
    // They are listed without a branch, which would often be mispredicted.
    for (std::uint32_t i = 0; i < count; ++i) {
      slots[found] = first + i;
      found += differences[i] != 0 ? 1 : 0;
    }
  }
  return found;
}

void Viewers::relocate(const sim::UnitsView& units, std::span<const std::uint32_t> slots,
                       Part& part) {
  // The viewers are seldom in the cache, so all are asked for first.
  for (const std::uint32_t slot : slots) {
    x_[slot] = units.x[slot];
    y_[slot] = units.y[slot];
    if (on_level_) height_[slot] = units.height[slot];
    if (homes_[slot].bucket != kNoBucket) sim::prefetch(&(*this)[slot]);
  }
  part.moved.clear();
  part.leavers.clear();
  for (const std::uint32_t slot : slots) {
    const Home home = homes_[slot];
    if (home.bucket == kNoBucket) continue;
    Viewer& stored = buckets_[home.bucket].viewers[home.index];
    Viewer& viewer = part.moved.emplace_back(stored);
    locate(viewer, {units.at(slot), on_level_ ? units.height[slot] : 0});
    if (viewer.cell() == stored.cell() && viewer.height == stored.height) {
      part.moved.pop_back();
    } else if (bucket_of(viewer) != home.bucket) {
      part.leavers.push_back(viewer);
    } else {
      // Member by member, since reading it whole would wait for the level to come from memory.
      stored.x = viewer.x;
      stored.y = viewer.y;
      stored.height = viewer.height;
      stored.level = viewer.level;
    }
  }
}

}  // namespace tickmarch::server
