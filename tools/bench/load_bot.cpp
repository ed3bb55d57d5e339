#include "tickmarch/tools/bench/load_bot.h"

#include <algorithm>

#include "tickmarch/server/modes/skirmish/skirmish.h"

namespace tickmarch::tools {
namespace {

constexpr std::size_t kSquadSize = 150;

// A sort key: the squared distance from `from`.
auto distance_from(const net::Unit& from) {
  return [x = from.x, y = from.y](const net::Unit& unit) {
    return (unit.x - x) * (unit.x - x) + (unit.y - y) * (unit.y - y);
  };
}

bool are_enemies(const net::MatchInfo& match, std::size_t player, std::size_t other) {
  return other != net::kNeutral && match.players[player - 1].team != match.players[other - 1].team;
}

}  // namespace

void LoadBot::play(net::Client& client) {
  const net::PlayerId player = client.seat().player;
  if (!client.synced() || (client.tick() + player) % (client.match().ticks_per_second / 2) != 0) {
    return;
  }
  client.units_at(client.tick(), seen_);
  for (auto* list : {&fighters_, &enemies_, &barracks_}) list->clear();
  for (const net::Unit& unit : seen_) {
    const game::Traits& traits = rules_.traits[unit.type];
    if (are_enemies(client.match(), player, unit.player)) enemies_.push_back(unit);
    if (unit.player != player || traits.carries > 0 || traits.depot) continue;
    (traits.makes.empty() ? fighters_ : barracks_).push_back(unit);
  }
  if (!fighters_.empty()) send_squad(client);
  recruit(client);
}

// Picks a random fighter, idle if enough are, and takes its neighbours as a selection box would.
void LoadBot::send_squad(net::Client& client) {
  const auto busy = std::ranges::partition(fighters_, [&](const net::Unit& unit) {
    return client.fields(unit.id)[skirmish::Doing] == skirmish::Idle;
  });
  if (fighters_.size() - busy.size() >= kSquadSize) fighters_.erase(busy.begin(), busy.end());
  const net::Unit leader = fighters_[random_.below(static_cast<int>(fighters_.size()))];
  std::ranges::sort(fighters_, {}, distance_from(leader));
  fighters_.resize(std::min(fighters_.size(), kSquadSize));
  net::Order order{.kind = static_cast<net::OrderKind>(skirmish::kAttackMove),
                   .to = goal_from(client, leader)};
  for (const net::Unit& unit : fighters_) order.units.push_back(unit.id);
  (void)client.order(std::move(order));
}

// With even odds, the nearest visible enemy or one of the two nearest enemy starts.
net::Point LoadBot::goal_from(const net::Client& client, const net::Unit& leader) {
  const net::MatchInfo& match = client.match();
  std::vector<net::Unit> goals;
  for (std::size_t other = 1; other <= match.players.size(); ++other) {
    if (!are_enemies(match, leader.player, other)) continue;
    goals.push_back({.x = static_cast<float>(match.starts[other - 1].x) / kCell,
                     .y = static_cast<float>(match.starts[other - 1].y) / kCell});
  }
  std::ranges::sort(goals, {}, distance_from(leader));
  const net::Unit goal = enemies_.empty() || random_.below(2) == 0
                             ? goals[random_.below(std::min(2, static_cast<int>(goals.size())))]
                             : std::ranges::min(enemies_, {}, distance_from(leader));
  return {static_cast<Coord>(goal.x * kCell), static_cast<Coord>(goal.y * kCell)};
}

void LoadBot::recruit(net::Client& client) {
  for (const net::Unit& building : barracks_) {
    const std::vector<std::uint8_t>& makes = rules_.traits[building.type].makes;
    const std::span<const std::int32_t> own = client.player_fields(building.player);
    if (own.empty() || own[skirmish::Supply] >= own[skirmish::SupplyLimit]) return;
    if (client.fields(building.id)[skirmish::Queue] != 0) continue;
    (void)client.order({.kind = static_cast<net::OrderKind>(skirmish::kTrain),
                        .units = {building.id},
                        .data = {makes[random_.below(static_cast<int>(makes.size()))]}});
  }
}

}  // namespace tickmarch::tools
