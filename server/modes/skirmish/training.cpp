// A building's queue of units.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Tick kProgressSteps = 20;
constexpr int kRetryMs = 5000;

void show_queue(Context& ctx, UnitAi& building) {
  std::uint32_t waiting = 0;
  for (int i = kMaxTraining - 1; i > 0; --i) waiting = waiting << 8 | building.queue[i];
  ctx.game.set_field(building.id, Training, building.queue[0]);
  ctx.game.set_field(building.id, Queue, static_cast<std::int32_t>(waiting));
}

void begin_first(Context& ctx, UnitAi& building) {
  const std::uint8_t first = building.queue[0];
  building.done_at = first == 0 ? kNever : ctx.now + ctx.ticks(ctx.rules.traits[first - 1].time_ms);
  ctx.game.set_field(building.id, Progress, 0);
  ctx.wake(building, ctx.now + 1);
}

Vec2 rally_of(const Context& ctx, UnitId building) {
  return {ctx.game.field(building, RallyX), ctx.game.field(building, RallyY)};
}

Result<UnitId> spawn_beside(Context& ctx, const UnitAi& building, std::uint8_t type) {
  find_spots(ctx, building.team, type, building);
  if (ctx.scratch.spots.empty()) return fail("no room");
  const Vec2 rally = rally_of(ctx, building.id);
  const Vec2 spot = nearest_spot(ctx, rally == Vec2{} ? middle_of_map(ctx.game) : rally);
  return ctx.game.spawn(building.player, type, {spot, ctx.game.place_of(building.id).height});
}

void send_to_rally(Context& ctx, UnitAi& recruit, Vec2 rally) {
  if (rally == Vec2{}) return find_work(ctx, recruit);
  const UnitId mine =
      ctx.traits(recruit).carries > 0 ? mine_near(ctx, recruit.team, rally, kCell) : kNoUnit;
  const Place to{rally, ctx.game.place_of(recruit.id).height};
  order_unit(ctx, recruit, mine == kNoUnit ? OrderKind::Move : kGather, to, mine);
}

}  // namespace

int queue_length(const UnitAi& building) {
  return static_cast<int>(std::ranges::find(building.queue, 0) - building.queue.begin());
}

void queue_training(Context& ctx, UnitAi& building, std::uint8_t type) {
  const int place = queue_length(building);
  building.queue[place] = type + 1;
  pay(ctx, building.player, ctx.rules.traits[type].cost);
  ctx.add(building.player, Supply, ctx.rules.traits[type].supply);
  if (place == 0) begin_first(ctx, building);
  show_queue(ctx, building);
}

void cancel_last(Context& ctx, UnitAi& building) {
  const int place = queue_length(building) - 1;
  const game::Traits& traits = ctx.rules.traits[building.queue[place] - 1];
  building.queue[place] = 0;
  pay(ctx, building.player, -traits.cost);
  ctx.add(building.player, Supply, -traits.supply);
  if (place == 0) begin_first(ctx, building);
  show_queue(ctx, building);
}

void train(Context& ctx, UnitId building) {
  UnitAi& ai = ctx.ai_of(building);
  if (ai.queue[0] == 0) return;
  const auto type = static_cast<std::uint8_t>(ai.queue[0] - 1);
  const game::Traits& traits = ctx.rules.traits[type];
  if (ctx.now < ai.done_at) {
    const Tick whole = ctx.ticks(traits.time_ms), left = std::min(whole, ai.done_at - ctx.now);
    const Tick steps = (whole - left) * kProgressSteps / whole;
    ctx.game.set_field(building, Progress, static_cast<std::int32_t>(steps * 100 / kProgressSteps));
    return ctx.wake(ai, ctx.now + std::min(left, whole / kProgressSteps + 1));
  }
  const Result<UnitId> recruit = spawn_beside(ctx, ai, type);
  if (!recruit) {
    ctx.game.notify(kNoRoom, building);
    ai.done_at = ctx.now + ctx.ticks(kRetryMs);
    return ctx.wake(ai, ai.done_at);
  }
  std::shift_left(ai.queue.begin(), ai.queue.end(), 1);
  ai.queue.back() = 0;
  begin_first(ctx, ai);
  show_queue(ctx, ai);
  ctx.add(ai.player, Supply, -traits.supply);  // register_unit() counts it again
  ctx.add(ai.player, Trained, 1);
  ctx.game.notify(kTrained, *recruit);
  send_to_rally(ctx, register_unit(ctx, *recruit), rally_of(ctx, building));
}

}  // namespace tickmarch::skirmish
