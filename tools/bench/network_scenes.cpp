#include "tickmarch/tools/bench/network_scenes.h"

#include <numeric>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/maps/generate/placement.h"

namespace tickmarch::tools {
namespace {

constexpr int kArmySize = 125;
constexpr int kMapSide = 512;
constexpr sim::Tick kOrderIntervalTicks = 40;
constexpr int kShortMoveCells = 12;

}  // namespace

Result<NetworkScene> NetworkScene::create(Activity activity, int units) {
  Result<maps::Map> map = maps::generate_map({.size = kMapSide, .players = kPlayers});
  if (!map) return fail(map.error());
  sim::Setup setup{.map = std::move(*map), .unit_types = {{.name = "soldier"}}};
  const std::vector<Cell> starts = setup.map.starts;
  const int clusters = activity == Activity::Congested ? 1 : kPlayers;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    std::vector<Vec2> places = maps::spawn_positions(setup.map.terrain, maps::land_costs(),
                                                     starts[cluster], units / clusters);
    if (std::ssize(places) < units / clusters) return fail("the map has no room for the units");
    std::ranges::sort(places, {}, [](Vec2 at) { return std::pair(at.y, at.x); });
    for (const Vec2 at : places) {
      const auto army = setup.units.size() / kArmySize;
      setup.units.push_back({static_cast<sim::PlayerId>(1 + army % kPlayers), 0, {at}});
    }
  }
  Result<sim::World> world = sim::World::create(std::move(setup));
  if (!world) return fail(world.error());
  return NetworkScene(activity, std::move(*world), starts);
}

NetworkScene::NetworkScene(Activity activity, sim::World world, std::vector<Cell> starts)
    : activity_(activity), world_(std::move(world)), starts_(std::move(starts)) {}

sim::TickInput NetworkScene::next_input() {
  sim::TickInput input;
  const sim::UnitsView units = world_.units();
  for (sim::UnitId first = 0; first < units.size(); first += kArmySize) {
    const auto goal = goal_for(static_cast<int>(first / kArmySize), units.at(first));
    if (!goal) continue;
    sim::Order order{.player = units.player[first], .to = {*goal}};
    order.units.resize(std::min<std::size_t>(kArmySize, units.size() - first));
    std::iota(order.units.begin(), order.units.end(), first);
    input.orders.push_back(std::move(order));
  }
  return input;
}

std::optional<Vec2> NetworkScene::goal_for(int army, Vec2 now_at) {
  const bool mixed = activity_ == Activity::Mixed;
  if (activity_ == Activity::Marching || (mixed && army % 3 == 0)) {
    if (world_.tick() > 0) return {};
    Vec2 goal = now_at;
    while (within(goal, now_at, kMapSide / 4 * kCell)) {
      goal = centre_of(starts_[random_.below(kPlayers)]);
    }
    return goal;
  }
  if ((mixed && army % 3 == 1) || (world_.tick() + army) % kOrderIntervalTicks != 0) return {};
  const auto near = [&](Coord middle) {
    const int offset = random_.between(-kShortMoveCells, kShortMoveCells) * kCell;
    return std::clamp(middle + offset, 0, kMapSide * kCell - 1);
  };
  const Vec2 middle = mixed ? now_at : centre_of(starts_[0]);
  return Vec2{near(middle.x), near(middle.y)};
}

net::MatchInfo NetworkScene::info() const {
  return {"generated", kMapSide, kMapSide, world_.setup().ticks_per_second, {{"soldier"}}};
}

net::Frame NetworkScene::frame() const {
  const sim::UnitsView units = world_.units();
  return {world_.tick(), units.x, units.y, units.height, units.player, units.type};
}

}  // namespace tickmarch::tools
