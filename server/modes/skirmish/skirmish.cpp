// The mode's hooks, and who has won.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"
#include "tickmarch/server/modes/skirmish/planner.h"

namespace tickmarch::skirmish {
namespace {

// A large army takes several ticks to go.
void destroy_all(Context& ctx, PlayerId player) {
  constexpr int kMostInATick = 1000;
  int left = kMostInATick;
  for (const UnitId unit : ctx.game.units()) {
    if (ctx.game.owner_of(unit) != player) continue;
    destroy_unit(ctx, unit);
    if (--left == 0) return;
  }
}

// The engine then ends the match if only one team is left.
void check_defeats(Context& ctx) {
  Game& game = ctx.game;
  for (PlayerId player = 1; player <= game.player_count(); ++player) {
    const PlayerState& side = ctx.state.players[player];
    if (game.playing(player) && (side.had_vital != 0 ? side.vital : side.units) == 0)
      game.defeat(player);
    if (!game.playing(player) && side.units > 0) destroy_all(ctx, player);
  }
  const auto limit = static_cast<Tick>(ctx.rules.time_limit_s * ctx.ticks_per_second);
  if (limit != 0 && ctx.now >= limit) game.finish({"time limit"});
}

// The players of the team with the highest score; nobody if the best teams are level.
std::vector<PlayerId> best_scorers(const Game& game) {
  std::array<std::int64_t, sim::kMaxPlayers + 1> scores{};
  for (PlayerId player = 1; player <= game.player_count(); ++player) {
    if (game.playing(player)) scores[game.team_of(player)] += game.player_field(player, Score);
  }
  const auto* best = std::ranges::max_element(scores);
  if (std::ranges::count(scores, *best) > 1) return {};
  std::vector<PlayerId> players;
  for (PlayerId player = 1; player <= game.player_count(); ++player) {
    if (game.team_of(player) == best - scores.data()) players.push_back(player);
  }
  return players;
}

class Skirmish final : public game::Mode {
 public:
  void start(Game& game) override {
    Context ctx{game, state_, scratch_};
    set_up(ctx);
  }

  Result<void> check(const Game& game, const Order& order) const override {
    return check_order(game, state_, order);
  }

  void order(Game& game, const Order& order) override {
    Context ctx{game, state_, scratch_};
    take_order(ctx, order);
  }

  void event(Game& /*game*/, const game::Event& event) override {
    state_.wake_at[slot_of(event.unit)] = 0;
  }

  void tick(Game& game) override {
    Context ctx{game, state_, scratch_};
    planner_.run(ctx);
    land_shots(ctx);
    check_defeats(ctx);
  }

  void end(Game& game, game::Outcome& outcome) override {
    const Context ctx{game, state_, scratch_};
    for (PlayerId player = 1; player <= game.player_count(); ++player) {
      ctx.add(player, Kills, state_.players[player].unseen_kills);
      ctx.add(player, Score, state_.players[player].unseen_score);
    }
    if (outcome.reason == "time limit" && ctx.rules.score_decides)
      outcome.winners = best_scorers(game);
  }

  void order_began(Game& game, UnitId unit, const Order& order) override {
    Context ctx{game, state_, scratch_};
    begin_order(ctx, ctx.ai_of(unit), order);
  }

  void keep(game::Keeper& keeper) override { state_.keep(keeper); }

 private:
  State state_;
  Scratch scratch_;
  Planner planner_;
};

}  // namespace

game::ModeInfo skirmish_mode() {
  const auto secret = [](const char* name) { return game::Field{.name = name, .secret = true}; };
  return {
      .name = "skirmish",
      .version = 2,
      .make = [] { return std::make_unique<Skirmish>(); },
      .fog = true,
      .orders = {"attack", "attack_move", "gather", "build", "repair", "train", "cancel", "rally"},
      .notices = {"trained", "built", "attacked", "no_room", "no_gold", "no_mine"},
      .unit_fields = {{"health"},
                      {.name = "target", .is_unit = true},
                      {"shots"},
                      {"unbuilt"},
                      {"gold"},
                      secret("activity"),
                      secret("training"),
                      secret("progress"),
                      secret("queue"),
                      secret("rally_x"),
                      secret("rally_y")},
      .player_fields = {"gold", "supply", "supply_limit", "army", "workers", "gathered", "spent",
                        "trained", "built", "kills", "losses", "score"}};
}

}  // namespace tickmarch::skirmish
