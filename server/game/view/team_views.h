// The views of one match: that of team 0, which sees everything, and under fog one for each team
// that has a seat.
#pragma once

#include <array>
#include <vector>

#include "tickmarch/server/game/view/team_view.h"

namespace tickmarch::server {

// With fewer units, a match's views and bots take less time than waking a thread to help.
inline constexpr std::size_t kLeastUnitsForThreads = 2000;

class TeamViews {
 public:
  explicit TeamViews(const Simulation& simulation);
  // The same views of a clone of their simulation.
  TeamViews(const TeamViews& other, const Simulation& clone);

  // Call after every step.
  void update(const Simulation& simulation);

  // Without fog, and for 0, both give the view that sees everything. Otherwise they throw
  // std::out_of_range for one that has no seat.
  const TeamView& of_team(sim::TeamId team) const { return views_.at(by_team_.at(team)); }
  const TeamView& of_player(sim::PlayerId player) const { return views_.at(by_player_.at(player)); }

  // As in TeamView.
  void save(sim::Writer& writer, const Simulation& simulation) const;
  void load(sim::Reader& reader, const Simulation& simulation);
  void remember(const Simulation& simulation, Situation& situation) const;

 private:
  std::vector<TeamView> views_;
  std::array<std::uint8_t, sim::kMaxPlayers + 1> by_team_{}, by_player_{};
};

}  // namespace tickmarch::server
