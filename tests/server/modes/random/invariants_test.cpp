// Whatever valid orders and edits a match gets, these hold after every tick.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "tickmarch/server/game/match/migration.h"
#include "tickmarch/server/game/replay/snapshot.h"
#include "tickmarch/server/game/view/team_view.h"
#include "tickmarch/server/modes/skirmish/layout.h"
#include "tickmarch/server/modes/skirmish/products.h"
#include "tickmarch/tests/server/modes/random/meddler.h"
#include "tickmarch/tests/server/modes/random/order_witness.h"
#include "tickmarch/tests/server/modes/random/random_match.h"

namespace tickmarch::server {
namespace {

constexpr sim::Tick kTicks = 250;

class Inspector {
 public:
  explicit Inspector(const Simulation& match) : match_(match), view_(match, 1) { remember(); }

  void check() {
    for (const game::UnitId unit : game_.units()) check_unit(unit);
    remember();
    check_view();
    if (setup_.path_budget > sim::kMaxStepWork) {
      EXPECT_LE(match_.world().path_stats().work_last_tick, 2 * setup_.path_budget);
    }
    if (match_.scenario().mode.name == "skirmish") check_books();
  }

 private:
  void remember() {
    before_.clear();
    for (const game::UnitId unit : game_.units()) {
      if (game_.carrier_of(unit) == game::kNoUnit) before_[unit] = game_.place_of(unit).at;
      jolts_before_[unit] = jolts_of(unit);
    }
    terrain_before_ = game_.terrain();
  }

  bool fits(const sim::UnitType& type, Vec2 at, const maps::Terrain& terrain) const {
    const Vec2 reach{type.radius, type.radius};
    for (int y = cell_of(at - reach).y; y <= cell_of(at + reach).y; ++y) {
      for (int x = cell_of(at - reach).x; x <= cell_of(at + reach).x; ++x) {
        if (terrain.factor(costs_of(type), {x, y}) == 0) return false;
      }
    }
    return true;
  }

  const maps::Costs& costs_of(const sim::UnitType& type) const {
    return setup_.movement_classes[type.movement_class].costs;
  }

  // One that lands on a building which it did not know of is as good as built on.
  bool hopped(Vec2 from, Vec2 to, const sim::UnitType& type) const {
    const Coord near = 2 * kCell + type.radius + type.speed / setup_.ticks_per_second;
    return std::ranges::any_of(setup_.map.links, [&](const maps::Link& link) {
      return within(from, link.from.at, near) && within(to, link.to.at, near);
    });
  }

  std::int32_t jolts_of(game::UnitId unit) const {
    const std::vector<game::Field>& fields = game_.info().unit_fields;
    const auto field = std::ranges::find(fields, kJoltedField, &game::Field::name);
    return field == fields.end() ? 0 : game_.field(unit, static_cast<int>(field - fields.begin()));
  }

  bool is_in_a_gate(Vec2 at) const {
    std::vector<game::UnitId> found;
    game_.units_near(at, 0, game::kAllTeams, found);
    return std::ranges::any_of(
        found, [&](game::UnitId unit) { return game_.types()[game_.type_of(unit)].gate; });
  }

  void check_unit(game::UnitId unit) {
    const sim::UnitType& type = setup_.unit_types[game_.type_of(unit)];
    const Vec2 at = game_.place_of(unit).at;
    ASSERT_TRUE(game_.terrain().contains(cell_of(at))) << "unit " << unit << " left the map";
    if (game_.owner_of(unit) != sim::kNeutral) {
      EXPECT_TRUE(game_.sees(game_.team_of(game_.owner_of(unit)), unit)) << "unit " << unit;
    }
    if (const game::UnitId carrier = game_.carrier_of(unit); carrier != game::kNoUnit) {
      EXPECT_TRUE(at == game_.place_of(carrier).at) << "unit " << unit << " left its carrier";
      return;
    }
    const auto before = before_.find(unit);
    if (before == before_.end() || jolts_of(unit) != jolts_before_[unit]) {
      digging_until_[unit] = match_.tick() + 1;
      return;
    }
    if (type.size != 0) {
      EXPECT_TRUE(at == before->second) << "structure " << unit << " moved";
    } else if (terrain_before_.factor(costs_of(type), cell_of(before->second)) == 0 ||
               game_.terrain().factor(costs_of(type), cell_of(before->second)) == 0 ||
               hopped(before->second, at, type)) {
      // It goes straight to the nearest open ground, through whatever lies between.
      digging_until_[unit] = match_.tick() + setup_.ticks_per_second;
    } else if (match_.tick() > digging_until_[unit] && !is_in_a_gate(at) &&
               terrain_before_.factor(costs_of(type), cell_of(at)) == 0 &&
               game_.terrain().factor(costs_of(type), cell_of(at)) == 0) {
      // Only a unit that was already up against a wall may be in one now.
      EXPECT_FALSE(fits(type, before->second, terrain_before_) &&
                   fits(type, before->second, game_.terrain()))
          << "unit " << unit << " of radius " << type.radius << " went from " << before->second.x
          << "," << before->second.y << " into a wall at " << at.x << "," << at.y;
    }
  }

  // Structures are left out, since a team remembers them.
  void check_view() {
    view_.update(match_);
    const UnitFrame frame = view_.frame();
    int shown = 0, seen = 0;
    for (std::size_t slot = 0; slot < frame.player.size(); ++slot) {
      if (frame.player[slot] != 0 && setup_.unit_types[frame.type[slot]].size == 0) ++shown;
    }
    for (const game::UnitId unit : game_.units()) {
      if (game_.sees(1, unit) && setup_.unit_types[game_.type_of(unit)].size == 0) ++seen;
    }
    EXPECT_EQ(shown, seen);
  }

