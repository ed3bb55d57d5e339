#include "tickmarch/tools/bench/load_bot.h"

#include <algorithm>

#include "tickmarch/server/skirmish.h"

namespace tickmarch::tools {
namespace {

constexpr std::ptrdiff_t kSquadSize = 150;
constexpr int kUnitsForEachSquad = 2500;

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

LoadBot::LoadBot(const game::Rules& rules, int army_size, std::uint64_t seed)
    : rules_(rules), squads_at_once_(std::max(1, army_size / kUnitsForEachSquad)), random_(seed) {}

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
  for (int i = 0; i < squads_at_once_ && !fighters_.empty(); ++i) send_squad(client);
  recruit(client);
}

// Picks a random fighter, idle if enough are, and takes its neighbours as a selection box would.
void LoadBot::send_squad(net::Client& client) {
  const auto busy = std::ranges::partition(fighters_, [&](const net::Unit& unit) {
    return client.fields(unit.id)[skirmish::Doing] == skirmish::Idle;
  });
  const auto first = fighters_.begin();
  const auto last = busy.begin() - first >= kSquadSize ? busy.begin() : fighters_.end();
  const auto squad_end = first + std::min(last - first, kSquadSize);
  const net::Unit leader = first[random_.below(static_cast<int>(last - first))];
  std::ranges::partial_sort(first, squad_end, last, {}, distance_from(leader));
  net::Order order{.kind = static_cast<net::OrderKind>(skirmish::kAttackMove),
                   .to = goal_from(client, leader)};
  for (const net::Unit& unit : std::span(first, squad_end)) order.units.push_back(unit.id);
  fighters_.erase(first, squad_end);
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
