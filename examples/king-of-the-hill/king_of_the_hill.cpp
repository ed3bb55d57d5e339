// King of the hill: the team that is alone on the hill scores, and the first to 60 points wins.
// Each player has a squad, which sets out for the hill. A shout scatters the enemies nearby.
#include <bit>

#include "tickmarch/server/mode.h"
#include "tickmarch/server/rules.h"
#include "tickmarch/tools/main.h"

namespace {

using namespace tickmarch;
using namespace tickmarch::game;

constexpr Coord kHillRadius = 6 * kCell, kShoutRadius = 4 * kCell;
constexpr int kSquad = 8, kWinningPoints = 60, kSecondsBetweenShouts = 10;
// Indices into the lists in main().
constexpr int kOnHill = 0, kPoints = 0;
constexpr OrderKind kShout = own_order(0);

class KingOfTheHill : public Mode {
 public:
  void start(Game& game) override {
    const std::uint8_t soldier = game.rules().type_named("infantry").value_or(0);
    const Place middle{centre_of({game.terrain().width() / 2, game.terrain().height() / 2})};
    hill_ = game.nearest_reachable(1, soldier, {centre_of(game.starts().front())}, middle).at;
    next_shout_.resize(game.player_count() + 1);
    for (PlayerId player = 1; player <= game.player_count(); ++player) {
      for (int i = 0; i < kSquad; ++i) {
        const Vec2 at = centre_of(game.starts()[player - 1]) + Vec2{i % 3 * kCell, i / 3 * kCell};
        if (const Result<UnitId> unit = game.spawn(player, soldier, {at}))
          game.move(*unit, {hill_});
      }
    }
  }

  // Decides whether an order is accepted. order() then carries it out.
  Result<void> check(const Game& game, const Order& order) const override {
    if (order.kind != kShout) return {};
    if (order.units.size() != 1) return fail("one unit shouts");
    if (game.tick() < next_shout_[order.player]) return fail("your units are still hoarse");
    return {};
  }

  void order(Game& game, const Order& order) override {
    if (order.kind != kShout) return Mode::order(game, order);
    next_shout_[order.player] = game.tick() + kSecondsBetweenShouts * game.ticks_per_second();
    const Vec2 shouter = game.place_of(order.units.front()).at;
    game.units_near(shouter, kShoutRadius, game.enemies_of(order.player), found_);
    for (const UnitId enemy : found_) {
      const Vec2 at = game.place_of(enemy).at;
      game.move(enemy, {at + with_length(at - shouter, 3 * kHillRadius)});
    }
  }

  // Once a second, awards a point if exactly one team is on the hill.
  void tick(Game& game) override {
    if (game.tick() % game.ticks_per_second() != 0) return;
    for (const UnitId unit : game.units()) game.set_field(unit, kOnHill, 0);
    game.units_near(hill_, kHillRadius, kAllTeams, found_);
    Teams present = 0;
    for (const UnitId unit : found_) {
      game.set_field(unit, kOnHill, 1);
      present |= Teams{1} << game.team_of(game.owner_of(unit));
    }
    if (std::popcount(present) != 1) return;

    Outcome victory{"victory"};
    for (PlayerId player = 1; player <= game.player_count(); ++player) {
      if ((present >> game.team_of(player) & 1) == 0) continue;
      const int points = game.player_field(player, kPoints) + 1;
      game.set_player_field(player, kPoints, points);
      if (points == kWinningPoints) victory.winners.push_back(player);
    }
    if (!victory.winners.empty()) game.finish(victory);
  }

  // Lists the mode's state, which is hashed and saved with the match.
  void keep(Keeper& keeper) override { keeper(hill_, next_shout_); }

 private:
  Vec2 hill_;
  std::vector<Tick> next_shout_;  // by player
  std::vector<UnitId> found_;     // a scratch buffer, so it is not saved
};

}  // namespace

int main(int argc, char** argv) {
  const ModeInfo mode{.name = "king-of-the-hill",
                      .make = [] { return std::make_unique<KingOfTheHill>(); },
                      .fog = true,
                      .orders = {"shout"},
                      .unit_fields = {{"on_hill"}},
                      .player_fields = {"points"}};
  return tickmarch::main(argc, argv, {mode});
}
