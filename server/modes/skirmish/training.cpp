// A building's queue of units and upgrades.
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
  building.done_at =
      first == 0 ? kNever : ctx.now + ctx.ticks(product_of(ctx.rules, first - 1).time_ms);
  ctx.game.set_field(building.id, Progress, 0);
  ctx.wake(building, ctx.now + 1);
}

Vec2 rally_of(const Context& ctx, UnitId building) {
  return {ctx.game.field(building, RallyX), ctx.game.field(building, RallyY)};
}

// How well it suits a recruit to come out in the region of `spot`; the least is the best. First
// come the regions that lead to the rally point, or without one to a mine for a worker, and then
// the one that reaches furthest over the map.
std::pair<Coord, std::int64_t> rate_region(Context& ctx, UnitAi& recruit, Place spot, Vec2 rally) {
  constexpr Coord kAtRally = 4 * kCell;  // the point may be in a mine or a building
  const auto toward = [&](Vec2 goal) {
    return ctx.game.nearest_reachable(recruit.player, recruit.type, spot, {goal, spot.height}).at;
  };
  const Vec2 middle = middle_of_map(ctx.game), far = middle + middle;
  const Coord short_by = rally != Vec2{}                   ? distance(toward(rally), rally)
                         : has_work_at(ctx, recruit, spot) ? 0
                                                           : kAtRally;
  const std::int64_t extent = std::int64_t{distance(toward({}), toward(far))} +
                              distance(toward({far.x, 0}), toward({0, far.y}));
  return {std::min(short_by, kAtRally) / kCell, -extent};
}

// Keeps those of scratch.spots that are in the best region. There must be some.
void keep_best_region(Context& ctx, UnitAi& recruit, Coord height, Vec2 rally) {
  std::vector<Vec2>& spots = ctx.scratch.spots;
  const auto leads_to = [&](Vec2 from, Vec2 to) {
    const Place end =
        ctx.game.nearest_reachable(recruit.player, recruit.type, {from, height}, {to, height});
    return within(end.at, to, kCell / 8);
  };
  // Each pass moves one region's spots to the front of those that are left.
  std::span<Vec2> best, left = spots;
  std::pair<Coord, std::int64_t> least;
  while (!left.empty()) {
    const Vec2 first = left.front();
    std::size_t count = 1;
    for (Vec2& spot : left.subspan(1)) {
      if (leads_to(first, spot) && leads_to(spot, first)) std::swap(spot, left[count++]);
    }
    if (count == spots.size()) return;
    const auto rating = rate_region(ctx, recruit, {first, height}, rally);
    if (best.empty() || rating < least) best = left.first(count), least = rating;
    left = left.subspan(count);
  }
  spots.resize(best.data() + best.size() - spots.data());
  spots.erase(spots.begin(), spots.end() - std::ssize(best));
}

// The recruit comes out where it has the shortest walk to the rally point, and not in a pocket.
Result<UnitId> spawn_beside(Context& ctx, const UnitAi& building, std::uint8_t type) {
  UnitAi recruit{.type = type, .player = building.player, .team = building.team};
  const Coord height = ctx.game.place_of(building.id).height;
  const auto reach = [&](Vec2 from, Vec2 to) {
    return ctx.game.nearest_reachable(recruit.player, type, {from, height}, {to, height});
  };
  std::vector<Vec2>& spots = ctx.scratch.spots;
  find_spots(ctx, building.team, type, building);
  // Where its body does not quite fit, it is moved a little way.
  const CellRect cells = cells_of(ctx, building);
  for (Vec2& spot : spots) spot = reach(spot, spot).at;
  std::erase_if(spots, [&](Vec2 spot) {
    return maps::distance_to(spot, cells) > ctx.type_of(recruit).radius + kCell * 3 / 4;
  });
  if (spots.empty()) return fail("no room");

  const Vec2 rally = rally_of(ctx, building.id);
  const Vec2 toward = rally == Vec2{} ? middle_of_map(ctx.game) : rally;
  sort_spots(ctx, toward);
  keep_best_region(ctx, recruit, height, rally);
  sort_spots(ctx, toward);
  std::size_t index = 0;
  if (rally != Vec2{}) {
    // One search from the rally point finds the nearest of all the spots.
    ctx.scratch.goals.clear();
    for (const Vec2 spot : spots) ctx.scratch.goals.push_back({spot, spot, height});
    index = find_way(ctx, recruit, reach(spots.front(), rally), ctx.scratch.goals).index;
  }
  return ctx.game.spawn(building.player, type, {spots[index], height});
}

// Counts a product into or out of what the player's queues hold.
void count_queued(Context& ctx, PlayerId player, int product, int change) {
  ctx.add(player, Supply, std::int64_t{change} * product_of(ctx.rules, product).supply);
  if (const std::optional<int> upgrade = upgrade_of(ctx.rules, product))
    ctx.state.players[player].researching ^= 1U << *upgrade;
}

