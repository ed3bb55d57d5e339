#include "tickmarch/server/game/view/team_views.h"

#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {

TeamViews::TeamViews(const Simulation& simulation) {
  constexpr std::uint8_t kNoView = UINT8_MAX;
  const game::Game& game = simulation.game();
  views_.reserve(game.player_count() + 1);
  views_.emplace_back(simulation, 0);
  if (!simulation.scenario().fog) return;
  by_team_.fill(kNoView);
  by_player_.fill(kNoView);
  by_team_[0] = by_player_[0] = 0;
  for (sim::PlayerId player = 1; player <= game.player_count(); ++player) {
    const sim::TeamId team = game.team_of(player);
    if (by_team_[team] == kNoView) {
      by_team_[team] = static_cast<std::uint8_t>(views_.size());
      views_.emplace_back(simulation, team);
    }
    by_player_[player] = by_team_[team];
  }
}

TeamViews::TeamViews(const TeamViews& other, const Simulation& clone)
    : by_team_(other.by_team_), by_player_(other.by_player_) {
  views_.reserve(other.views_.size());
  for (const TeamView& view : other.views_) views_.emplace_back(view, clone);
}

void TeamViews::update(const Simulation& simulation) {
  if (views_.size() == 1 || simulation.units().size() < kLeastUnitsForThreads) {
    for (TeamView& view : views_) view.update(simulation);
    return;
  }
  simulation.world().threads().run(static_cast<std::uint32_t>(views_.size()),
                                   [&](std::uint32_t index) { views_[index].update(simulation); });
}

void TeamViews::save(sim::Writer& writer, const Simulation& simulation) const {
  for (const TeamView& view : views_) view.save(writer, simulation);
}

void TeamViews::load(sim::Reader& reader, const Simulation& simulation) {
  for (TeamView& view : views_) view.load(reader, simulation);
}

void TeamViews::remember(const Simulation& simulation, Situation& situation) const {
  for (const TeamView& view : views_) view.remember(simulation, situation);
}

}  // namespace tickmarch::server
