#include "tickmarch/tools/bench/battle_scenes.h"

#include <fmt/core.h>

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tools/bots/bot_match.h"

namespace tickmarch::tools {
namespace {

constexpr int kRanks = 10;
constexpr int kArmyGap = 8, kMargin = 16;  // cells
constexpr int kBarracksEach = 4;

// These three edit the rules as JSON text. This one sets every whole-number `key` to `value`.
std::string set_every_key(std::string json, const std::string& key, int value) {
  const std::string label = '"' + key + "\":";
  for (std::size_t at = 0; (at = json.find(label, at)) != std::string::npos;) {
    at += label.size();
    const std::size_t digits = json.find_first_not_of("0123456789", at) - at;
    if (digits > 0) json.replace(at, digits, std::to_string(value));
  }
  return json;
}

// Replaces the barracks' health entry with `keys`.
std::string with_barracks(std::string json, const std::string& keys) {
  const std::string health = R"("health":900,)";
  return json.replace(json.find(health), health.size(), keys);
}

// Replaces the starting workers with `units`, and parses the result.
server::SharedRules with_starting_units(std::string json, const std::string& units) {
  const std::string start = R"("worker":6)";
  json.replace(json.find(start), start.size(), units);
  return server::rules_from_json(json).value();
}

// Lays out a grid of fronts. On each, two armies stand in ranks and files, and attack each other.
class BattleBuilder {
 public:
  BattleBuilder(server::SharedRules rules, int units, int fronts, int rear = kMargin)
      : rear_(rear),
        files_((units / fronts / 2 + kRanks - 1) / kRanks),
        across_(isqrt(fronts - 1) + 1),
        scenario_{.map_name = "battle",
                  .mode = skirmish::skirmish_mode(),
                  .rules = std::move(rules),
                  .fog = true} {
    sim::Setup& setup = scenario_.setup;
    setup.map.terrain =
        maps::Terrain(across_ * width(), (fronts + across_ - 1) / across_ * height());
    setup.movement_classes = scenario_.rules->movement_classes;
    setup.unit_types = scenario_.rules->types;
    for (int front = 0; front < fronts; ++front) {
      for (sim::PlayerId player = 1; player <= 2; ++player)
        add_army(front, player, units / fronts / 2);
    }
  }

  // Adds a block of barracks behind every 10 files of the first front, and their training orders.
  void reinforce(sim::PlayerId player, sim::Tick ticks) {
    for (int file = 0; file < files_; file += 10) reinforce(file, player, ticks);
  }

  void reinforce(int file, sim::PlayerId player, sim::Tick ticks) {
    const int depth = width() / 2 - 12;
    sim::Order order{
        .player = player, .kind = skirmish::kRally, .to = {place(0, player, depth - 8, file + 2)}};
    for (int i = 0; i < kBarracksEach; ++i) {
      order.units.push_back(
          add(player, "barracks", place(0, player, depth + i / 2 * 6, file + i % 2 * 5)));
    }
    scenario_.script[0].orders.push_back(order);
    order.kind = skirmish::kTrain;
    // Orders that would exceed the supply limit are refused, which keeps the army's size steady.
    for (sim::Tick tick = file / 10 % 5, turn = 0; tick < ticks; tick += 5, ++turn) {
      order.data = {type(turn % 2 == 0 ? "infantry" : "ranger")};
      scenario_.script[tick].orders.push_back(order);
    }
    scenario_.ticks = ticks;
  }

  server::Scenario take() { return std::move(scenario_); }

 private:
  int width() const { return kArmyGap + 2 * (kRanks + rear_); }
  int height() const { return files_ + 2 * kMargin; }
  std::uint8_t type(std::string_view name) const {
    return scenario_.rules->type_named(name).value_or(0);
  }

  // `depth` is in cells from the middle of the field, toward the player's side.
  Vec2 place(int front, sim::PlayerId player, int depth, int file) const {
    return centre_of({front % across_ * width() + width() / 2 + (player == 1 ? -1 - depth : depth),
                      front / across_ * height() + kMargin + file});
  }

