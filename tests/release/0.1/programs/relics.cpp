// A game mode that uses all of the installed server headers. Porters race for the relics at the
// resource sites, and each player may build one wall. It throws when a call does not do as it did.
#include <stdexcept>

#include "tickmarch/server/mode.h"
#include "tickmarch/server/rules.h"
#include "tickmarch/tools/main.h"

#define EXPECT(fact) expect(fact, #fact)

namespace {

using namespace tickmarch;
using namespace tickmarch::game;

constexpr std::uint8_t kPorter = 0, kGlider = 1, kHall = 2, kRelic = 3;
constexpr int kQuarry = 0, kRelics = 0, kArrivals = 1;
constexpr OrderKind kWall = own_order(0);

static_assert(static_cast<int>(kWall) == 1024 && static_cast<int>(own_notice(1)) == 1025);
static_assert(slot_of(1U << 20 | 5) == 5 && kNoUnit == UINT32_MAX && kNeutral == 255);
static_assert(kCell == 1024 && cell_of(centre_of({3, 4})) == Cell{3, 4});
static_assert(dot({1, 2}, {3, 4}) == 11 && cross({1, 0}, {0, 1}) == 1 && isqrt(99) == 9);
static_assert(length({3, 4}) == 5 && length_squared({3, 4}) == squared(5));
static_assert(distance({1, 1}, {4, 5}) == 5 && within({0, 0}, {3, 4}, 5));
static_assert(with_length({3, 4}, 10) == scaled({3, 4}, 2, 1) && -Vec2{1, 2} == Vec2{-1, -2});
static_assert(nearest_on_segment({5, 5}, {0, 0}, {10, 0}) == Vec2{6, 1} - Vec2{1, 1});
static_assert(maps::kPlain == '.' && maps::kSwamp == 'S' && maps::kHill == 'H' &&
              maps::kWater == 'W' && maps::kTrees == 'T' && maps::kCliff == '@' &&
              maps::kBuiltOn == 0x80);

void expect(bool fact, const char* words) {
  if (!fact) throw std::logic_error(words);
}

// The whole of rules.toml.
void expect_types(const Rules& rules) {
  EXPECT(rules.type_named("relic") == kRelic && !rules.type_named("dragon"));
  const sim::UnitType& porter = rules.types[kPorter];
  EXPECT(porter.name == "porter" && porter.radius == kCell / 2 && porter.speed == 6 * kCell);
  EXPECT(porter.acceleration == 24 * kCell && porter.turn_rate == 720 && porter.mass == 30);
  EXPECT(porter.sight == 7 * kCell && porter.size == 0 && rules.types[kHall].size == 2);
  const sim::MovementClass& hover = rules.movement_classes[porter.movement_class];
  EXPECT(hover.name == "hover" && !hover.flies && hover.costs['W'] == 2);
  EXPECT(hover.costs['H'] == 0 && hover.costs['2'] == 0 && hover.costs['G'] == 1);
  EXPECT(rules.movement_classes[rules.types[kGlider].movement_class].flies);
  EXPECT(rules.elevations['H'] == 3 && rules.elevations['2'] == 3 && rules.elevations['.'] == 0);
}

void expect_traits(const Rules& rules) {
  using Types = std::vector<std::uint8_t>;
  const Traits &porter = rules.traits[kPorter], &hall = rules.traits[kHall];
  EXPECT(porter.health == 40 && porter.armour == 1 && porter.weapon == 0 && porter.cost == 25);
  EXPECT(porter.time_ms == 1500 && porter.supply == 2 && porter.carries == 5);
  EXPECT(porter.gather_ms == 500 && porter.makes == Types{kHall} && porter.needs == Types{kHall});
  EXPECT(porter.custom.at("reach") == 3 && !porter.vital && !hall.weapon);
  EXPECT(hall.houses == 12 && hall.depot && hall.vital && hall.makes == Types({kPorter, kGlider}));
  EXPECT(rules.traits[kRelic].gold == 300 && rules.traits[kRelic].diggers == 2);
  const Weapon& sling = rules.weapons.at(0);
  EXPECT(sling.name == "sling" && sling.damage == std::vector<std::int32_t>({6, 4, 9, 0}));
  EXPECT(sling.range == 3 * kCell && sling.min_range == kCell && sling.cooldown_ms == 750);
  EXPECT(sling.projectile_speed == 12 * kCell && sling.splash == kCell / 2);
  EXPECT(rules.start_gold == 500 && rules.start_units == std::vector<std::int32_t>({2, 0, 1, 0}));
  EXPECT(rules.max_supply == 30 && rules.time_limit_s == 900 && rules.score_decides);
  EXPECT(rules.custom.at("relics_to_win") == 2 && rules.json.starts_with('{'));
}

// The whole of ford.tmap, but for its cells.
void expect_map(const Game& game) {
  const maps::Terrain& terrain = game.terrain();
  EXPECT(terrain.width() == 32 && terrain.height() == 16 && terrain.cells().size() == 512);
  EXPECT(terrain.at({14, 0}) == maps::kWater && !terrain.contains(Cell{32, 0}));
  EXPECT(terrain.factor(maps::land_costs(), {9, 14}) == 3 && maps::water_costs()['W'] == 1);
  EXPECT(maps::amphibious_costs()['W'] == 1 && maps::air_costs()['@'] == 1);
  EXPECT(game.starts()[0] == Cell({4, 8}) && game.resource_sites()[1] == Cell({28, 12}));
  EXPECT(game.footprint(kHall, {8 * kCell, 8 * kCell}) == CellRect({{7, 7}, {8, 8}}));
  EXPECT(game.has_room(kHall, {8 * kCell, 8 * kCell}) && !game.has_room(kHall, centre_of({15, 1})));
  const Place home{centre_of({4, 8})}, away{centre_of({27, 8})};
  EXPECT(game.nearest_reachable(1, kPorter, home, away) == away);
  EXPECT(game.path(1, kPorter, home, away).value().back() == away);
}

class Relics : public Mode {
 public:
  void start(Game& game) override {
    expect_types(game.rules());
    expect_traits(game.rules());
    expect_map(game);
    EXPECT(game.tick() == 0 && game.ticks_per_second() == 20 && game.types().size() == 4);
    EXPECT(game.player_count() == 2 && game.team_of(2) == 2 && (game.enemies_of(1) & 7) == 4);
    EXPECT(game.random(1, 6) < 6 && !game.spawn(1, kPorter, {{-kCell, 0}}));
    for (const Cell site : game.resource_sites()) {
      relics_.push_back(game.spawn(kNeutral, kRelic, {centre_of(site) + Vec2{512, 512}}).value());
    }
    porter_ = game.spawn(1, kPorter, {centre_of(game.starts()[0])}).value();
    const UnitId idler = game.spawn(2, kGlider, {centre_of(game.starts()[1])}).value();
    game.stop(idler);
    game.hold(idler);
    EXPECT(game.units().size() == 4 && slot_of(idler) < game.slot_count() && !game.busy(idler));
    EXPECT(game.owner_of(idler) == 2 && game.type_of(idler) == kGlider);
    EXPECT(game.field(porter_, kQuarry) == -1);
    EXPECT(game.command({.player = 1, .units = {porter_}, .to = {centre_of({6, 8})}}).has_value());
    EXPECT(game.busy(porter_));
  }

