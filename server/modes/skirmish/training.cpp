// A building's queue of units.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr Tick kProgressSteps = 20;
constexpr int kRetryMs = 5000;

void show_queue(Play& play, Mind& building) {
  std::uint32_t waiting = 0;
  for (int i = kMaxTraining - 1; i > 0; --i) waiting = waiting << 8 | building.queue[i];
  play.game.set_field(building.id, Training, building.queue[0]);
  play.game.set_field(building.id, Queue, static_cast<std::int32_t>(waiting));
}

void begin_first(Play& play, Mind& building) {
  const std::uint8_t first = building.queue[0];
  building.done_at =
      first == 0 ? kNever : play.now + play.ticks(play.rules.traits[first - 1].time_ms);
  play.game.set_field(building.id, Progress, 0);
  play.wake(building, play.now + 1);
}

Vec2 rally_of(const Play& play, UnitId building) {
  return {play.game.field(building, RallyX), play.game.field(building, RallyY)};
}

Result<UnitId> let_out(Play& play, const Mind& building, std::uint8_t type) {
  find_spots(play, building.team, type, building);
  if (play.scratch.spots.empty()) return fail("no room");
  const Vec2 rally = rally_of(play, building.id);
  const Vec2 door = nearest_spot(play, rally == Vec2{} ? middle_of_map(play.game) : rally);
  return play.game.spawn(building.player, type, {door, play.game.place_of(building.id).height});
}

void send_to_rally(Play& play, Mind& recruit, Vec2 rally) {
  if (rally == Vec2{}) return find_work(play, recruit);
  const UnitId mine =
      play.traits(recruit).carries > 0 ? mine_near(play, recruit.team, rally, kCell) : kNoUnit;
  const Place to{rally, play.game.place_of(recruit.id).height};
  begin_job(play, recruit,
            {.kind = mine == kNoUnit ? JobKind::Walk : JobKind::Gather, .target = mine, .to = to});
}

}  // namespace

int queue_length(const Mind& building) {
  return static_cast<int>(std::ranges::find(building.queue, 0) - building.queue.begin());
}

void enqueue(Play& play, Mind& building, std::uint8_t type) {
  const int place = queue_length(building);
  building.queue[place] = type + 1;
  pay(play, building.player, play.rules.traits[type].cost);
  play.add(building.player, Supply, play.rules.traits[type].supply);
  if (place == 0) begin_first(play, building);
  show_queue(play, building);
}

void cancel_last(Play& play, Mind& building) {
  const int place = queue_length(building) - 1;
  const game::Traits& traits = play.rules.traits[building.queue[place] - 1];
  building.queue[place] = 0;
  pay(play, building.player, -traits.cost);
  play.add(building.player, Supply, -traits.supply);
  if (place == 0) begin_first(play, building);
  show_queue(play, building);
}

void train(Play& play, UnitId building) {
  Mind& mind = play.mind(building);
  if (mind.queue[0] == 0) return;
  const auto type = static_cast<std::uint8_t>(mind.queue[0] - 1);
  const game::Traits& traits = play.rules.traits[type];
  if (play.now < mind.done_at) {
    const Tick whole = play.ticks(traits.time_ms), left = std::min(whole, mind.done_at - play.now);
    const Tick steps = (whole - left) * kProgressSteps / whole;
    play.game.set_field(building, Progress,
                        static_cast<std::int32_t>(steps * 100 / kProgressSteps));
    return play.wake(mind, play.now + std::min(left, whole / kProgressSteps + 1));
  }
  const Result<UnitId> recruit = let_out(play, mind, type);
  if (!recruit) {
    play.game.notify(kNoRoom, building);
    mind.done_at = play.now + play.ticks(kRetryMs);
    return play.wake(mind, mind.done_at);
  }
  std::shift_left(mind.queue.begin(), mind.queue.end(), 1);
  mind.queue.back() = 0;
  begin_first(play, mind);
  show_queue(play, mind);
  play.add(mind.player, Supply, -traits.supply);  // enlisting counts it again
  play.add(mind.player, Trained, 1);
  play.game.notify(kTrained, *recruit);
  send_to_rally(play, enlist(play, *recruit), rally_of(play, building));
}

}  // namespace tickmarch::skirmish
