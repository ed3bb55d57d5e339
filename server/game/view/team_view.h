// What one team knows of a match. All that its players and bots are told comes from here.
#pragma once

#include <memory>

#include "tickmarch/net/host.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class TeamView {
 public:
  // Team 0, and any team without fog, sees everything under the simulation's own ids. Under fog a
  // team has ids of its own, given out as units come into sight.
  TeamView(const Simulation& simulation, sim::TeamId team);
  TeamView(TeamView&&) noexcept;
  TeamView& operator=(TeamView&&) noexcept;
  ~TeamView();

  // After every step.
  void update(const Simulation& simulation);

  // All valid until the next update or step. Remembered structures are in the frame, as last seen.
  net::Frame frame() const;
  const maps::Terrain& terrain() const;
  std::span<const CellRect> terrain_changes() const;
  // In this view's ids. Removed is for all who watch the view, and the others for the owner.
  std::span<const game::Event> events() const;

  // From this view's ids to the simulation's. Simulation::check comes next. Units that have
  // just gone are left out.
  Result<sim::Order> translate(net::Order order, sim::PlayerId player) const;
  // The simulation's slot, for a unit that is in sight.
  std::optional<std::uint32_t> slot_behind(net::UnitId unit) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tickmarch::server
