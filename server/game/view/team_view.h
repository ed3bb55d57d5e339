// What one team knows of a match. Everything that its players and bots are told comes from here, so
// this is where the fog of war is enforced.
//
// Two matches that differ only in what a team has not seen must give it identical views. So under
// fog a team has unit ids of its own (KnownUnits) and its own copy of the ground (KnownGround). A
// view only reads the simulation, and is not hashed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/game/view/known_ground.h"
#include "tickmarch/server/game/view/known_units.h"
#include "tickmarch/server/game/view/unit_frame.h"

namespace tickmarch::server {

class TeamView {
 public:
  // Team 0, and any team without fog, sees everything under the simulation's own ids.
  TeamView(const Simulation& simulation, sim::TeamId team);
  // The same view of a clone of its simulation.
  TeamView(const TeamView& other, const Simulation& clone);
  // A plain copy would point into the arrays of the original.
  TeamView(TeamView&&) = default;
  TeamView& operator=(TeamView&&) = default;

  // Call after every step, since a team knows only what it has seen along the way. Different
  // views may be updated at once.
  void update(const Simulation& simulation);

  // All valid until the next update or step. Remembered structures are in the frame, as last seen.
  const UnitFrame& frame() const { return frame_; }
  const maps::Terrain& terrain() const { return ground_ ? ground_->terrain() : *whole_ground_; }
  std::span<const CellRect> terrain_changes() const {
    return ground_ ? ground_->changes() : edited_;
  }
  // In this view's ids. Removed is for all who watch the view, and the others are for those who
  // may order the unit.
  std::span<const game::Event> events() const { return events_; }

  // Those that the team gets, in this view's ids. An end at a unit that it does not see has none.
  std::span<const game::Effect> effects() const { return units_ ? units_->effects() : effects_; }

  // Turns the ids in a player's order from this view's into the simulation's, and drops units that
  // died while the order was on its way. Simulation::check() comes next.
  Result<sim::Order> translate(sim::Order order, sim::PlayerId player) const;
  // The simulation's slot for one of this view's ids, if that unit is in sight.
  std::optional<std::uint32_t> slot_behind(game::UnitId unit) const;

  // Load what a view of the same team saved, beside the same state of the simulation.
  void save(sim::Writer& writer, const Simulation& simulation) const;
  void load(sim::Reader& reader, const Simulation& simulation);
  // Under fog, adds what the team knows to the simulation's situation.
  void remember(const Simulation& simulation, Situation& situation) const;

 private:
  void refresh(const Simulation& simulation);
  game::UnitId real_id(game::UnitId unit) const;

  sim::TeamId team_;
  // Only under fog.
  std::optional<KnownUnits> units_;
  std::optional<KnownGround> ground_;
  // Only without fog.
  const maps::Terrain* whole_ground_ = nullptr;
  std::vector<CellRect> edited_;
  std::vector<game::Effect> effects_;

  std::array<std::uint32_t, sim::kMaxPlayers + 1> controls_{};  // by player: kControlsStatus
  UnitFrame frame_;
  std::span<const game::Event> events_;
};

}  // namespace tickmarch::server
