// Keeps each player's books in step with the units that it has.
#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

void count_unit(Play& play, const Mind& mind, int change) {
  const game::Traits& traits = play.traits(mind);
  Side& side = play.state.sides[mind.player];
  side.units += change;
  if (traits.vital) {
    side.vital += change;
    side.had_vital = 1;
  }
  play.add(mind.player, Supply, std::int64_t{change} * traits.supply);
  if (traits.carries > 0) {
    play.add(mind.player, Workers, change);
  } else if (traits.weapon && play.body(mind).size == 0) {
    play.add(mind.player, Army, std::int64_t{change} * traits.cost);
  }
}

void count_building(Play& play, const Mind& mind, int change) {
  Side& side = play.state.sides[mind.player];
  side.finished[mind.type] += change;
  side.houses += change * play.traits(mind).houses;
  play.game.set_player_field(mind.player, SupplyLimit,
                             std::min(side.houses, play.rules.max_supply));
}

// Whoever sees it go drops the orders that name it. The others find out when they get there.
void call_off(Play& play, UnitId unit) {
  for (Mind& mind : play.state.minds) {
    if (mind.id == kNoUnit || mind.id == unit || mind.job.kind == JobKind::None) continue;
    const auto is_moot = [&](const Job& job) {
      return job.target == unit && job.kind != JobKind::Gather && play.game.sees(mind.team, unit);
    };
    std::erase_if(play.state.later[slot_of(mind.id)], is_moot);
    if (is_moot(mind.job)) end_job(play, mind);
  }
}

}  // namespace

Mind& enlist(Play& play, UnitId unit, bool finished) {
  State& state = play.state;
  if (slot_of(unit) >= state.minds.size()) {
    state.minds.resize(slot_of(unit) + 1);
    state.wake_at.resize(state.minds.size(), kNever);
    state.later.resize(state.minds.size());
  }
  const PlayerId player = play.game.owner_of(unit);
  Mind& mind = play.mind(unit) = {.id = unit,
                                  .type = play.game.type_of(unit),
                                  .player = player,
                                  .team = play.game.team_of(player),
                                  .job = {.to = play.game.place_of(unit)}};
  const game::Traits& traits = play.traits(mind);
  play.game.set_field(unit, Health, finished ? traits.health : (traits.health + 9) / 10);
  play.game.set_field(unit, Load, traits.gold);
  if (player == game::kNeutral) return mind;

  // Not by slot, so that every player's units take the same turns.
  mind.phase = static_cast<std::uint8_t>(state.sides[player].births++ % 120);
  count_unit(play, mind, 1);
  play.wake(mind, play.now + 1);
  if (!finished) {
    mind.work = static_cast<std::int32_t>(play.ticks(traits.time_ms));
    play.game.set_field(unit, Unbuilt, 100);
  } else if (play.body(mind).size > 0) {
    open_building(play, mind);
  }
  return mind;
}

void open_building(Play& play, Mind& building) {
  count_building(play, building, 1);
  if (play.traits(building).depot) play.state.depots.push_back(building.id);
  play.wake(building, play.now + 1);
}

void discharge(Play& play, UnitId unit) {
  Mind& mind = play.mind(unit);
  if (mind.named != 0) call_off(play, unit);
  if (mind.player != game::kNeutral) {
    while (queue_length(mind) > 0) cancel_last(play, mind);
    count_unit(play, mind, -1);
    if (play.body(mind).size > 0 && play.game.field(unit, Unbuilt) == 0)
      count_building(play, mind, -1);
    if (play.traits(mind).depot) std::erase(play.state.depots, unit);
  }
  mind = {};
  play.state.wake_at[slot_of(unit)] = kNever;
  play.state.later[slot_of(unit)].clear();
  play.game.remove(unit);
}

void pay(Play& play, PlayerId player, std::int32_t price) {
  play.add(player, Gold, -price);
  play.add(player, Spent, price);
}

}  // namespace tickmarch::skirmish