  void check_books() const {
    using namespace skirmish;
    const game::Rules& rules = game_.rules();
    for (sim::PlayerId player = 1; player <= game_.player_count(); ++player) {
      const auto has = [&](int field) { return std::int64_t{game_.player_field(player, field)}; };
      for (int field = 0; field < kPlayerFields; ++field) EXPECT_GE(has(field), 0) << field;
      std::int64_t stock = 0, supply = 0;
      for (int resource = 0; resource < std::ssize(rules.resources); ++resource)
        stock += has(Layout(rules, game_.info()).stock(resource));
      EXPECT_EQ(stock, worth_of(rules.start_resources) + has(Gathered) - has(Spent));
      for (const game::UnitId unit : game_.units()) {
        if (game_.owner_of(unit) == player) supply += rules.traits[game_.type_of(unit)].supply;
      }
      EXPECT_GE(has(Supply), supply);
    }
    for (const game::UnitId unit : game_.units()) {
      const int most = game_.rules().traits[game_.type_of(unit)].health;
      if (most == 0) continue;
      EXPECT_GT(game_.field(unit, Health), 0) << "unit " << unit;
      EXPECT_LE(game_.field(unit, Health), most) << "unit " << unit;
    }
  }

  const Simulation& match_;
  const game::Game& game_ = match_.game();
  const sim::Setup& setup_ = match_.scenario().setup;
  TeamView view_;
  std::map<game::UnitId, Vec2> before_;
  std::map<game::UnitId, std::int32_t> jolts_before_;
  std::map<game::UnitId, sim::Tick> digging_until_;
  maps::Terrain terrain_before_;
};

// With nothing changed, a match that is migrated has the same units, and plays.
void expect_to_migrate(const MatchState& state) {
  const Simulation& match = state.simulation;
  const Scenario& scenario = match.scenario();
  Result<Simulation> moved = Simulation::create(
      std::make_shared<Scenario>(
          migrated(scenario, situation_of(state), scenario.mode, scenario.rules).value()),
      {.map = match.world().prepared_map()});
  ASSERT_TRUE(moved) << moved.error();
  const game::Game &was = match.game(), &is = moved->game();
  EXPECT_EQ(moved->ground(), match.ground());
  ASSERT_TRUE(std::ranges::equal(is.units(), was.units()));
  for (const game::UnitId unit : was.units()) {
    const auto facts_in = [&](const game::Game& game) {
      return std::tuple(game.owner_of(unit), game.type_of(unit), game.place_of(unit).at.x,
                        game.place_of(unit).at.y, game.frozen(unit), game.cloaked(unit),
                        game.carrier_of(unit), game.speed_of(unit), game.horde_of(unit));
    };
    ASSERT_EQ(facts_in(is), facts_in(was)) << unit;
  }
  TeamViews views(*moved);
  for (int step = 0; step < 5; ++step) {
    moved->step({});
    views.update(*moved);
  }
}

// Beside it runs a twin that computes in another way, is saved and loaded now and then, and is
// given only the orders that were accepted.
std::size_t play(std::uint64_t seed) {
  // Waking a thread costs more than a tick of so few units, so most go without.
  const sim::Execution other_way{.threads = seed % 15 == 0 ? 2 : 1, .vectorised = false};
  const std::shared_ptr<const Scenario> scenario = random_scenario(seed);
  std::size_t carried_out = 0;
  // A meddler's own orders would mislead the witness.
  const bool has_witness = scenario->mode.sides.empty();
  MatchState first(
      Simulation::create(has_witness ? with_order_witness(*scenario, carried_out) : scenario)
          .value());
  MatchState second(Simulation::create(scenario, other_way).value());
  Simulation &match = first.simulation, &twin = second.simulation;
  Inspector inspector(match);
  Random random(~seed);
  std::size_t orders = 0;
  while (match.tick() < kTicks && !match.outcome() && !::testing::Test::HasFailure()) {
    SCOPED_TRACE("tick " + std::to_string(match.tick()));
    if (random.below(120) == 0) {
      // A replay's snapshots are verified by their bytes.
      EXPECT_TRUE(take_snapshot(first) == take_snapshot(second));
      second = match.tick() % 3 == 0
                   ? second.clone(other_way)
                   : load_snapshot(scenario, take_snapshot(second), other_way).value();
      expect_to_migrate(second);
    }
    const sim::TickInput input = random_input(match, random);
    match.step(input);
    sim::TickInput accepted{.edits = input.edits};
    for (std::size_t i = 0; i < input.orders.size(); ++i) {
      if (match.verdicts()[i]) accepted.orders.push_back(input.orders[i]);
    }
    orders += accepted.orders.size();
    EXPECT_EQ(carried_out, has_witness ? orders : 0);
    twin.step(accepted);
    first.views.update(match);
    second.views.update(twin);
    EXPECT_EQ(match.hash().parts, twin.hash().parts);
    inspector.check();
  }
  return orders;
}

std::uint64_t setting(const char* variable, std::uint64_t fallback) {
  const char* text = std::getenv(variable);
  return text == nullptr ? fallback : std::stoull(text);
}

TEST(RandomMatches, KeepTheirInvariants) {
  const std::uint64_t first = setting("MATCH_SEED", 0), count = setting("MATCH_COUNT", 32);
  std::size_t orders = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    SCOPED_TRACE("again: MATCH_SEED=" + std::to_string(seed) + " MATCH_COUNT=1");
    ASSERT_NO_THROW(orders += play(seed));
  }
  if (HasFailure()) return;
  EXPECT_GT(orders, 20 * (count - 1)) << "too few orders were accepted to mean anything";
}

}  // namespace
}  // namespace tickmarch::server
