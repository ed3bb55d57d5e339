// Two large armies cross a map, in real time.
#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/demo/local_server.h"

namespace tickmarch::tools {
namespace {

Result<server::Scenario> demo_scenario(const Arguments& arguments) {
  const auto units = arguments.integer<int>("units");
  // At this size, an army roughly fills its base.
  const int size = std::clamp(isqrt(units) * 9 / 2, 64, maps::kMaxMapSide);
  Result<server::Scenario> scenario =
      server::make_sandbox({.map = arguments.text("map"),
                            .map_size = size,
                            .seed = arguments.integer<std::uint64_t>("seed"),
                            .players = kDemoPlayers,
                            .units = units / kDemoPlayers,
                            .type = {.name = "rider", .speed = 10 * kCell}},
                           loading_from(arguments));
  if (!scenario) return scenario;
  scenario->ticks =
      static_cast<sim::Tick>(arguments.integer("seconds") * scenario->setup.ticks_per_second);
  return scenario;
}

// Measured in a straight line, from where each unit began to where it ended.
double median_cells_covered(const server::Replay& replay) {
  server::TrackPlayer track(replay);
  if (!replay.start() || !track.seek(replay.last_tick())) return 0;
  std::vector<Coord> covered;
  for (const sim::Spawn& spawn : replay.start()->scenario->setup.units) {
    const auto unit = static_cast<sim::UnitId>(covered.size());
    covered.push_back(distance(spawn.place.at, track.units().at(unit)));
  }
  std::ranges::sort(covered);
  return static_cast<double>(covered[covered.size() / 2]) / kCell;
}

}  // namespace

Result<void> demo_march(const Arguments& arguments) {
  const Result<server::Scenario> scenario = demo_scenario(arguments);
  if (!scenario) return fail(scenario.error());
  server::MatchPlan plan{.seating = {.players = kDemoPlayers}};
  if (arguments.has("speed")) plan.policy.speed = arguments.integer<int>("speed");
  const Result<Played> played =
      play_with_bots(*scenario, plan,
                     {.style = {.seconds_between_orders = arguments.number("seconds")}}, arguments);
  if (!played) return fail(played.error());
  const Result<server::Replay> replay = server::Replay::open(played->status.replay);
  if (!replay) return fail(replay.error());

  const sim::Setup& setup = scenario->setup;
  const server::Totals& totals = played->status.totals;
  std::uint64_t ordered = 0, arrivals = 0;
  for (const BotReport& bot : played->bots) {
    ordered += bot.units_ordered;
    arrivals += bot.arrivals;
  }
  fmt::print("Match      {} units on {} ({}x{}), {} ticks, {} of them late\n", setup.units.size(),
             scenario->map_name, setup.map.terrain.width(), setup.map.terrain.height(),
             totals.ticks, totals.late_ticks);
  fmt::print("Orders     {} accepted and {} rejected over UDP, for {} units\n",
             totals.orders_accepted, totals.orders_rejected, ordered);
  fmt::print("March      the median unit ended {:.0f} cells away; {} had arrived\n",
             median_cells_covered(*replay), arrivals);
  return print_figures(*played, *scenario, arguments);
}

}  // namespace tickmarch::tools
