// The built-in game, for a mode to build on. See docs/skirmish.md and docs/game-modes.md.
//
// Derive from Skirmish, and declare the mode with skirmish_mode(), to whose lists you may append.
// An override of one of Mode's hooks must call the Skirmish's. The skirmish keeps up with units
// that you spawn, remove or change. It also steers them, so Game::move(), stop() and hold() last
// only until a unit next thinks; give orders with order().
//
// Later releases only add: calls, hooks that do nothing by default, and names at the end of each
// list. So count your own from the constants here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "tickmarch/server/mode.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::skirmish {

// To build on it, set its name, version and make().
game::ModeInfo skirmish_mode();

// Each list here is in the order of its names in skirmish_mode(). The rules add more after yours:
// an order for each ability, and the fields that Skirmish::stock() and has_upgrade() read.
inline constexpr game::OrderKind kAttack = game::own_order(0), kAttackMove = game::own_order(1),
                                 kGather = game::own_order(2), kBuild = game::own_order(3),
                                 kRepair = game::own_order(4), kTrain = game::own_order(5),
                                 kCancel = game::own_order(6), kRally = game::own_order(7),
                                 kResearch = game::own_order(8), kBoard = game::own_order(9),
                                 kUnload = game::own_order(10), kLock = game::own_order(11);
inline constexpr int kOrders = 12;

inline constexpr game::EventKind kTrained = game::own_notice(0), kBuilt = game::own_notice(1),
                                 kAttacked = game::own_notice(2), kNoRoom = game::own_notice(3),
                                 kNoGold = game::own_notice(4), kNoMine = game::own_notice(5),
                                 kResearched = game::own_notice(6);
inline constexpr int kNotices = 7;

// The first value of each is the index of the weapon. A blast's second is its radius. A blow in
// melee has no effect, and shows only in the field Shots.
inline constexpr std::uint16_t kShot = game::own_effect(0), kBlast = game::own_effect(1);
inline constexpr int kEffects = 2;

// These are plain enums because they are indices.
enum UnitField : std::uint8_t {
  Health,
  Target,
  Shots,
  Unbuilt,
  Load,   // "gold"
  Doing,  // "activity"
  Training,
  Progress,
  Queue,
  RallyX,
  RallyY,
};
inline constexpr int kUnitFields = RallyY + 1;

enum PlayerField : std::uint8_t {
  Gold,
  Supply,
  SupplyLimit,
  Army,
  Workers,
  Gathered,
  Spent,
  Trained,
  Built,
  Kills,
  Losses,
  Score,
};
inline constexpr int kPlayerFields = Score + 1;

// The values of the field Doing.
enum Activity : std::uint8_t { Idle, Moving, Attacking, Gathering, Building, Holding };

inline constexpr int kMaxTraining = 5;  // in one building's queue

struct Hit {
  game::UnitId victim = game::kNoUnit;
  std::int32_t damage = 0;                // after armour
  game::UnitId attacker = game::kNoUnit;  // it may have died since it fired
  game::PlayerId player = 0;              // who gets the kill; 0 for nobody
  std::optional<std::uint8_t> weapon{};   // an index into Rules::weapons; none from hurt()
};

class Skirmish : public game::Mode {
 public:
  Skirmish();
  ~Skirmish() override;

  void start(game::Game& game) override;
  // These two pass over orders of the kinds that you have added. You may call order() to give units
  // an order as their player could. It ignores one that check() refuses.
  Result<void> check(const game::Game& game, const game::Order& order) const override;
  void order(game::Game& game, const game::Order& order) override;
  void event(game::Game& game, const game::Event& event) override;
  void tick(game::Game& game) override;
  void end(game::Game& game, game::Outcome& outcome) override;
  void keep(game::Keeper& keeper) override;
  void restored(game::Game& game, std::span<const game::Order> orders) override;
  void order_began(game::Game& game, game::UnitId unit, const game::Order& order) final;
  void spawned(game::Game& game, game::UnitId unit) final;
  void removing(game::Game& game, game::UnitId unit) final;
  void changed(game::Game& game, game::UnitId unit) final;

  // The hooks below come from inside tick() or order(). Those that get a Game to change may do
  // anything.

  // As Mode::order_began(), for an order of your own kind. The unit does nothing by itself until
  // the order ends.
  virtual void own_order_began(game::Game& /*game*/, game::UnitId /*unit*/,
                               const game::Order& /*order*/) {}
  // A shot has landed. Returns the damage that it does.
  virtual std::int32_t damage(game::Game& /*game*/, const Hit& hit) { return hit.damage; }
  // The victim has no health left, and is removed after this unless heal() gives it some.
  virtual void died(game::Game& /*game*/, const Hit& /*last*/) {}
  // It has been trained, or built to the end.
  virtual void completed(game::Game& /*game*/, game::UnitId /*unit*/) {}
  virtual void researched(game::Game& /*game*/, game::PlayerId /*player*/, int /*upgrade*/) {}
  // The unit uses Rules::abilities[ability], on the order's target or place.
  virtual void ability_used(game::Game& /*game*/, game::UnitId /*unit*/, int /*ability*/,
                            const game::Order& /*order*/) {}
  // Units of the types for which this is true ask choose_target() whenever they look round and
  // find enemies. They then cannot think in parallel, so name few. It is asked once for each type.
  virtual bool chooses_targets(const game::Game& /*game*/, std::uint8_t /*type*/) const {
    return false;
  }
  // Returns one of the foes, or kNoUnit to leave them alone. They are up to 32 that the unit sees
  // and can hit, with the skirmish's own choice first.
  virtual game::UnitId choose_target(const game::Game& /*game*/, game::UnitId /*unit*/,
                                     std::span<const game::UnitId> foes) const {
    return foes.front();
  }

  // Takes health, whatever the armour. A unit that has none left dies in the next tick().
  void hurt(game::Game& game, const Hit& hit);
  void heal(game::Game& game, game::UnitId unit, std::int32_t health);  // up to its type's
  // By index into Rules::resources. give() takes away with a negative amount, down to 0.
  std::int32_t stock(const game::Game& game, game::PlayerId player, int resource) const;
  void give(game::Game& game, game::PlayerId player, int resource, std::int32_t amount);
  // By index into Rules::upgrades.
  bool has_upgrade(const game::Game& game, game::PlayerId player, int upgrade) const;
  void grant_upgrade(game::Game& game, game::PlayerId player, int upgrade);
  // That of its type, with its player's upgrades: what to go back to after a spell.
  Coord usual_speed(const game::Game& game, game::UnitId unit) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tickmarch::skirmish
