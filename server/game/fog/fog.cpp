#include "tickmarch/server/game/fog/fog.h"

#include <map>
#include <utility>

#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

constexpr std::uint16_t kEveryone = UINT16_MAX;
constexpr std::uint32_t kChangedStripsInAJob = 8;

bool has_team(std::uint16_t teams, sim::TeamId team) {
  return team <= sim::kMaxPlayers && (teams & sim::team_bit(team)) != 0;
}

}  // namespace

Fog::Vision::Vision(const sim::World& world, const game::Elevations& elevations)
    : viewshed(world.ground(), elevations,
               world.level() != nullptr ? &world.level()->solids() : nullptr),
      viewers(world, viewshed),
      sight(world.terrain().width(), world.terrain().height()) {}

Fog::Fog(const sim::World& world, const game::Elevations* elevations, int player_count)
    : seen_by_(world.units().size(), kEveryone) {
  if (elevations == nullptr) return;
  vision_ = std::make_unique<Vision>(world, *elevations);
  for (int player = 1; player <= player_count; ++player)
    teams_ |= sim::team_bit(world.setup().team_of(static_cast<sim::PlayerId>(player)));
  // A save does not say which strips were stale.
  vision_->sight.invalidate(maps::area_of(world.terrain()), teams_);
}

void Fog::after_step(const sim::World& world, ChangedSlots& changed) {
  std::erase_if(grants_.reveals(), [&](const Reveal& reveal) {
    if (world.tick() <= reveal.until) return false;
    invalidate(reveal.cells(), sim::team_bit(static_cast<sim::TeamId>(reveal.team)));
    return true;
  });
  if (vision_) update(world, world.tick(), changed);
}

void Fog::recompute(const sim::World& world, ChangedSlots& changed) {
  if (!vision_) return;
  update(world, std::nullopt, changed);
  const sim::UnitsView units = world.units();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != 0) update_seen_by(world, slot, changed);
  }
}

void Fog::update_seen_by(const sim::World& world, std::uint32_t slot, ChangedSlots& changed) {
  const std::uint16_t seen =
      vision_->viewers.has(slot)
          ? teams_seeing(world, vision_->viewers[slot])
          : grants_.with_takers(sim::team_bit(world.setup().team_of(world.units().player[slot])));
  if (std::exchange(seen_by_[slot], seen) != seen) changed.mark(slot);
}

// For a change in what those teams themselves see there.
void Fog::invalidate(CellRect cells, std::uint16_t teams) {
  if (vision_) vision_->sight.invalidate(cells, grants_.with_takers(teams));
}

void Fog::update(const sim::World& world, std::optional<sim::Tick> tick, ChangedSlots& changed) {
  Viewers& viewers = vision_->viewers;
  viewers.follow(world);
  viewers.take_stirred([&](CellRect cells, std::uint16_t teams) {
    invalidate(maps::grown(cells, viewers.reach()), teams);
  });
  vision_->sight.recompute(tick, {viewers, vision_->viewshed, grants_}, world.threads());
  update_seen_by(world, changed);
}

// Only a unit that has moved, or is in a strip that has changed, can be seen by other teams now.
void Fog::update_seen_by(const sim::World& world, ChangedSlots& changed) {
  const Viewers& viewers = vision_->viewers;
  const std::span<const CellRect> strips = vision_->sight.changed();
  const auto strip_jobs =
      static_cast<std::uint32_t>((strips.size() + kChangedStripsInAJob - 1) / kChangedStripsInAJob);
  const std::uint32_t jobs = strip_jobs + viewers.moved_list_count();
  if (parts_.size() < jobs) parts_.resize(jobs);
  world.threads().run(jobs, [&](std::uint32_t job) {
    const auto check = [&](const Viewer& viewer) {
      const std::uint16_t seen = teams_seeing(world, viewer);
      if (seen != seen_by_[viewer.slot]) parts_[job].sightings.push_back({viewer.slot, seen});
    };
    if (job >= strip_jobs) {
      for (const Viewer& viewer : viewers.moved(job - strip_jobs)) check(viewer);
      return;
    }
    const std::span<const CellRect> rest = strips.subspan(std::size_t{job} * kChangedStripsInAJob);
    for (const CellRect cells :
         rest.first(std::min<std::size_t>(rest.size(), kChangedStripsInAJob))) {
      viewers.for_buckets(cells, [&](std::span<const Viewer> bucket, bool) {
        for (const Viewer& viewer : bucket) {
          if (!viewer.structure) check(viewer);
        }
      });
      // A structure may reach in from outside.
      viewers.for_buckets(
          maps::grown(cells, sim::kMaxStructureSize),
          [&](std::span<const Viewer> bucket, bool has_structures) {
            for (const Viewer& viewer : bucket.first(has_structures ? bucket.size() : 0)) {
              if (viewer.structure) check(viewer);
            }
          });
    }
  });
  for (Part& part : std::span(parts_).first(jobs)) {
    for (const auto [slot, seen] : part.sightings) {
      seen_by_[slot] = seen;
      changed.mark(slot);
    }
    part.sightings.clear();
  }
}

