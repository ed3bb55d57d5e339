// A small skirmish to set up by hand. It is audited on every tick. Places are in cells.
#pragma once

#include <functional>

#include "tickmarch/server/modes/bots/audit.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::testing {

using game::UnitId;
using Units = std::vector<UnitId>;

Vec2 cells(double x, double y);
// The built-in rules, with one piece of their text replaced.
server::SharedRules rules_with(std::string_view text, std::string_view replacement);

class Arena {
 public:
  explicit Arena(server::SharedRules rules = server::default_rules());

  server::Scenario scenario;  // 64 by 64 cells of plain; it may be changed until play begins

  UnitId add(int player, std::string_view type, double x, double y);
  // In files of five, from x away from the middle of the map.
  Units add_army(int player, std::string_view type, int count, double x);
  // A house in a corner for players 1 and 2, which keeps the match going.
  void add_homes();

  // The reason for refusing it, or nothing. It applies in the next step.
  std::string give(sim::Order order);
  std::string send(game::OrderKind kind, Units units, Vec2 to, bool queued = false);
  std::string aim(game::OrderKind kind, Units units, UnitId target, bool queued = false);
  std::string make(game::OrderKind kind, Units units, std::string_view type, Vec2 to = {},
                   bool queued = false);

  // An order whose data is one byte.
  std::string set(game::OrderKind kind, Units units, int byte);

  void run(double seconds);
  // The seconds that it took; the test fails if it takes more than `most`.
  double run_until(const std::function<bool()>& done, double most);

  server::Simulation& simulation();
  const game::Game& game() { return simulation().game(); }
  bool alive(UnitId unit) { return game().alive(unit); }
  Vec2 at(UnitId unit) { return game().place_of(unit).at; }
  int field(UnitId unit, skirmish::UnitField index) { return game().field(unit, index); }
  int has(int player, skirmish::PlayerField index);
  int has(int player, std::string_view field);
  Units all(int player, std::string_view type);
  int notices(game::EventKind kind) const;

 private:
  std::uint8_t type_named(std::string_view name) const;
  void step();

  std::optional<server::Simulation> simulation_;
  server::Audit audit_;
  sim::TickInput input_;
  std::vector<game::EventKind> notices_;
};

}  // namespace tickmarch::testing
