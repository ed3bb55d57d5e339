// Fog of war: which cells and which units each team sees.
//
// Each team has a VisibilityMap, a bit for each cell, which is rebuilt from all of its units every
// kVisibilityInterval ticks. From those, each unit gets a mask of the teams that see it. The masks
// are part of the hashed state, since modes and routes depend on them. What a team remembers, and
// what its clients are told, is left to TeamView.
#pragma once

#include <optional>

#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/server/game/slots/changed_slots.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// Visibility is recomputed every fourth tick, for all teams at once.
inline constexpr sim::Tick kVisibilityInterval = 4;

class Fog {
 public:
  // Without elevations there is no fog, and everyone sees everything.
  Fog(const sim::World& world, const game::Elevations* elevations, int player_count);

  // Recomputes visibility if it is due. Both mark each slot whose seen_by() changes.
  void after_step(const sim::World& world, ChangedSlots& changed);
  void recompute(const sim::World& world, ChangedSlots& changed);
  // Lets each team's nav graph learn of the edits and structures that the team sees.
  void reveal_edits(sim::World& world) const;
  // Every team knows where the neutral structures stand at the start.
  void reveal_neutrals(sim::World& world) const;
  void spawned(const sim::World& world, std::uint32_t slot);
  void removed(std::uint32_t slot) { seen_by_[slot] = 0; }
  void ground_changed(const maps::Terrain& ground, CellRect cells);

  // By slot: bit n is set if team n + 1 sees the unit.
  std::span<const std::uint16_t> seen_by() const { return seen_by_; }
  bool sees(sim::TeamId team, Cell cell) const;
  bool sees_any(sim::TeamId team, CellRect cells) const;

  static void fields(auto& self, auto& archive) {
    archive(self.seen_by_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      for (auto& team : self.teams_) archive(team.visibility);
    }
  }

 private:
  struct Team {
    sim::TeamId id;
    VisibilityMap visibility;
  };

  const VisibilityMap* visibility_of(sim::TeamId team) const;
  void update_seen_by(const sim::World& world, ChangedSlots& changed);
  std::uint16_t teams_seeing(const sim::Setup& setup, const sim::UnitsView& units,
                             std::uint32_t slot) const;

  std::optional<Viewshed> viewshed_;
  std::vector<Team> teams_;
  std::array<std::uint8_t, sim::kMaxPlayers + 1> index_of_team_{};  // 1 + its index, or 0
  std::vector<std::uint16_t> seen_by_;
};

}  // namespace tickmarch::server
