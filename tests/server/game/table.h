// A small match whose mode does what the test tells it.
#pragma once

#include <functional>

#include "tickmarch/server/game/view/team_view.h"

namespace tickmarch::server {

constexpr Place place(double x, double y) {
  return {{static_cast<Coord>(x * kCell), static_cast<Coord>(y * kCell)}};
}

class Table {
 public:
  static constexpr std::uint8_t kSoldier = 0, kBird = 1, kHouse = 2, kGate = 3, kGiant = 4;
  static constexpr int kHealth = 0, kPlan = 1, kTarget = 2;  // the plan is secret
  static constexpr sim::OrderKind kAim = game::own_order(0);
  static constexpr std::uint16_t kSpark = game::own_effect(0);

  Table(int width, int height, bool fog, std::vector<sim::TeamId> teams = {1, 2});

  // Runs inside the mode, in a step of its own.
  void act(std::function<void(game::Game&)> action);
  game::UnitId spawn(sim::PlayerId player, std::uint8_t type, Place at);
  void step(int ticks = 1);
  // Steps until the unit is at rest, and returns how many ticks that took; at most 2,000.
  int walk(game::UnitId unit);

  Simulation& simulation();
  const game::Game& game() { return simulation().game(); }
  Vec2 at(game::UnitId unit) { return game().place_of(unit).at; }
  TeamView& view() { return simulation(), *view_; }  // team 1's
  // As player 1's client sends it. Returns the reason if it is refused.
  std::string send(const sim::Order& order);
  // The ids in team 1's view of that player's units.
  std::vector<game::UnitId> ids_of(sim::PlayerId player);

  Scenario scenario;
  sim::TickInput input;
  // All that team 1 was told, a line a tick.
  std::vector<std::string> told;
  // What the mode last heard.
  sim::Order last_order;
  std::vector<game::Event> events;
  std::vector<sim::Order> begun;  // each with the unit that began it
  std::function<void(game::Game&, game::UnitId)> on_begun;
  // For the mode's next start() or tick().
  std::vector<std::function<void(game::Game&)>> actions;

 private:
  std::optional<Simulation> simulation_;
  std::optional<TeamView> view_;
};

}  // namespace tickmarch::server
