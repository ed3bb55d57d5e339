// A snapshot is the exact state of a match: its simulation and its teams' views. The same history
// always gives the same bytes.
//
// Loading finds damage by a checksum, but does not check the state itself, which no engine could do
// for a studio's own mode. A forged snapshot can therefore crash the program.
#pragma once

#include "tickmarch/server/game/replay/chunks.h"
#include "tickmarch/server/game/view/team_views.h"

namespace tickmarch::server {

// A simulation with the views that have followed it.
struct MatchState {
  explicit MatchState(Simulation begun) : simulation(std::move(begun)), views(simulation) {}
  MatchState(Simulation cloned, const TeamViews& original)
      : simulation(std::move(cloned)), views(original, simulation) {}

  MatchState clone(const sim::Execution& execution) const;

  Simulation simulation;
  TeamViews views;
};

Buffer take_snapshot(const MatchState& state);
Result<MatchState> load_snapshot(std::shared_ptr<const Scenario> scenario, Bytes snapshot,
                                 const sim::Execution& execution);
// With what the teams remember.
Situation situation_of(const MatchState& state);

}  // namespace tickmarch::server