inline std::uint16_t Fog::teams_seeing(const sim::World& world, const Viewer& viewer) const {
  const std::uint16_t own = grants_.with_takers(sim::team_bit(viewer.team));
  if (!viewer.structure) {
    const SightMap& sight = vision_->sight;
    const std::uint16_t seeing =
        sight.teams_seeing(viewer.cell(), viewer.flies ? Strip::kSky : Strip::kGround);
    return own |
           (viewer.cloaked ? seeing & sight.teams_seeing(viewer.cell(), Strip::kDetected) : seeing);
  }
  const sim::UnitsView units = world.units();
  const sim::UnitType& type = world.setup().unit_types[units.type[viewer.slot]];
  return own | vision_->sight.teams_seeing_any(sim::footprint_of(type, units.at(viewer.slot)));
}

void Fog::reveal_edits(sim::World& world) const {
  for (sim::TeamId team = 1; team <= sim::kMaxPlayers; ++team) {
    if (!has_team(teams_, team)) continue;
    world.reveal_edits(team, newly_seen(team),
                       [this, team](CellRect cells) { return sees_any(team, cells); });
  }
}

void Fog::reveal_structures(sim::World& world, std::span<const std::uint16_t> known_to) const {
  const sim::UnitsView units = world.units();
  std::map<std::array<int, 4>, std::uint16_t> sites;
  const auto key = [](CellRect cells) {
    return std::array{cells.low.x, cells.low.y, cells.high.x, cells.high.y};
  };
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (known_to[slot] == 0) continue;
    sites[key(sim::footprint_of(world.setup().unit_types[units.type[slot]], units.at(slot)))] |=
        known_to[slot];
  }
  for (sim::TeamId team = 1; team <= sim::kMaxPlayers; ++team) {
    if (!has_team(teams_, team)) continue;
    world.reveal_edits(team, std::array{maps::area_of(world.terrain())}, [&](CellRect cells) {
      const auto site = sites.find(key(cells));
      return site != sites.end() && has_team(site->second, team);
    });
  }
}

void Fog::put(const sim::World& world, std::uint32_t slot, Senses senses, ChangedSlots& changed) {
  seen_by_.resize(world.units().size());
  if (!vision_) {
    seen_by_[slot] = kEveryone;
    return;
  }
  vision_->viewers.remove(slot);
  vision_->viewers.add(world, slot, senses);
  update_seen_by(world, slot, changed);
}

void Fog::share_sight(const sim::World& world, sim::TeamId from, sim::TeamId to, bool shared,
                      ChangedSlots& changed) {
  grants_.share(from, to, shared);
  if (!vision_) return;
  vision_->sight.invalidate(maps::area_of(world.terrain()), sim::team_bit(to));
  const sim::UnitsView units = world.units();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (world.setup().team_of(units.player[slot]) == from) update_seen_by(world, slot, changed);
  }
}

void Fog::reveal(const Reveal& reveal) {
  grants_.reveals().push_back(reveal);
  invalidate(reveal.cells(), sim::team_bit(static_cast<sim::TeamId>(reveal.team)));
}

void Fog::removed(std::uint32_t slot) {
  if (vision_) vision_->viewers.remove(slot);
  seen_by_[slot] = 0;
}

void Fog::ground_changed(const maps::Terrain& ground, CellRect cells) {
  if (!vision_ || !vision_->viewshed.terrain_changed(ground, cells)) return;
  vision_->viewers.levels_changed(cells);
  vision_->sight.invalidate(maps::grown(cells, vision_->viewers.reach()), teams_);
}

std::uint16_t Fog::teams_seeing(Cell cell) const {
  return vision_ ? vision_->sight.teams_seeing(cell) : kEveryone;
}

bool Fog::sees(sim::TeamId team, Cell cell) const {
  return !vision_ || has_team(vision_->sight.teams_seeing(cell), team);
}

bool Fog::sees_any(sim::TeamId team, CellRect cells) const {
  return !vision_ || has_team(vision_->sight.teams_seeing_any(cells), team);
}

std::span<const CellRect> Fog::newly_seen(sim::TeamId team) const {
  return has_team(teams_, team) ? vision_->sight.newly_seen(team) : std::span<const CellRect>();
}

}  // namespace tickmarch::server
