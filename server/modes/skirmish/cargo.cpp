// Getting into a transport or a building, and out again.
#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kBoardingReach = kCell * 3 / 2;  // from rim to rim; enough for a boat off a shore

}  // namespace

bool has_room_in(const Game& game, UnitId carrier, std::uint8_t type) {
  const std::vector<game::Traits>& traits = game.rules().traits;
  std::int32_t room = traits[game.type_of(carrier)].holds;
  for (const UnitId unit : game.cargo_of(carrier)) room -= traits[game.type_of(unit)].bulk;
  return traits[type].bulk > 0 && traits[type].bulk <= room && game.field(carrier, Unbuilt) == 0;
}

void board(Context& ctx, UnitAi& ai) {
  Game& game = ctx.game;
  const UnitId carrier = ai.job.target;
  if (!ctx.in_sight(ai.team, carrier) || game.owner_of(carrier) != ai.player)
    return end_job(ctx, ai);
  if (gap_to(ctx, ai, carrier) <= kBoardingReach) {
    if (!has_room_in(game, carrier, ai.type)) return quit(ctx, ai, kNoRoom);
    end_job(ctx, ai);
    return (void)game.stow(ai.id, carrier);
  }
  // A carrier with nothing to do comes for a unit that can get no nearer, as to a shore.
  const UnitAi& other = ctx.ai_of(carrier);
  if (game.busy(carrier)) {
    ai.tries = 0;
  } else if (ai.tries == 1 && other.idle() && ctx.type_of(other).size == 0) {
    order_unit(ctx, other, OrderKind::Move, ctx.footing_of(ai.id));
  }
  if (head_for(ctx, ai, ctx.footing_of(carrier)) == Walk::Failed)
    quit(ctx, ai, game::EventKind::GaveUp);
}

void unload(Context& ctx, UnitAi& ai) {
  if (ai.job.to.at != Vec2{} && ai.motion == Motion::OnJob) {
    ai.motion = Motion::Closing;
    ctx.game.move(ai.id, ai.job.to);
  }
  if (ai.motion == Motion::Closing && ctx.game.busy(ai.id)) return ctx.wake_in(ai, kCheckWalkMs);
  let_all_out(ctx, ai, ai.job.to.at);
  end_job(ctx, ai);
}

void let_all_out(Context& ctx, const UnitAi& carrier, Vec2 toward) {
  if (toward == Vec2{}) toward = middle_of_map(ctx.game);
  const Coord height = ctx.footing_of(carrier.id).height;
  std::size_t out = 0;
  const std::vector<UnitId> cargo = ctx.game.cargo_of(carrier.id);
  for (const UnitId unit : cargo) {
    find_spots(ctx, carrier.team, ctx.game.type_of(unit), carrier);
    sort_spots(ctx, toward);
    const std::vector<Vec2>& spots = ctx.scratch.spots;
    if (!spots.empty() && ctx.game.let_out(unit, {spots[out % spots.size()], height})) ++out;
  }
  if (out < cargo.size()) ctx.game.notify(kNoRoom, carrier.id);
}

}  // namespace tickmarch::skirmish
