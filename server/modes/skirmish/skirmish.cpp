// The mode's hooks, and who has won.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

void disband(Play& play, PlayerId player) {
  for (const Mind& mind : play.state.minds) {
    if (mind.id != kNoUnit && mind.player == player) discharge(play, mind.id);
  }
}

// The engine then sees whether one team is left.
void judge(Play& play) {
  Game& game = play.game;
  for (PlayerId player = 1; player <= game.player_count(); ++player) {
    const Side& side = play.state.sides[player];
    if (game.playing(player) && (side.had_vital != 0 ? side.vital : side.units) == 0)
      game.defeat(player);
    if (!game.playing(player) && side.units > 0) disband(play, player);
  }
  const auto limit = static_cast<Tick>(play.rules.time_limit_s * play.ticks_per_second);
  if (limit != 0 && play.now >= limit) game.finish({"time limit"});
}

// Nobody, if the best teams are level.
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
    Play play{game, state_, scratch_};
    set_up(play);
  }

  Result<void> check(const Game& game, const Order& order) const override {
    return check_order(game, state_, order);
  }

  void order(Game& game, const Order& order) override {
    Play play{game, state_, scratch_};
    take_order(play, order);
  }

  void event(Game& /*game*/, const game::Event& event) override {
    state_.wake_at[slot_of(event.unit)] = 0;
  }

  void tick(Game& game) override {
    Play play{game, state_, scratch_};
    // By index, since acting can add units.
    for (std::size_t slot = 0; slot < state_.wake_at.size(); ++slot) {
      if (state_.wake_at[slot] <= play.now) act(play, state_.minds[slot].id);
    }
    land_shots(play);
    judge(play);
  }

  void end(Game& game, game::Outcome& outcome) override {
    const Play play{game, state_, scratch_};
    for (PlayerId player = 1; player <= game.player_count(); ++player) {
      play.add(player, Kills, state_.sides[player].unseen_kills);
      play.add(player, Score, state_.sides[player].unseen_score);
    }
    if (outcome.reason == "time limit" && play.rules.score_decides)
      outcome.winners = best_scorers(game);
  }

  void keep(game::Keeper& keeper) override { state_.keep(keeper); }

 private:
  State state_;
  Scratch scratch_;
};

}  // namespace

game::ModeInfo skirmish_mode() {
  const auto secret = [](const char* name) { return game::Field{.name = name, .secret = true}; };
  return {
      .name = "skirmish",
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