void finish_first(Context& ctx, UnitAi& building) {
  count_queued(ctx, building.player, building.queue[0] - 1, -1);
  std::shift_left(building.queue.begin(), building.queue.end(), 1);
  building.queue.back() = 0;
  begin_first(ctx, building);
  show_queue(ctx, building);
}

void finish_research(Context& ctx, UnitAi& building, int upgrade) {
  finish_first(ctx, building);
  apply_upgrade(ctx, building.player, upgrade);
  ctx.game.notify(kResearched, building.id);
  ctx.defer([player = building.player, upgrade](Context& later) {
    later.mode.researched(later.game, player, upgrade);
  });
}

void send_to_rally(Context& ctx, UnitAi& recruit, Vec2 rally) {
  if (rally == Vec2{}) return find_work(ctx, recruit);
  const UnitId mine = ctx.traits(recruit).carries > 0 ? mine_at(ctx, recruit, rally) : kNoUnit;
  const bool gathers = mine != kNoUnit || crop_at(ctx, recruit, cell_of(rally));
  const Place to{rally, ctx.game.place_of(recruit.id).height};
  order_unit(ctx, recruit, gathers ? kGather : OrderKind::Move, to, mine);
}

}  // namespace

int queue_length(const UnitAi& building) {
  return static_cast<int>(std::ranges::find(building.queue, 0) - building.queue.begin());
}

void queue_training(Context& ctx, UnitAi& building, std::uint8_t product) {
  const int place = queue_length(building);
  building.queue[place] = product + 1;
  pay(ctx, building.player, product_of(ctx.rules, product).price);
  count_queued(ctx, building.player, product, 1);
  if (place == 0) begin_first(ctx, building);
  show_queue(ctx, building);
}

void restore_queue(Context& ctx, UnitAi& building) {
  const auto byte_of = [&](int field, int index) {
    return static_cast<std::uint8_t>(ctx.game.field(building.id, field) >> 8 * index);
  };
  const int products = static_cast<int>(ctx.rules.types.size() + ctx.rules.upgrades.size());
  for (int place = 0; place < kMaxTraining; ++place) {
    const std::uint8_t entry = place == 0 ? byte_of(Training, 0) : byte_of(Queue, place - 1);
    if (entry == 0 || entry > products) break;
    building.queue[place] = entry;
    count_queued(ctx, building.player, entry - 1, 1);
  }
  const std::int64_t progress = std::clamp(ctx.game.field(building.id, Progress), 0, 100);
  begin_first(ctx, building);
  show_queue(ctx, building);
  if (building.queue[0] == 0) return;
  building.done_at -= static_cast<Tick>((building.done_at - ctx.now) * progress / 100);
  ctx.game.set_field(building.id, Progress, static_cast<std::int32_t>(progress));
}

void cancel_last(Context& ctx, UnitAi& building) {
  const int place = queue_length(building) - 1;
  const int product = std::exchange(building.queue[place], 0) - 1;
  pay(ctx, building.player, product_of(ctx.rules, product).price, -100);
  count_queued(ctx, building.player, product, -1);
  if (place == 0) begin_first(ctx, building);
  show_queue(ctx, building);
}

void train(Context& ctx, UnitId building) {
  UnitAi& ai = ctx.ai_of(building);
  if (ai.queue[0] == 0) return;
  const auto product = static_cast<std::uint8_t>(ai.queue[0] - 1);
  if (ctx.now < ai.done_at) {
    const Tick whole = ctx.ticks(product_of(ctx.rules, product).time_ms);
    const Tick left = std::min(whole, ai.done_at - ctx.now);
    const Tick steps = (whole - left) * kProgressSteps / whole;
    ctx.game.set_field(building, Progress, static_cast<std::int32_t>(steps * 100 / kProgressSteps));
    return ctx.wake(ai, ctx.now + std::min(left, whole / kProgressSteps + 1));
  }
  if (const std::optional<int> upgrade = upgrade_of(ctx.rules, product))
    return finish_research(ctx, ai, *upgrade);
  const PlayerId player = ai.player;
  const Result<UnitId> recruit = spawn_beside(ctx, ai, upgraded_type(ctx, player, product));
  if (!recruit) {
    ctx.game.notify(kNoRoom, building);
    ai.done_at = ctx.now + ctx.ticks(kRetryMs);
    return ctx.wake(ai, ai.done_at);
  }
  finish_first(ctx, ctx.ai_of(building));
  ctx.add(player, Trained, 1);
  report_completed(ctx, *recruit, kTrained);
  send_to_rally(ctx, ctx.ai_of(*recruit), rally_of(ctx, building));
}

void report_completed(Context& ctx, UnitId unit, game::EventKind notice) {
  ctx.game.notify(notice, unit);
  ctx.defer([unit](Context& later) {
    if (later.game.alive(unit)) later.mode.completed(later.game, unit);
  });
}

}  // namespace tickmarch::skirmish
