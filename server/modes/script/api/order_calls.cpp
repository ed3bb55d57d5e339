// The calls that steer units, keep their queues of orders, and gather them in hordes.
#include <fmt/core.h>

#include "tickmarch/server/modes/script/api/binder.h"

namespace tickmarch::script {
namespace {

using game::Game;
using std::optional;

constexpr std::int64_t kStepsToSteer = 60;

// A hook that is called on the way may remove any of them.
template <class Steer>
void steer_each(Context& context, const Units& units, const Steer& steer) {
  context.charge(kStepsToSteer * std::ssize(units.value));
  for (const game::UnitId unit : units.value) {
    if (context.game().alive(unit)) steer(context.game_to_change(), unit);
  }
}

std::size_t queue_index(optional<int> position) {
  if (position && *position < 1) {
    throw BadValue(fmt::format("position must be 1 or more, not {}", *position));
  }
  return position.value_or(1) - 1;
}

}  // namespace

void bind_order_calls(Binder& bind) {
  bind("move(units, to)",
       "Steers each by itself, and only the mode hears how that ends. For a group, use "
       "game.command. This and the next three pass over dead units.",
       [](Context& context, const Units& units, Where to) {
         steer_each(context, units, [&](Game& game, game::UnitId unit) { game.move(unit, to); });
       });
  bind("stop(units)", "They stand, and step aside for friends.",
       [](Context& context, const Units& units) {
         steer_each(context, units, [](Game& game, game::UnitId unit) { game.stop(unit); });
       });
  bind("hold(units)", "They stand, and give way to nobody.",
       [](Context& context, const Units& units) {
         steer_each(context, units, [](Game& game, game::UnitId unit) { game.hold(unit); });
       });
  bind("resume(units)", "They go back to their order's walk, after the mode has steered them.",
       [](Context& context, const Units& units) {
         steer_each(context, units, [](Game& game, game::UnitId unit) { game.resume(unit); });
       });
  bind(
      "command(order)", "Carries out an order of a built-in kind, or says why it cannot.",
      [](Game& game, const game::Order& order) { return game.command(order); }, 200);
  bind(
      "enqueue(order, walk)",
      "Puts an order of a built-in or own kind in each unit's queue, and order_began is called "
      "when it comes "
      "up. With a `walk`, such as 'move', it ends as that would; otherwise at game.end_order.",
      [](Context& context, const game::Order& order, optional<Kind> walk) {
        const int index = static_cast<int>(order.kind) - static_cast<int>(game::own_order(0));
        if (index >= 0 &&
            context.belongs_to_skirmish(&game::ModeInfo::orders, index, skirmish::kOrders)) {
          throw BadValue("order is of a kind of the skirmish's; give it with skirmish.order");
        }
        return context.game_to_change().enqueue(order, walk ? optional(walk->value) : std::nullopt);
      },
      200);
  bind("order_count(unit)", "How many orders it has.",
       [](const Game& game, Unit unit) { return static_cast<int>(game.order_count(unit)); });
  bind(
      "order_at(unit, position)", "By default the first, which is under way. It lists no units.",
      [](const Game& game, Unit unit, optional<int> position) {
        return game.order_at(unit, queue_index(position));
      },
      40);
  bind(
      "end_order(unit, position)", "Drops an order, by default the first, if it has one.",
      [](Game& game, Unit unit, optional<int> position) {
        game.end_order(unit, queue_index(position));
      },
      kStepsToSteer);
  bind(
      "join_horde(player, horde, units)",
      "The units drop their orders, and chase the horde's targets. Each player has hordes 0 to 15.",
      [](Context& context, Player player, int horde, const Units& units) {
        context.charge(10 * std::ssize(units.value));
        return context.game_to_change().join_horde(player, horde, units.value);
      },
      100);
  bind(
      "hunt(player, horde, teams, targets)",
      "Sets a horde's targets: all units of those teams, now or later, and the listed ones.",
      [](Game& game, Player player, int horde, TeamSet teams, const optional<Units>& targets) {
        return game.hunt(player, horde, teams, targets.value_or(Units()).value);
      },
      2000);
  bind("horde_of(unit)", "Its horde's number, if it is in one.",
       [](const Game& game, Unit unit) { return game.horde_of(unit); });
}

}  // namespace tickmarch::script