  Result<void> check(const Game& /*game*/, const Order& order) const override {
    if (order.kind == kWall && walls_ != 0) return fail("the wall is built");
    return {};
  }

  void order(Game& game, const Order& order) override {
    if (order.kind != kWall) return Mode::order(game, order);
    EXPECT(order.player == 1 && order.data == std::vector<std::uint8_t>{7} && !order.queued);
    const Cell cell = cell_of(order.to.at);
    EXPECT(game.edit({maps::EditKind::Block, {cell, cell}}).has_value());
    EXPECT(game.terrain().at(cell) == (maps::kPlain | maps::kBuiltOn));
    ++walls_;
  }

  void event(Game& game, const Event& event) override {
    EXPECT(event.kind == EventKind::Arrived && event.unit == porter_ && event.player == 1);
    game.set_player_field(1, kArrivals, 1);
    seek_relic(game);
  }

  void tick(Game& game) override {
    if (game.tick() == 5) EXPECT(game.sees(1, porter_) && !game.sees(1, game.starts()[1]));
    const Vec2 at = game.place_of(porter_).at;
    const Coord reach = game.rules().traits[kPorter].custom.at("reach") * kCell;
    std::vector<UnitId> found;
    game.units_near(at, reach, kAllTeams, found);
    for (const UnitId unit : found) {
      if (game.type_of(unit) != kRelic) continue;
      EXPECT(game.distance_to(at, unit) <= reach);
      game.remove(unit);
      game.notify(own_notice(0), porter_);
      game.set_player_field(1, kRelics, game.player_field(1, kRelics) + 1);
      seek_relic(game);
    }
  }

  void end(Game& game, Outcome& outcome) override {
    EXPECT(game.playing(1) && !game.playing(2) && walls_ == 1 && outcome.reason == "victory");
  }

  void keep(Keeper& keeper) override { keeper(porter_, relics_, walls_); }

 private:
  void seek_relic(Game& game) {
    std::erase_if(relics_, [&](UnitId relic) { return !game.alive(relic); });
    if (relics_.empty()) {
      game.finish({"victory", {1}});
      game.defeat(2);
      return;
    }
    game.set_field(porter_, kQuarry, static_cast<std::int32_t>(relics_.front()));
    game.move(porter_, game.place_of(relics_.front()));
  }

  UnitId porter_ = kNoUnit;
  std::vector<UnitId> relics_;
  int walls_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const ModeInfo mode{.name = "relics",
                      .version = 3,
                      .make = [] { return std::make_unique<Relics>(); },
                      .fog = true,
                      .lobby = true,
                      .orders = {"wall"},
                      .notices = {"found"},
                      .unit_fields = {{.name = "quarry", .secret = true, .is_unit = true}},
                      .player_fields = {"relics", "arrivals"}};
  return tickmarch::main(argc, argv, {mode});
}
