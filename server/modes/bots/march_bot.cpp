#include "tickmarch/server/modes/bots/march_bot.h"

#include <algorithm>

#include "tickmarch/maps/random.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::server::bots {
namespace {

class MarchBot final : public Bot {
 public:
  MarchBot(net::MatchInfo match, sim::PlayerId player, std::uint64_t seed, BotStyle style)
      : match_(std::move(match)), player_(player), random_(seed), style_(style) {}

  sim::Tick think_interval() const override {
    const double ticks = style_.seconds_between_orders * match_.ticks_per_second;
    return std::max<sim::Tick>(1, static_cast<sim::Tick>(ticks));
  }

  std::vector<sim::Order> think(const Observation& seen) override {
    std::vector<game::UnitId> own;
    std::vector<SeenUnit> others;
    for (const SeenUnit& unit : seen.units) {
      if (unit.player != player_) {
        others.push_back(unit);
      } else if (match_.unit_types[unit.type].size == 0) {
        own.push_back(unit.id);
      }
    }
    std::vector<sim::Order> orders;
    for (const game::UnitId unit : own) {
      if (orders.empty() || std::ssize(orders.back().units) == style_.squad_size) {
        orders.push_back({.to = goal(seen, others)});
      }
      orders.back().units.push_back(unit);
    }
    has_marched_ = true;
    return orders;
  }

 private:
  // At first every squad makes for the enemy; later half of them roam.
  Place goal(const Observation& seen, std::span<const SeenUnit> others) {
    if (!others.empty() && (!has_marched_ || random_.below(2) != 0)) {
      const SeenUnit& other = others[random_.below(static_cast<int>(others.size()))];
      return {other.at, other.height};
    }
    const maps::Costs land = maps::land_costs();
    Cell cell;
    for (int tries = 0; tries < 100; ++tries) {
      cell = {random_.below(match_.width), random_.below(match_.height)};
      if (land[seen.terrain[cell.y * match_.width + cell.x]] != 0) break;
    }
    return {centre_of(cell)};
  }

  net::MatchInfo match_;
  sim::PlayerId player_;
  Random random_;
  BotStyle style_;
  bool has_marched_ = false;
};

}  // namespace

std::unique_ptr<Bot> make_march_bot(const net::MatchInfo& match, sim::PlayerId player,
                                    std::uint64_t seed, BotStyle style) {
  return std::make_unique<MarchBot>(match, player, seed, style);
}

}  // namespace tickmarch::server::bots
