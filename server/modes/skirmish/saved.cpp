#include "tickmarch/server/modes/skirmish/saved.h"

#include <algorithm>
#include <stdexcept>

#include "tickmarch/server/modes/skirmish/internal.h"
#include "tickmarch/server/modes/skirmish/renumbering.h"

namespace tickmarch::skirmish {
namespace {

bool is_on_map(const Context& ctx, Vec2 at) { return ctx.game.terrain().contains(cell_of(at)); }
bool is_owner(const Context& ctx, int player) {
  return player >= 1 && player <= owner_count(ctx.game);
}
UnitId if_in_match(const Context& ctx, UnitId unit) {
  return slot_of(unit) < ctx.game.slot_count() ? unit : kNoUnit;
}

std::optional<int> renumbered_weapon(const Context& ctx, int weapon) {
  return renumbered(game::earlier_rules(ctx.game).weapons, ctx.rules.weapons, weapon,
                    &game::Weapon::name);
}

// Work that is under way goes on from the same share, should it now take another time.
void recall_building(Context& ctx, UnitAi& ai, const Saved::Unit& saved) {
  const game::Rules& was = game::earlier_rules(ctx.game);
  const std::optional<std::uint8_t> type = was.type_named(ctx.type_of(ai).name);
  if (ai.unbuilt_ticks > 0 && type) {
    const std::int64_t whole = ctx.ticks(was.traits[*type].time_ms),
                       now = ctx.ticks(ctx.traits(ai).time_ms);
    ai.unbuilt_ticks = static_cast<std::int32_t>(
        std::clamp(saved.unbuilt_ticks * now / whole, std::int64_t{1}, now));
  }
  // The field Progress has given the time to within a step, which settles it if that has changed.
  if (ai.queue[0] != 0) {
    const Tick step = ctx.ticks(product_of(ctx.rules, ai.queue[0] - 1).time_ms) / 10 + 1;
    if (saved.done_at <= ai.done_at && ai.done_at - saved.done_at <= step)
      ai.done_at = saved.done_at;
  }
  ai.is_locked = saved.is_locked != 0 ? 1 : 0;
  ai.open_to = saved.open_to;
  tend_gate(ctx, ai);
  if (ctx.game.alive(saved.job.target)) ai.foe = ai.job.target = saved.job.target;
}

// A gatherer goes on at the mine or the crop that it had come to choose.
void recall_gathering(Context& ctx, UnitAi& ai, const Job& saved) {
  const bool is_crop = saved.type >= kFirstCrop;
  const std::optional<int> type =
      is_crop ? renumbered(game::earlier_rules(ctx.game).crops, ctx.rules.crops,
                           saved.type - kFirstCrop, &game::Crop::symbols)
              : renumbered_type(ctx, saved.type);
  if (!type) return;
  ai.job = {kGather, static_cast<std::uint16_t>(*type + (is_crop ? kFirstCrop : 0)),
            if_in_match(ctx, saved.target), saved.to};
}

void recall_job(Context& ctx, UnitAi& ai, const Saved::Unit& saved) {
  const Job& job = saved.job;
  adopt_orders(ctx, ai);
  if (!is_on_map(ctx, job.to.at)) return;
  const bool has_queue = ctx.game.order_count(ai.id) > 1;
  if (job.kind == kGather && ai.job.kind == kGather) {
    recall_gathering(ctx, ai, job);
  } else if (job.kind == kAttack && ai.job.kind == kAttack) {
    ai.job.to = job.to;
  } else if (ctx.layout.is_modes_own(ai.job.kind) && saved.is_steered != 0) {
    ai.motion = Motion::Closing;
  } else if ((job.kind == OrderKind::Stop || job.kind == kHunt) && saved.is_steered != 0 &&
             !has_queue) {
    // It has left its post, or its horde, to fight.
    set_job(ctx, ai, {.kind = job.kind, .type = job.type, .to = job.to});
    ai.motion = Motion::Standing;
  }
}

void recall_hits(Context& ctx, const Saved& saved) {
  for (Shot shot : saved.shots) {
    const std::optional<int> weapon = renumbered_weapon(ctx, shot.weapon);
    if (!weapon || !is_owner(ctx, shot.player) || !is_on_map(ctx, shot.at)) continue;
    shot.weapon = static_cast<std::uint16_t>(*weapon);
    shot.bonus = std::clamp(shot.bonus, 0, INT32_MAX / 2);
    ctx.state.shots.push_back(shot);
  }
  for (FatalHit hit : saved.fatal_hits) {
    if (!ctx.game.alive(hit.victim) || (hit.player != 0 && !is_owner(ctx, hit.player))) continue;
    hit.weapon = static_cast<std::uint16_t>(
        renumbered_weapon(ctx, hit.weapon).value_or(FatalHit::kNoWeapon));
    ctx.game.set_field(hit.victim, Health, 0);
    ctx.state.fatal_hits.push_back(hit);
  }
}

}  // namespace

Saved::Saved(const State& state)
    : shots(state.shots), fatal_hits(state.fatal_hits), cut_cells(state.cut_cells) {
  for (const UnitAi& ai : state.ais) {
    if (ai.id == kNoUnit) continue;
    units.push_back({ai.id, ai.job, ai.reloaded_at, ai.done_at, ai.unbuilt_ticks, ai.open_to,
                     static_cast<std::uint16_t>(ai.is_locked), ai.motion != Motion::OnJob});
  }
  std::ranges::transform(state.players, players.begin(), [](const PlayerState& player) {
    return Player{player.had_vital, player.unseen_kills, player.unseen_score};
  });
}

void Saved::keep(game::Keeper& keeper) {
  std::uint32_t format = kFormat;
  keeper(format);
  if (format != kFormat) throw std::runtime_error("it was saved by a later release");
  keeper(units, players, shots, fatal_hits, cut_cells);
}

void recall(Context& ctx, const Saved& saved) {
  State& state = ctx.state;
  for (std::size_t player = 0; player < saved.players.size(); ++player) {
    state.players[player].had_vital |= saved.players[player].had_vital;
    state.players[player].unseen_kills =
        std::clamp(saved.players[player].unseen_kills, 0, INT32_MAX / 2);
    state.players[player].unseen_score =
        std::clamp(saved.players[player].unseen_score, 0, INT32_MAX / 2);
  }
  for (const CutCell& cut : saved.cut_cells) {
    const bool is_next = state.cut_cells.empty() || cut.index > state.cut_cells.back().index;
    if (is_next && cut.index < ctx.game.terrain().cells().size() && cut.taken >= 0)
      state.cut_cells.push_back(cut);
  }
  recall_hits(ctx, saved);
  for (const Saved::Unit& unit : saved.units) {
    if (!ctx.game.alive(unit.id) || ctx.game.owner_of(unit.id) == game::kNeutral) continue;
    UnitAi& ai = ctx.ai_of(unit.id);
    ai.reloaded_at = unit.reloaded_at;
    if (ctx.type_of(ai).size > 0) {
      recall_building(ctx, ai, unit);
      continue;
    }
    for (std::size_t index = 0; index < ctx.game.order_count(ai.id); ++index)
      note_target(ctx, ai.id, ctx.game.order_at(ai.id, index).value());
    recall_job(ctx, ai, unit);
  }
}

}  // namespace tickmarch::skirmish
