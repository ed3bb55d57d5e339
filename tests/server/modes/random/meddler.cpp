#include "tickmarch/tests/server/modes/random/meddler.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;
using skirmish::Skirmish;

// Draws arguments. One in twenty of each kind does not exist, or is far out of range.
class Dice {
 public:
  Dice(Game& game, Random& random) : game_(game), random_(random) {}

  int below(std::size_t end) {
    return random_.below(static_cast<int>(std::max<std::size_t>(end, 1)));
  }
  bool flag() { return below(2) == 0; }
  int index(std::size_t count) { return is_wild() ? wild() : below(count); }
  std::int32_t number(std::int32_t most) { return is_wild() ? wild() : below(most); }
  UnitId unit() {
    const std::span<const UnitId> units = game_.units();
    return is_wild() || units.empty() ? wild() : units[below(units.size())];
  }
  std::uint8_t type() { return static_cast<std::uint8_t>(index(game_.types().size())); }
  sim::PlayerId player() {
    return static_cast<sim::PlayerId>(is_wild() ? wild() : 1 + below(game_.player_count() + 1));
  }
  sim::TeamId team() {
    return is_wild() ? static_cast<sim::TeamId>(wild()) : game_.team_of(player());
  }
  game::Teams teams() { return static_cast<game::Teams>(random_.next()); }
  Place place() {
    const maps::Terrain& map = game_.terrain();
    return {{number(map.width() * kCell), number(map.height() * kCell)}, is_wild() ? wild() : 0};
  }
  Vec2 vector() {
    const auto along = [&] { return is_wild() ? wild() : random_.between(-8 * kCell, 8 * kCell); };
    return {along(), along()};
  }
  game::Order order() {
    const UnitId first = unit();
    const int kind = below(6 + game_.info().orders.size());
    return {.player = game_.alive(first) ? game_.owner_of(first) : player(),
            .kind = kind < 6 ? static_cast<sim::OrderKind>(kind) : game::own_order(kind - 6),
            .queued = flag(),
            .units = {first},
            .to = place(),
            .target = unit(),
            .data = std::vector(below(3), type())};
  }

 private:
  bool is_wild() { return below(20) == 0; }
  std::int32_t wild() {
    return std::array{-1, 0, 17, 255, 1 << 20, INT32_MAX, INT32_MIN}[below(7)];
  }

  Game& game_;
  Random& random_;
};

// They are drawn before the call, since C++ does not fix the order of a call's arguments.
struct Arguments {
  explicit Arguments(Dice& dice)
      : unit(dice.unit()),
        other(dice.unit()),
        player(dice.player()),
        second(dice.player()),
        team(dice.team()),
        to_team(dice.team()),
        teams(dice.teams()),
        type(dice.type()),
        place(dice.place()),
        vector(dice.vector()),
        length(dice.number(12 * kCell)),
        ticks(dice.number(40)),
        index(dice.index(2)),
        flag(dice.flag()),
        order(dice.order()) {}

  UnitId unit, other;
  sim::PlayerId player, second;
  sim::TeamId team, to_team;
  game::Teams teams;
  std::uint8_t type;
  Place place;
  Vec2 vector;
  Coord length;
  sim::Tick ticks;
  int index;
  bool flag;
  game::Order order;
};
using Call = void (*)(Game&, const Arguments&);

void jolt(Game& game, UnitId unit) {
  const int field = static_cast<int>(
      std::ranges::find(game.info().unit_fields, kJoltedField, &game::Field::name) -
      game.info().unit_fields.begin());
  game.set_field(unit, field, game.field(unit, field) + 1);
}

void edit_ground(Game& game, const Arguments& with) {
  const Cell low = cell_of(with.place.at);
  (void)game.edit(
      {with.flag ? maps::EditKind::Paint : maps::EditKind::Vacate,
       {low, {low.x + with.type % 3, low.y + with.player % 3}},
       static_cast<maps::Ground>(maps::kGroundSymbols[with.ticks % maps::kGroundSymbols.size()])});
}

