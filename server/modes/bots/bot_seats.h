// The bots that play in a match's seats, beside the simulation, with no network and no clock.
#pragma once

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/modes/bots/local_bot.h"

namespace tickmarch::server {

// It seeds the checksum of BotSeats::save(). Raise it whenever a bot's `fields` change.
inline constexpr std::uint64_t kBotMemoryVersion = 1;

// A copy plays exactly as the original would. It refers to no match, so any thread may save() it.
class BotSeats {
 public:
  // Bots for players 1 to `count`.
  static Result<BotSeats> create(const Simulation& simulation, int count,
                                 BotLevel level = BotLevel::Hard);
  // Takes what save() gave at this tick of the match. Other bytes give no bots.
  static BotSeats load(const Simulation& simulation, Bytes saved);
  Buffer save() const;

  // A new bot is seeded from the match. One that has that level already stays as it is, and no
  // level empties the seat.
  Result<void> set(const Simulation& simulation, sim::PlayerId player,
                   std::optional<BotLevel> level);
  std::optional<BotLevel> level(sim::PlayerId player) const;
  // Whether any is in the middle of a thought that takes several ticks.
  bool is_thinking() const { return std::ranges::any_of(bots_, &LocalBot::is_thinking); }
  // Puts new bots in the same seats, for a match that differs only in its seed.
  void restart(const Simulation& simulation);

  // Call one of these once before each step. The first submits the orders that the second returns.
  void play(Match& match);
  std::vector<sim::Order> play(const Simulation& simulation, const TeamViews& views);

 private:
  std::optional<BotFactory> factory_;  // made for the first bot
  std::vector<LocalBot> bots_;         // in order of player
};

// Bots with views of their own, for a simulation that is stepped without a Match.
class BotsWithViews {
 public:
  static Result<BotsWithViews> create(const Simulation& simulation, int count,
                                      BotLevel level = BotLevel::Hard);

  // Call once before each step.
  std::vector<sim::Order> play(const Simulation& simulation);

 private:
  BotsWithViews(BotSeats seats, const Simulation& simulation)
      : seats_(std::move(seats)), views_(simulation) {}

  BotSeats seats_;
  TeamViews views_;
};

}  // namespace tickmarch::server
