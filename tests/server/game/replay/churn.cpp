#include "tickmarch/tests/server/game/replay/churn.h"

#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::server {
namespace {

class Churn : public game::Mode {
 public:
  void start(game::Game& game) override {
    std::ignore = game.edit({maps::EditKind::Block, {{1, 1}, {2, 2}}});
  }

  void order(game::Game& game, const game::Order& order) override {
    game.set_player_field(order.player, 1, order.data.at(1));
  }

  void tick(game::Game& game) override {
    const auto tick = static_cast<int>(game.tick());
    const auto player = static_cast<game::PlayerId>(1 + tick % 2);
    const auto random = [&](std::size_t bound) {
      return static_cast<int>(game.random(player, static_cast<std::uint32_t>(bound)));
    };
    const auto anywhere = [&] { return Place{centre_of({4 + random(40), 4 + random(40)})}; };
    const auto anyone = [&] { return game.units()[random(game.units().size())]; };

    game.move(game.spawn(player, static_cast<std::uint8_t>(random(2)), anywhere()).value(),
              anywhere());
    if (tick % 5 == 4) game.remove(anyone());
    game.set_field(anyone(), 0, random(2) == 0 ? INT32_MIN : INT32_MAX);
    game.set_field(anyone(), 1, static_cast<std::int32_t>(anyone()));
    game.set_player_field(player, 0, tick);
    if (tick % 50 == 25) game.notify(game::own_notice(0), anyone());
    if (tick % 30 == 0) {
      const auto kind = tick % 90 == 0 ? maps::EditKind::Clear : maps::EditKind::Block;
      std::ignore = game.edit({kind, {{tick / 30, 0}, {tick / 15, 3}}});
    }
    if (game.tick() >= 230) game.finish({"victory", {2}});
  }
};

Scenario plan() {
  const game::ModeInfo churn{.name = "churn",
                             .version = 3,
                             .make = [] { return std::make_unique<Churn>(); },
                             .lobby = false,
                             .orders = {"bid"},
                             .notices = {"blessed"},
                             .unit_fields = {{"luck", true}, {"rival", false, true}},
                             .player_fields = {"clock", "bid"}};
  Scenario scenario{
      .map_name = "=field", .mode = churn, .rules = default_rules(), .fog = true, .seed = 7};
  scenario.setup.map = {.terrain = {48, 48}, .starts = {{5, 5}, {40, 40}}, .resources = {{9, 9}}};
  scenario.setup.unit_types = {{"ant"}, {.name = "bee", .movement_class = 3, .sight = 3 * kCell}};
  scenario.setup.units = {{1, 0, {centre_of({5, 5})}}, {2, 1, {centre_of({40, 40})}}};
  scenario.setup.teams = {2, 1};
  scenario.script[12].orders.push_back(
      {.player = 2, .kind = game::own_order(0), .target = game::kNoUnit, .data = {0, 99}});
  return scenario;
}

}  // namespace

std::shared_ptr<const Scenario> churn_scenario() {
  static const auto scenario = std::make_shared<const Scenario>(plan());
  return scenario;
}

ModeRegistry modes_with_churn() {
  ModeRegistry modes = built_in_modes();
  (void)modes.add(churn_scenario()->mode);
  return modes;
}

}  // namespace tickmarch::server
