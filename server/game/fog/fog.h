// Fog of war: which cells and which units each team sees.
//
// A SightMap has the cells, each as it was at its last turn. After every step, a unit is seen by
// its own team, by those with which that shares its sight, and by those that see its cell and, if
// it is cloaked, detect there. Those masks are part of the hashed state, since
// modes and routes depend on them. What a team remembers, and what its clients are told, is left to
// TeamView.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tickmarch/server/game/fog/sight_map.h"
#include "tickmarch/server/game/slots/changed_slots.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

class Fog {
 public:
  // Without elevations there is no fog, and everyone sees everything.
  Fog(const sim::World& world, const game::Elevations* elevations, int player_count);

  // The first recomputes the part of the map that is due, and the second all of it. Both mark each
  // slot whose seen_by() changes.
  void after_step(const sim::World& world, ChangedSlots& changed);
  void recompute(const sim::World& world, ChangedSlots& changed);
  // Lets each team's nav graph learn of the edits and structures that the team sees. Call it once
  // after each of the two above.
  void reveal_edits(sim::World& world) const;
  // Lets the graphs learn of the structures that their teams know at the start. `known_to` is as
  // seen_by().
  void reveal_structures(sim::World& world, std::span<const std::uint16_t> known_to) const;
  // For a unit that is new, or has changed in any way but by walking.
  void put(const sim::World& world, std::uint32_t slot, Senses senses, ChangedSlots& changed);
  void removed(std::uint32_t slot);
  void ground_changed(const maps::Terrain& ground, CellRect cells);

  void share_sight(const sim::World& world, sim::TeamId from, sim::TeamId to, bool shared,
                   ChangedSlots& changed);
  void reveal(const Reveal& reveal);
  const SightGrants& grants() const { return grants_; }

  // By slot: bit n is set if team n + 1 sees the unit.
  std::span<const std::uint16_t> seen_by() const { return seen_by_; }
  std::uint16_t teams_seeing(Cell cell) const;
  bool sees(sim::TeamId team, Cell cell) const;
  bool sees_any(sim::TeamId team, CellRect cells) const;
  // Boxes that cover the cells which came into the team's sight in the last step.
  std::span<const CellRect> newly_seen(sim::TeamId team) const;

  static void fields(auto& self, auto& archive) {
    archive(self.seen_by_, self.grants_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      if (self.vision_) archive(self.vision_->sight);
    }
  }

 private:
  struct Vision {
    Vision(const sim::World& world, const game::Elevations& elevations);

    Viewshed viewshed;
    Viewers viewers;
    SightMap sight;
  };
  struct Sighting {
    std::uint32_t slot;
    std::uint16_t seen_by;
  };
  // The masks that one job found to have changed.
  struct alignas(64) Part {
    std::vector<Sighting> sightings;
  };

  void update(const sim::World& world, std::optional<sim::Tick> tick, ChangedSlots& changed);
  void update_seen_by(const sim::World& world, ChangedSlots& changed);
  void update_seen_by(const sim::World& world, std::uint32_t slot, ChangedSlots& changed);
  void invalidate(CellRect cells, std::uint16_t teams);
  std::uint16_t teams_seeing(const sim::World& world, const Viewer& viewer) const;

  std::unique_ptr<Vision> vision_;  // null without fog
  std::uint16_t teams_ = 0;         // a bit for each team in the match
  SightGrants grants_;
  std::vector<std::uint16_t> seen_by_;
  std::vector<Part> parts_;
};

}  // namespace tickmarch::server