  sim::UnitId add(sim::PlayerId player, std::string_view name, Vec2 at) {
    scenario_.setup.units.push_back({player, type(name), {at}});
    return static_cast<sim::UnitId>(scenario_.setup.units.size() - 1);
  }

  // Infantry in front and rangers behind. Half of the last rank is vehicles and aircraft, further
  // back.
  void add_army(int front, sim::PlayerId player, int count) {
    constexpr std::array<std::string_view, 3> kHeavy = {"tank", "siege", "aircraft"};
    constexpr int kFilesInAnOrder = 20;
    sim::Order order{.player = player, .kind = skirmish::kAttackMove};
    for (int i = 0; i < count; ++i) {
      const int rank = i % kRanks, file = i / kRanks;
      const bool heavy = rank == kRanks - 1 && file % 2 == 0;
      const std::string_view name = heavy               ? kHeavy[file / 2 % kHeavy.size()]
                                    : rank < kRanks / 2 ? "infantry"
                                                        : "ranger";
      order.units.push_back(
          add(player, name, place(front, player, kArmyGap / 2 + rank + (heavy ? 2 : 0), file)));
      if (order.units.size() < std::size_t{kFilesInAnOrder} * kRanks && i < count - 1) continue;
      order.to = {
          place(front, 3 - player, kArmyGap / 2 + kRanks, file - file % kFilesInAnOrder / 2)};
      scenario_.script[0].orders.push_back(order);
      order.units.clear();
    }
  }

  int rear_, files_, across_;
  server::Scenario scenario_;
};

}  // namespace

server::Scenario battle_scene(int units, int fronts) {
  return BattleBuilder(server::default_rules(), units, fronts).take();
}

server::Scenario endless_battle_scene(int units, int minutes) {
  std::string json = set_every_key(server::default_rules()->json, "cost", 0);
  json = set_every_key(set_every_key(json, "time", 1), "max_supply", units / 2);
  json = set_every_key(json, "time_limit", 0);
  json = with_barracks(json, R"("health":1000000,"houses":1000,)");
  BattleBuilder field(server::rules_from_json(json).value(), units, 1, 60);
  const sim::Tick ticks = minutes * 60 * sim::Setup().ticks_per_second;
  for (sim::PlayerId player = 1; player <= 2; ++player) field.reinforce(player, ticks);
  return field.take();
}

Result<server::Scenario> skirmish_scene(int players, int units, std::uint64_t seed) {
  const int each = units / players, workers = each / 10;
  std::string json = set_every_key(server::default_rules()->json, "max_supply", each);
  json = set_every_key(json, "houses", each);
  const std::string army = fmt::format(R"("worker":{},"infantry":{},"ranger":{})", workers,
                                       each / 2, each - each / 2 - workers);
  return plan_bot_match({.map_size = 256,
                         .rules = with_starting_units(json, army),
                         .teams = two_teams(players),
                         .seed = seed});
}

Result<server::Scenario> large_match_scene(int players, int teams, int units, std::uint64_t seed) {
  // The rules limit the starting units of a type, so the largest armies have more of the rare ones.
  constexpr int kMostOfAType = 10'000, kMostBarracks = 16;
  const int each = units / players, barracks = std::min(1 + each / 400, kMostBarracks);
  const int few = std::max(each / 50, (each - 2 * kMostOfAType) / 4);
  const int infantry = std::min(each / 2, kMostOfAType);
  std::string json =
      set_every_key(set_every_key(server::default_rules()->json, "cost", 0), "time", 1);
  json = with_barracks(set_every_key(json, "max_supply", each), R"("health":900,"houses":1000,)");
  const std::string army = fmt::format(
      R"("barracks":{0},"worker":{1},"tank":{1},"siege":{1},"aircraft":{1},"infantry":{2},"ranger":{3})",
      barracks, few, infantry, each - infantry - 4 * few - barracks - 1);
  BotMatchOptions options{.map_size = std::max(96, isqrt(units * 5) / 32 * 32 + 32),
                          .rules = with_starting_units(set_every_key(json, "supply", 1), army),
                          .seed = seed};
  for (int i = 0; i < players; ++i)
    options.teams.push_back(static_cast<sim::TeamId>(1 + i % teams));
  return plan_bot_match(options);
}

}  // namespace tickmarch::tools
