#include "tickmarch/server/modes/bots/audit.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/skirmish/layout.h"
#include "tickmarch/server/modes/skirmish/products.h"

namespace tickmarch::server {
namespace {

using namespace skirmish;

constexpr int kSecondsToWalkOut = 2;  // of a building that was put on it

Result<void> check_books(const game::Game& game, sim::PlayerId player) {
  const auto has = [&](int field) { return game.player_field(player, field); };
  for (int field = 0; field < kPlayerFields; ++field) {
    if (has(field) < 0)
      return fail(fmt::format("player {} has {} in field {}", player, has(field), field));
  }
  const game::Rules& rules = game.rules();
  const Layout layout(rules, game.info());
  std::int64_t missing = std::int64_t{worth_of(rules.start_resources)} + has(Gathered) - has(Spent);
  for (int resource = 0; resource < std::ssize(rules.resources); ++resource) {
    const std::int32_t stock = has(layout.stock(resource));
    if (stock < 0)
      return fail(fmt::format("player {} has {} {}", player, stock, rules.resources[resource]));
    missing -= stock;
  }
  if (missing != 0) return fail(fmt::format("the resources of player {} do not add up", player));
  int supply = 0;
  for (const game::UnitId unit : game.units()) {
    if (game.owner_of(unit) != player) continue;
    supply += game.rules().traits[game.type_of(unit)].supply;
    auto queue = std::uint64_t{static_cast<std::uint32_t>(game.field(unit, Queue))} << 8 |
                 game.field(unit, Training);
    for (; queue != 0; queue >>= 8)
      supply += product_of(rules, static_cast<int>(queue & 0xFF) - 1).supply;
  }
  if (supply == has(Supply)) return {};
  return fail(fmt::format("player {} is charged {} supply for {}", player, has(Supply), supply));
}

bool is_in_own_gate(const game::Game& game, game::UnitId unit) {
  std::vector<game::UnitId> found;
  game.units_near(game.place_of(unit).at, 0, game::kAllTeams, found);
  return std::ranges::any_of(found, [&](game::UnitId other) {
    return (game.open_to(other) >> game.team_of(game.owner_of(unit)) & 1) != 0;
  });
}

}  // namespace

Result<void> Audit::check_unit(const game::Game& game, game::UnitId unit) {
  const sim::UnitType& type = game.types()[game.type_of(unit)];
  const game::Traits& traits = game.rules().traits[game.type_of(unit)];
  const auto broken = [&](const char* how) {
    return fail(fmt::format("{} {} {}", type.name, unit, how));
  };
  const std::int32_t health = game.field(unit, Health);
  if (health > traits.health || (health <= 0 && traits.gold == 0))
    return broken("has impossible health");
  if (game.field(unit, Load) < 0) return broken("has negative gold");

  Record& record = records_[game::slot_of(unit)];
  if (record.id != unit) return {};
  const auto target = static_cast<game::UnitId>(game.field(unit, Target));
  if (game.field(unit, Shots) != record.shots &&
      (target == game::kNoUnit || records_[game::slot_of(target)].id != target) &&
      !game.alive(target)) {
    return broken("fired at a dead unit");
  }
  if (type.size > 0 || game.carrier_of(unit) != game::kNoUnit) return {};
  const maps::Costs& costs = game.rules().movement_classes[type.movement_class].costs;
  const Cell cell = cell_of(game.place_of(unit).at);
  if (!game.terrain().contains(cell)) return broken("is off the map");
  const maps::Ground ground = game.terrain().at(cell);
  const bool is_buried = costs[ground] == 0 && !game.frozen(unit) && !is_in_own_gate(game, unit);
  record.buried_ticks = is_buried ? record.buried_ticks + 1 : 0;
  const bool too_long = record.buried_ticks > kSecondsToWalkOut * game.ticks_per_second();
  if (too_long || costs[ground & ~maps::kBuiltOn] == 0) return broken("is in a wall");
  return {};
}

Result<void> Audit::check(const Simulation& simulation) {
  const game::Game& game = simulation.game();
  records_.resize(game.slot_count());
  for (const game::UnitId unit : game.units()) {
    if (auto sound = check_unit(game, unit); !sound) return sound;
  }
  const UnitTable table = simulation.units();
  for (std::uint32_t slot = 0; slot < table.size(); ++slot) {
    Record& record = records_[slot];
    if (table.player[slot] == 0) {
      if (record.id != game::kNoUnit && simulation.world().busy(slot))
        return fail(fmt::format("dead unit {} still has an order", record.id));
      record = {};
    } else {
      record = {table.id(slot), table.fields[Shots][slot],
                record.id == table.id(slot) ? record.buried_ticks : 0};
    }
  }
  const auto last = static_cast<sim::PlayerId>(game.player_count());
  for (sim::PlayerId player = 1; player <= last; ++player) {
    if (game.player_field(player, Gold) >= 0 && game.tick() % game.ticks_per_second() != 0)
      continue;
    if (auto sound = check_books(game, player); !sound) return sound;
  }
  return {};
}

Result<Trial> play_trial(std::shared_ptr<const Scenario> scenario) {
  Result<Simulation> simulation = Simulation::create(std::move(scenario));
  if (!simulation) return fail(simulation.error());
  Result<BotsWithViews> seats =
      BotsWithViews::create(*simulation, simulation->game().player_count());
  if (!seats) return fail(seats.error());
  Trial trial;
  Audit audit;
  while (!simulation->outcome() && trial.broken.empty()) {
    simulation->step({seats->play(*simulation)});
    for (const Result<void>& verdict : simulation->verdicts()) {
      ++(verdict ? trial.accepted : trial.rejected);
    }
    const Result<void> sound = audit.check(*simulation);
    if (!sound) trial.broken = "tick " + std::to_string(simulation->tick()) + ": " + sound.error();
  }
  trial.outcome = simulation->outcome().value_or(game::Outcome{"broken"});
  trial.ticks = simulation->tick();
  return trial;
}

}  // namespace tickmarch::server