void read_all(Game& game, const Arguments& with) {
  EXPECT_LE(game.speed_of(with.unit), sim::kMaxSpeed);
  EXPECT_LE(std::max(game.sight_of(with.unit), game.detection_of(with.unit)), sim::kMaxSight);
  EXPECT_NEAR(length(game.facing_of(with.unit)), kCell, 4);
  for (const UnitId cargo : game.cargo_of(with.unit)) EXPECT_EQ(game.carrier_of(cargo), with.unit);
  EXPECT_TRUE(game.types()[game.type_of(with.unit)].gate || game.open_to(with.unit) == 0);
  EXPECT_EQ(game.order_at(with.unit, with.index).has_value(),
            static_cast<std::size_t>(with.index) < game.order_count(with.unit));
  EXPECT_EQ(game.allied(with.team, with.to_team), game.allied(with.to_team, with.team));
  EXPECT_TRUE(game.shares_sight(with.team, with.team) &&
              game.shares_control(with.player, with.player));
  EXPECT_LT(game.choice(with.player, with.index), 2);
  EXPECT_EQ(game.side(with.index), game.player_count() + 1);
}

// A return value is left out where it only says why nothing happened.
const auto kCalls = std::to_array<Call>({
    [](Game& game, const Arguments& with) { game.set_speed(with.unit, with.length); },
    [](Game& game, const Arguments& with) { game.set_sight(with.unit, with.length); },
    [](Game& game, const Arguments& with) { game.set_detection(with.unit, with.length); },
    [](Game& game, const Arguments& with) { (void)game.set_cloaked(with.unit, with.flag); },
    [](Game& game, const Arguments& with) { (void)game.set_owner(with.unit, with.player); },
    [](Game& game, const Arguments& with) {
      if (game.set_type(with.unit, with.type)) jolt(game, with.unit);
    },
    [](Game& game, const Arguments& with) {
      if (game.teleport(with.unit, with.place)) jolt(game, with.unit);
    },
    [](Game& game, const Arguments& with) { game.push(with.unit, with.vector, with.ticks); },
    [](Game& game, const Arguments& with) { game.freeze(with.unit, with.ticks); },
    [](Game& game, const Arguments& with) { game.face(with.unit, with.vector); },
    [](Game& game, const Arguments& with) {
      // It may be out again, somewhere else, before the tick ends.
      if (game.stow(with.unit, with.other)) jolt(game, with.unit);
    },
    [](Game& game, const Arguments& with) {
      std::vector<UnitId> leaving = game.cargo_of(with.unit);
      leaving.push_back(with.other);
      for (const UnitId unit : leaving) {
        if (game.let_out(unit, with.place)) jolt(game, unit);
      }
    },
    [](Game& game, const Arguments& with) { (void)game.open_gate(with.unit, with.teams); },
    [](Game& game, const Arguments& with) {
      (void)game.reveal(with.team, with.place.at, with.length, with.ticks, with.flag);
    },
    [](Game& game, const Arguments& with) { game.set_allied(with.team, with.to_team, with.flag); },
    [](Game& game, const Arguments& with) { game.share_sight(with.team, with.to_team, with.flag); },
    [](Game& game, const Arguments& with) {
      game.share_control(with.player, with.second, with.flag);
    },
    [](Game& game, const Arguments& with) {
      game.show({game::own_effect(with.index),
                 with.flag ? with.unit : game::kNoUnit,
                 with.place,
                 with.other,
                 {},
                 with.ticks,
                 {with.length},
                 with.teams,
                 with.ticks % 2 == 0});
    },
    [](Game& game, const Arguments& with) { (void)game.spawn(with.player, with.type, with.place); },
    [](Game& game, const Arguments& with) { game.remove(with.unit); },
    [](Game& game, const Arguments& with) { game.move(with.unit, with.place); },
    [](Game& game, const Arguments& with) { (void)game.command(with.order); },
    [](Game& game, const Arguments& with) { (void)game.enqueue(with.order); },
    [](Game& game, const Arguments& with) { game.end_order(with.unit, with.index); },
    [](Game& game, const Arguments& with) {
      (void)game.hunt(with.order.player, with.index, with.teams);
      (void)game.join_horde(with.order.player, with.index, with.order.units);
    },
    edit_ground,
    read_all,
});

