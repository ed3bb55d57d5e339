#include "tickmarch/tests/server/modes/random/order_witness.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "tickmarch/server/modes/skirmish/layout.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::Order;
using game::UnitId;

// What a unit had before an order.
struct Backlog {
  std::size_t orders = 0;
  int training = 0;
};

class OrderWitness final : public game::Mode {
 public:
  OrderWitness(const game::ModeInfo& info, std::size_t& count)
      : inner_(info.make()), is_skirmish_(info.name == "skirmish"), count_(count) {}

  void start(Game& game) override { inner_->start(game); }
  Result<void> check(const Game& game, const Order& order) const override {
    return inner_->check(game, order);
  }
  void event(Game& game, const game::Event& event) override { inner_->event(game, event); }
  void tick(Game& game) override { inner_->tick(game); }
  void end(Game& game, game::Outcome& outcome) override { inner_->end(game, outcome); }
  void keep(game::Keeper& keeper) override { inner_->keep(keeper); }
  void spawned(Game& game, UnitId unit) override { inner_->spawned(game, unit); }
  void removing(Game& game, UnitId unit) override { inner_->removing(game, unit); }
  void changed(Game& game, UnitId unit) override { inner_->changed(game, unit); }
  void order_began(Game& game, UnitId unit, const Order& order) override {
    begun_.push_back(unit);
    inner_->order_began(game, unit, order);
  }

  void order(Game& game, const Order& order) override {
    ++count_;
    begun_.clear();
    std::map<UnitId, Backlog> before;
    for (const UnitId unit : order.units) before[unit] = backlog_of(game, unit);
    inner_->order(game, order);
    if (order.kind == sim::OrderKind::Surrender) {
      EXPECT_FALSE(game.playing(order.player));
      return;
    }
    const auto obeyed = [&](const auto& unit) {
      return has_obeyed(game, order, unit.first, unit.second);
    };
    // In a skirmish, only those obey that are able to.
    EXPECT_TRUE(is_skirmish_ ? std::ranges::any_of(before, obeyed)
                             : std::ranges::all_of(before, obeyed))
        << "an order of kind " << static_cast<int>(order.kind) << " was accepted and lost";
  }

 private:
  Backlog backlog_of(const Game& game, UnitId unit) const {
    Backlog backlog{game.order_count(unit)};
    if (!is_skirmish_ || game.field(unit, skirmish::Training) == 0) return backlog;
    auto waiting = static_cast<std::uint32_t>(game.field(unit, skirmish::Queue));
    for (backlog.training = 1; waiting != 0; waiting >>= 8) ++backlog.training;
    return backlog;
  }

  bool has_obeyed(const Game& game, const Order& order, UnitId unit, Backlog before) const {
    if (!game.alive(unit)) return order.kind == skirmish::kCancel;
    const Backlog now = backlog_of(game, unit);
    if (game.types()[game.type_of(unit)].size != 0) {
      if (order.kind == skirmish::kLock)
        return game.field(unit, skirmish::Unbuilt) > 0 ||
               (game.open_to(unit) == 0) == (order.data[0] == 1);
      if (order.kind == skirmish::kTrain || order.kind == skirmish::kResearch)
        return now.training == before.training + 1;
      if (order.kind == skirmish::kCancel) return now.training == before.training - 1;
      if (order.kind == skirmish::kRally)
        return game.field(unit, skirmish::RallyX) == order.to.at.x;
      // A tower shows its target only when it fires, and cargo comes out only if there is room.
      return order.kind == skirmish::kAttack || order.kind == skirmish::kUnload;
    }
    if (!is_skirmish_ && order.kind == game::own_order(0)) return game.horde_of(unit).has_value();
    if (std::ranges::count(begun_, unit) != 0) return true;
    const skirmish::Layout layout(game.rules(), game.info());
    if (is_skirmish_ && layout.ability_of(order.kind) && !order.queued)
      return game.field(unit, layout.ready_at()) > static_cast<std::int32_t>(game.tick());
    // A unit that was at rest is done with a stop or a hold at once.
    if (now.orders == 0)
      return order.kind == sim::OrderKind::Stop || order.kind == sim::OrderKind::Hold;
    // Its last order is this one. That is new, unless it replaced the others.
    const Order last = game.order_at(unit, now.orders - 1).value();
    const bool is_attack = order.kind == skirmish::kAttack && last.kind == skirmish::kAttackMove;
    const bool has_room = !order.queued || before.orders <= sim::kMaxQueuedOrders;
    return (last.kind == order.kind || is_attack) && has_room &&
           (order.kind != sim::OrderKind::Move || last.to == order.to) &&
           (now.orders == 1 || now.orders == before.orders + 1);
  }

  std::unique_ptr<game::Mode> inner_;
  bool is_skirmish_;
  std::size_t& count_;
  std::vector<UnitId> begun_;
};

}  // namespace

std::shared_ptr<const Scenario> with_order_witness(Scenario scenario, std::size_t& carried_out) {
  scenario.mode.make = [info = scenario.mode, &carried_out] {
    return std::make_unique<OrderWitness>(info, carried_out);
  };
  return std::make_shared<const Scenario>(std::move(scenario));
}

}  // namespace tickmarch::server
