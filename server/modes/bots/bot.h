// Computer players. A bot turns an Observation into orders, about once a second.
//
// It knows only what a client is told, so it cannot cheat under fog, and it can take over a seat at
// any point of a match. It is not part of the simulation: its orders are validated and logged like
// a person's. LocalBot feeds one from a team's view, and tools/bots from a network client.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "tickmarch/maps/geometry.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/net/types.h"
#include "tickmarch/server/mode.h"
#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {

struct SeenUnit {
  game::UnitId id = 0;
  sim::PlayerId player = 0;
  std::uint8_t type = 0;
  Vec2 at;
  Coord height = 0;

  static void fields(auto& self, auto& archive) {
    archive(self.id, self.player, self.type, self.at, self.height);
  }
};

// What one player knows at one tick, in the ids of that player's view.
struct Observation {
  sim::Tick tick = 0;
  std::span<const std::uint8_t> terrain;
  std::vector<SeenUnit> units;
  std::vector<std::int32_t> fields;  // unit by unit, one for each of MatchInfo::field_names
  std::span<const std::int32_t> player_fields;
  game::Teams allies = 0;
};

class Bot {
 public:
  virtual ~Bot() = default;

  virtual sim::Tick think_interval() const = 0;
  // Each call does a bounded amount of searching. While is_thinking(), call it again on later
  // ticks. It then reads only the terrain anew, and the first observation must stay as it was.
  virtual std::vector<sim::Order> think(const Observation& seen) = 0;
  virtual bool is_thinking() const { return false; }
  // Learns a slice more of a large map. Call it several times between thoughts.
  virtual void survey(std::span<const std::uint8_t> /*terrain*/) {}

  // A copy, or a new bot of the same match that has loaded what this one saved, plays exactly as
  // this one would. Each has its own copy of the observation that it is thinking about.
  virtual std::unique_ptr<Bot> clone() const = 0;
  virtual void save(sim::Writer& writer) const = 0;
  // False if what it read does not fit the match. The bot is then of no use.
  virtual bool load(sim::Reader& reader) = 0;
};

// An easy bot keeps a small base and army, and leaves a newcomer in peace for the first minutes.
enum class BotLevel : std::uint8_t { Hard, Easy };
inline constexpr std::array<std::string_view, 2> kBotLevelNames = {"hard", "easy"};

struct BotStyle {
  BotLevel level = BotLevel::Hard;
  // These two are for the bot that only marches.
  int squad_size = 250;  // units in an order
  double seconds_between_orders = 10;
};

// Makes bots for one match, which share its description and its rules. In a skirmish, or a mode
// that builds on it, they play to win. In any other mode they march their units about.
class BotFactory {
 public:
  static Result<BotFactory> create(net::MatchInfo match);

  std::unique_ptr<Bot> make(sim::PlayerId player, std::uint64_t seed, BotStyle style = {}) const;

 private:
  BotFactory() = default;

  std::shared_ptr<const net::MatchInfo> match_;
  std::shared_ptr<const game::Rules> rules_;  // null unless it is a skirmish
};

Result<std::unique_ptr<Bot>> make_bot(const net::MatchInfo& match, sim::PlayerId player,
                                      std::uint64_t seed, BotStyle style = {});

}  // namespace tickmarch::server