void call_skirmish(Skirmish& mode, Game& game, const Arguments& with, int which) {
  if (which == 0) mode.hurt(game, {with.unit, with.length / 64, with.other, with.player});
  if (which == 1) mode.heal(game, with.unit, with.length);
  // The books are of 32 bits, and stop adding up when they are full.
  if (which == 2) mode.give(game, with.player, with.index, with.vector.x / 256);
  if (which == 3 && with.ticks < 4) mode.grant_upgrade(game, with.player, with.index);
  if (which == 4) mode.Skirmish::order(game, with.order);
  EXPECT_TRUE(which != 5 || mode.usual_speed(game, with.unit) <= sim::kMaxSpeed);
  EXPECT_TRUE(which != 6 || mode.stock(game, with.player, with.index) >= 0);
  if (which == 7) (void)mode.has_upgrade(game, with.player, with.index);
}

template <class Base>
class Meddler : public Base {
 public:
  void tick(Game& game) override {
    meddle(game, 4);
    Base::tick(game);
  }
  void event(Game& game, const game::Event& event) override {
    Base::event(game, event);
    meddle(game, 1);
  }
  void keep(game::Keeper& keeper) override {
    Base::keep(keeper);
    keeper(draws_);
  }

 protected:
  void meddle(Game& game, int calls) {
    constexpr int kSkirmishCalls = std::is_same_v<Base, Skirmish> ? 8 : 0;
    Random random(game.random(1, UINT32_MAX) + (std::uint64_t{++draws_} << 32));
    Dice dice(game, random);
    for (; calls > 0; --calls) {
      const int which = dice.below(kCalls.size() + kSkirmishCalls) - kSkirmishCalls;
      try {
        if (const Arguments with(dice); which >= 0) {
          kCalls.at(which)(game, with);
        } else if constexpr (kSkirmishCalls > 0) {
          call_skirmish(*this, game, with, which + kSkirmishCalls);
        }
      } catch (const std::invalid_argument& error) {
        EXPECT_NE(std::string_view(error.what()).find(": there is no "), std::string_view::npos);
      }
    }
  }

 private:
  std::uint32_t draws_ = 0;
};

class SkirmishMeddler final : public Meddler<Skirmish> {
 public:
  void own_order_began(Game& game, UnitId /*unit*/, const game::Order& /*order*/) override {
    meddle(game, 1);
  }
  std::int32_t damage(Game& game, const skirmish::Hit& hit) override {
    meddle(game, game.random(1, 8) == 0 ? 1 : 0);
    return hit.damage;
  }
  void died(Game& game, const skirmish::Hit& /*last*/) override { meddle(game, 2); }
  void completed(Game& game, UnitId /*unit*/) override { meddle(game, 2); }
  void researched(Game& game, sim::PlayerId /*player*/, int /*upgrade*/) override {
    meddle(game, 2);
  }
  void ability_used(Game& game, UnitId /*unit*/, int /*ability*/,
                    const game::Order& /*order*/) override {
    meddle(game, 2);
  }
  bool chooses_targets(const Game& /*game*/, std::uint8_t type) const override {
    return type % 2 == 0;
  }
  UnitId choose_target(const Game& game, UnitId unit, std::span<const UnitId> foes) const override {
    const std::size_t index = (game.tick() + unit) % (foes.size() + 1);
    return index < foes.size() ? foes[index] : game::kNoUnit;
  }
};

}  // namespace

void add_meddler(Scenario& scenario) {
  game::ModeInfo& mode = scenario.mode;
  if (mode.name == "skirmish") {
    mode.make = [] { return std::make_unique<SkirmishMeddler>(); };
  } else {
    mode.make = [] { return std::make_unique<Meddler<game::Mode>>(); };
  }
  mode.lobby = false;  // or a chance alliance would end the match
  mode.orders.emplace_back("own");
  mode.effects.emplace_back("own");
  mode.unit_fields.push_back({std::string(kJoltedField)});
  mode.sides = {"creeps"};
  mode.choices = {{"clan", {"wolf", "bear"}}};
}

}  // namespace tickmarch::server
