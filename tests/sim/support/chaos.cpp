#include "tickmarch/tests/sim/support/chaos.h"

#include <algorithm>
#include <array>

namespace tickmarch::sim {
namespace {

constexpr int kPlayers = 3;

Vec2 random_point(Random& random, const maps::Terrain& terrain) {
  return {random.below(terrain.width() * kCell), random.below(terrain.height() * kCell)};
}

CellRect random_rect(Random& random, const maps::Terrain& terrain, int longest_side) {
  const Cell low = cell_of(random_point(random, terrain));
  return {low,
          {std::min(low.x + random.below(longest_side), terrain.width() - 1),
           std::min(low.y + random.below(longest_side), terrain.height() - 1)}};
}

Order random_order(Random& random, const Setup& setup) {
  constexpr std::array kKinds = {OrderKind::Move,   OrderKind::Move,   OrderKind::Move,
                                 OrderKind::Move,   OrderKind::Stop,   OrderKind::Hold,
                                 OrderKind::Patrol, OrderKind::Follow, OrderKind::Formation};
  const auto count = static_cast<int>(setup.units.size());
  Order order{.kind = kKinds[random.below(kKinds.size())],
              .queued = random.below(4) == 0,
              .to = {random_point(random, setup.map.terrain)},
              .target = static_cast<UnitId>(random.below(count)),
              .facing = {random.between(-9, 9), random.between(-9, 9)}};
  const int first = random.below(count);
  const int last = std::min(count - 1, first + (random.below(2) == 0 ? 0 : random.below(60)));
  order.player = setup.units[first].player;
  for (int unit = first; unit <= last; ++unit) {
    if (setup.units[unit].player == order.player) order.units.push_back(unit);
  }
  return order;
}

}  // namespace

Setup chaos_setup(std::uint64_t seed, int unit_count, Work path_budget) {
  Random random(seed);
  Setup setup{.path_budget = path_budget};
  const int side = 32 + isqrt(unit_count) * 3;
  maps::Terrain& terrain = setup.map.terrain = maps::Terrain(side, side + random.below(16));
  constexpr std::array kGrounds = {maps::kCliff, maps::kCliff, maps::kHill, maps::kWater};
  for (int i = 0; i < side * side / 200; ++i) {
    terrain.fill(random_rect(random, terrain, 12), kGrounds[i % kGrounds.size()]);
  }
  for (int i = 0; i < 2; ++i) {
    setup.map.links.push_back({{random_point(random, terrain)}, {random_point(random, terrain)}});
  }
  setup.unit_types = {
      {.name = "soldier"},
      {.name = "scout", .radius = kCell / 5, .speed = 14 * kCell},
      {.name = "tank", .radius = kCell * 7 / 5, .acceleration = 3 * kCell, .turn_rate = 120},
      {.name = "frog", .radius = kCell / 2, .speed = 2 * kCell, .movement_class = 2},
      {.name = "bird", .speed = 7 * kCell, .turn_rate = 270, .movement_class = 3}};
  Vec2 camp;
  for (int i = 0; i < unit_count; ++i) {
    constexpr int kCampSize = 40;
    if (i % kCampSize == 0) camp = random_point(random, terrain);
    const Vec2 at{std::clamp(camp.x + random.between(-5 * kCell, 5 * kCell), 0, side * kCell - 1),
                  std::clamp(camp.y + random.between(-5 * kCell, 5 * kCell), 0, side * kCell - 1)};
    const int type = std::max(random.between(-15, 4), 0);
    setup.units.push_back({static_cast<PlayerId>(1 + i / kCampSize % kPlayers),
                           static_cast<std::uint8_t>(type),
                           {at}});
  }
  return setup;
}

TickInput chaos_input(const Setup& setup, std::uint64_t seed, Tick tick) {
  Random random(seed << 32 | tick);
  TickInput input;
  for (int orders = tick == 0 ? 40 : random.between(-2, 2); orders > 0; --orders) {
    input.orders.push_back(random_order(random, setup));
  }
  if (random.below(20) == 0) {
    const auto kind = random.below(2) == 0 ? maps::EditKind::Block : maps::EditKind::Clear;
    input.edits.push_back({kind, random_rect(random, setup.map.terrain, 7)});
  }
  return input;
}

void step_with_hordes(World& world, std::uint64_t seed) {
  const Setup& setup = world.setup();
  const auto count = static_cast<int>(setup.units.size());
  Random random(~(seed << 32 | world.tick()));
  for (int calls = world.tick() == 0 ? 12 : random.between(-3, 1); calls > 0; --calls) {
    const int first = random.below(count), horde = random.below(2);
    const PlayerId player = setup.units[first].player;
    std::vector<UnitId> units;
    for (int unit = first; unit < std::min(count, first + count / 4); ++unit) {
      if (setup.units[unit].player == player) units.push_back(unit);
    }
    const auto target = static_cast<UnitId>(random.below(count));
    (void)world.join_horde(player, horde, units);
    (void)world.hunt(player, horde, random.below(16), {&target, 1});
  }
  const auto reborn = static_cast<UnitId>(random.below(count));
  world.remove(reborn);
  world.spawn(reborn, setup.units[reborn]);
  world.step(chaos_input(setup, seed, world.tick()));
}

}  // namespace tickmarch::sim
