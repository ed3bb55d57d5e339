#include "tickmarch/tests/server/game/replay/showcase.h"

#include <utility>

#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::server {
namespace {

class Showcase : public game::Mode {
 public:
  explicit Showcase(ShowcaseScript script) : script_(std::move(script)) {}

  void start(game::Game& game) override {
    const auto put = [&](game::PlayerId player, std::uint8_t type, Cell cell) {
      units_.push_back(game.spawn(player, type, {centre_of(cell)}).value());
    };
    put(1, 0, {10, 10});
    put(1, 1, {10, 12});
    put(1, 0, {10, 14});
    put(1, 2, {6, 6});
    put(game.side(0), 0, {40, 40});
    for (game::PlayerId player = 1; player <= game.player_count(); ++player) {
      if (player > 1) put(player, 0, {14, 8 + player});
      game.set_player_field(player, 0, game.choice(player, 0));
    }
  }
  void tick(game::Game& game) override {
    if (script_) script_(game, units_);
  }

 private:
  ShowcaseScript script_;
  std::vector<game::UnitId> units_;
};

}  // namespace

Scenario showcase_scenario(int players, ShowcaseScript script) {
  Scenario scenario{
      .map_name = "field",
      .mode = {.name = "showcase",
               .make = [script = std::move(script)] { return std::make_unique<Showcase>(script); },
               .fog = true,
               .player_fields = {"faction"},
               .effects = {"bolt", "blast"},
               .sides = {"creeps"},
               .choices = {{"faction", {"humans", "orcs", "elves"}}, {"hero", {"mage", "knight"}}}},
      .rules = default_rules(),
      .fog = true};
  scenario.setup.map = {.terrain = {48, 48}};
  scenario.setup.unit_types = {{.name = "scout", .speed = 4 * kCell, .sight = 8 * kCell},
                               {.name = "wagon", .speed = 2 * kCell, .sight = 2 * kCell},
                               {.name = "gate", .sight = 0, .size = 1, .size_y = 3, .gate = true}};
  for (int team = 1; team <= players; ++team)
    scenario.setup.teams.push_back(static_cast<sim::TeamId>(team));
  return scenario;
}

void show_everything(game::Game& game, std::span<const game::UnitId> units) {
  const auto tick = static_cast<std::int32_t>(game.tick());
  game.show({.source = units[0], .target = units[5], .ticks = 3, .values = {tick, -1}});
  if (tick == 40) {
    game.set_speed(units[0], kCell);
    game.set_sight(units[0], 10 * kCell);
    game.set_detection(units[0], 2 * kCell);
    game.face(units[0], {0, kCell});
    game.freeze(units[0], 40);
    (void)game.set_cloaked(units[1], true);
    (void)game.stow(units[2], units[1]);
    (void)game.open_gate(units[3], 0b110);
    game.show({.kind = game::own_effect(1), .from = {centre_of({41, 40})}});
  } else if (tick == 60) {
    game.share_control(1, 2, true);
    game.share_sight(1, 2, true);
    game.set_allied(1, game.team_of(game.side(0)), true);
  } else if (tick == 80) {
    (void)game.let_out(units[2], {centre_of({10, 14})});
    (void)game.set_type(units[2], 1);
    (void)game.set_owner(units[2], 2);
    game.show({.kind = game::own_effect(1), .source = units[4]});
    game.remove(units[4]);
  } else if (tick == 120) {
    game.finish({"victory", {1}});
  }
}

}  // namespace tickmarch::server
