#include "tickmarch/server/modes/script/scripted_mode.h"

#include "tickmarch/server/modes/script/api/skirmish_calls.h"

namespace tickmarch::script {
namespace {

// Each hook runs after the base's own, except `order`, which may take its place.
template <class Base>
class Scripted : public Base {
 public:
  explicit Scripted(std::shared_ptr<const Script> script)
      : hooks_(std::make_unique<Hooks>(std::move(script), as_skirmish())) {}

  void start(game::Game& game) override {
    Base::start(game);
    hooks().start(game);
  }

  Result<void> check(const game::Game& game, const game::Order& order) const override {
    Result<void> valid = Base::check(game, order);
    return valid && hooks().has(Hook::Check) ? hooks().check(game, order) : valid;
  }

  void order(game::Game& game, const game::Order& order) override {
    if (!hooks().has(Hook::Order)) return Base::order(game, order);
    game::Order left = order;
    const Hooks::Handling handling = hooks().order(game, left);
    if (handling == Hooks::Handling::Handled) return;
    if (handling == Hooks::Handling::Untouched || order.kind == game::OrderKind::Surrender) {
      return Base::order(game, left);
    }
    // The order was checked against the match as it was before the hook.
    std::erase_if(left.units, [&](game::UnitId unit) {
      return !game.alive(unit) || game.owner_of(unit) != left.player;
    });
    if (as_skirmish() == nullptr) return Base::order(game, left);
    (void)give_order(*as_skirmish(), game, std::move(left));
  }

  void event(game::Game& game, const game::Event& event) override {
    Base::event(game, event);
    if (hooks().has(Hook::Event) && game.alive(event.unit)) hooks().tell(Hook::Event, game, event);
  }

  void tick(game::Game& game) override {
    Base::tick(game);
    hooks().tick(game);
  }

  void end(game::Game& game, game::Outcome& outcome) override {
    Base::end(game, outcome);
    hooks().finish(game, outcome);
  }

  void keep(game::Keeper& keeper) override {
    Base::keep(keeper);
    hooks().keep(keeper);
  }

  void restored(game::Game& game, std::span<const game::Order> orders) override {
    Base::restored(game, orders);
    hooks().restored(game);
  }

 protected:
  Hooks& hooks() const { return *hooks_; }

  void tell_order_began(game::Game& game, game::UnitId unit, const game::Order& order) {
    if (hooks().has(Hook::OrderBegan)) hooks().tell(Hook::OrderBegan, game, Unit{unit}, order);
  }

 private:
  skirmish::Skirmish* as_skirmish() {
    if constexpr (std::is_same_v<Base, skirmish::Skirmish>) {
      return this;
    } else {
      return nullptr;
    }
  }

  std::unique_ptr<Hooks> hooks_;
};

class ScriptedMode final : public Scripted<game::Mode> {
 public:
  using Scripted::Scripted;

  void order_began(game::Game& game, game::UnitId unit, const game::Order& order) override {
    tell_order_began(game, unit, order);
  }
};

class ScriptedSkirmish final : public Scripted<skirmish::Skirmish> {
 public:
  using Scripted::Scripted;

  void own_order_began(game::Game& game, game::UnitId unit, const game::Order& order) override {
    tell_order_began(game, unit, order);
  }

  std::int32_t damage(game::Game& game, const skirmish::Hit& hit) override {
    return hooks().has(Hook::Damage) ? hooks().damage(game, hit) : hit.damage;
  }

  void died(game::Game& game, const skirmish::Hit& last) override {
    if (hooks().has(Hook::Died)) hooks().tell(Hook::Died, game, last);
  }

  void completed(game::Game& game, game::UnitId unit) override {
    if (hooks().has(Hook::Completed)) hooks().tell(Hook::Completed, game, Unit{unit});
  }

  void researched(game::Game& game, game::PlayerId player, int upgrade) override {
    if (!hooks().has(Hook::Researched)) return;
    hooks().tell(Hook::Researched, game, int{player}, game.rules().upgrades.at(upgrade).name);
  }

  void ability_used(game::Game& game, game::UnitId unit, int ability,
                    const game::Order& order) override {
    if (!hooks().has(Hook::AbilityUsed)) return;
    hooks().tell(Hook::AbilityUsed, game, Unit{unit}, game.rules().abilities.at(ability).name,
                 order);
  }

  bool chooses_targets(const game::Game& game, std::uint8_t type) const override {
    const Declaration& declared = hooks().declaration();
    return declared.hooks[static_cast<std::size_t>(Hook::ChooseTarget)] &&
           (!declared.choosing_types ||
            std::ranges::count(*declared.choosing_types, game.types()[type].name) > 0);
  }

  game::UnitId choose_target(const game::Game& game, game::UnitId unit,
                             std::span<const game::UnitId> foes) const override {
    return hooks().has(Hook::ChooseTarget) ? hooks().choose_target(game, unit, foes) : foes.front();
  }
};

}  // namespace

std::unique_ptr<game::Mode> make_scripted_mode(std::shared_ptr<const Script> script) {
  if (script->declaration.on_skirmish) return std::make_unique<ScriptedSkirmish>(std::move(script));
  return std::make_unique<ScriptedMode>(std::move(script));
}

}  // namespace tickmarch::script
