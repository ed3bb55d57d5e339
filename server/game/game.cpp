// The calls that a mode makes on a match: queries, path queries and commands. See server/mode.h.
#include <algorithm>
#include <utility>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/server/game/game_state.h"
#include "tickmarch/server/game/parallel_mode.h"
#include "tickmarch/sim/orders/order_system.h"
#include "tickmarch/sim/spatial_index.h"

namespace tickmarch::game {
namespace {

sim::PathQueries& path_queries(Game::State& state, PlayerId player, std::uint8_t type) {
  const auto made = state.path_queries[state.setup.team_of(player)].try_emplace(
      type, state.world.navigator(player), state.profiles[type],
      state.setup.unit_types[type].radius, state.setup.map.links);
  return made.first->second;
}

// A mode's goals, moved onto the map and with distances in range. A few need no allocation.
class ValidGoals {
 public:
  ValidGoals(const Game::State& state, std::span<const Goal> goals) : size_(goals.size()) {
    constexpr Coord kFurthest = 2 * maps::kMaxMapSide * kCell;
    if (size_ > few_.size()) many_.resize(size_);
    std::ranges::transform(
        goals, many_.empty() ? few_.data() : many_.data(), [&](const Goal& goal) {
          const Place low = state.onto_map({goal.low, goal.height});
          maps::Box box{low.at, low.at};
          box.include(state.onto_map({goal.high}).at);
          const Coord most = std::clamp(goal.max_distance, 0, kFurthest);
          return Goal{box.low, box.high, low.height, std::clamp(goal.min_distance, 0, most), most};
        });
  }

  std::span<const Goal> list() const { return {many_.empty() ? few_.data() : many_.data(), size_}; }

 private:
  std::size_t size_;
  std::array<Goal, 32> few_;
  std::vector<Goal> many_;
};

bool is_structure(const Game::State& state, std::uint8_t type) {
  return state.setup.unit_types.at(type).size != 0;
}

tl::unexpected<std::string> immobile() { return fail("a structure cannot move"); }

void order_one(Game& game, Game::State& state, UnitId unit, OrderKind kind, Place to) {
  if (!game.alive(unit) || state.type_in(slot_of(unit)).size != 0) return;
  Order& order = state.world_order;
  order.player = game.owner_of(unit);
  order.kind = kind;
  order.queued = false;
  order.units.assign(1, slot_of(unit));
  order.to = state.onto_map(to);
  state.world.divert(order);
  state.reports[slot_of(unit)] = 0;
}

Result<std::vector<std::uint32_t>> slots_for_horde(const Game::State& state, PlayerId player,
                                                   std::span<const UnitId> units) {
  if (!state.is_player(player)) return fail("there is no player " + std::to_string(player));
  std::vector<std::uint32_t> slots;
  slots.reserve(units.size());
  for (const UnitId unit : units) {
    if (!state.game.alive(unit)) return fail("unit " + std::to_string(unit) + " does not exist");
    slots.push_back(slot_of(unit));
  }
  return slots;
}

}  // namespace

Tick Game::tick() const { return state_.world.tick(); }
int Game::ticks_per_second() const { return state_.setup.ticks_per_second; }
const Rules& Game::rules() const { return *state_.scenario->rules; }
const maps::Terrain& Game::terrain() const { return state_.world.terrain(); }
std::span<const Cell> Game::starts() const { return state_.setup.map.starts; }
std::span<const Cell> Game::resource_sites() const { return state_.setup.map.resources; }
std::span<const maps::MapObject> Game::map_objects() const { return state_.setup.map.objects; }

Coord Game::ground_height(Vec2 at) const {
  const maps::LevelShape* level = state_.world.level();
  return level != nullptr ? level->ground_height(at) : 0;
}

Coord Game::floor_height(Place place) const {
  const maps::LevelShape* level = state_.world.level();
  return level != nullptr ? level->floor_height(place) : 0;
}

PlayerId Game::player_count() const { return static_cast<PlayerId>(state_.players.size()); }
TeamId Game::team_of(PlayerId player) const { return state_.setup.team_of(player); }
Teams Game::enemies_of(PlayerId player) const { return ~(Teams{1} | Teams{1} << team_of(player)); }
bool Game::playing(PlayerId player) const {
  return state_.is_player(player) && state_.players[player - 1].playing;
}

std::span<const sim::UnitType> Game::types() const { return state_.setup.unit_types; }

std::span<const UnitId> Game::units() const {
  if (!state_.living_listed) {
    state_.living.clear();
    for (std::uint32_t slot = 0; slot < state_.table.size(); ++slot) {
      if (state_.table.player[slot] != 0)
        state_.living.push_back(server::id_of(state_.table, slot));
    }
    state_.living_listed = true;
  }
  return state_.living;
}

std::uint32_t Game::slot_count() const { return static_cast<std::uint32_t>(state_.table.size()); }

bool Game::alive(UnitId unit) const {
  const std::uint32_t slot = slot_of(unit);
  return slot < state_.table.size() && state_.table.player[slot] != 0 &&
         server::id_of(state_.table, slot) == unit;
}

Place Game::place_of(UnitId unit) const { return state_.table.place(slot_of(unit)); }
PlayerId Game::owner_of(UnitId unit) const { return state_.table.player[slot_of(unit)]; }
std::uint8_t Game::type_of(UnitId unit) const { return state_.table.type[slot_of(unit)]; }
bool Game::busy(UnitId unit) const { return state_.world.busy(slot_of(unit)); }

Coord Game::distance_to(Vec2 from, UnitId unit) const {
  return sim::distance_to_body(from, state_.table.at(slot_of(unit)), state_.type_in(slot_of(unit)));
}

void Game::units_near(Vec2 at, Coord radius, Teams teams, std::vector<UnitId>& found) const {
  state_.world.units_near(at, radius, teams, found);
  for (UnitId& unit : found) unit = server::id_of(state_.table, unit);
}

CellRect Game::footprint(std::uint8_t type, Vec2 at) const {
  return sim::footprint_of(state_.setup.unit_types.at(type), at);
}

bool Game::has_room(std::uint8_t type, Vec2 at) const {
  const CellRect cells = footprint(type, at);
  if (!terrain().contains(cells)) return false;
  const maps::Costs& costs = state_.setup.movement_classes[types()[type].movement_class].costs;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const maps::Ground ground = terrain().at({x, y});
      if (costs[ground] == 0 || (ground & maps::kBuiltOn) != 0) return false;
    }
  }
  const maps::LevelShape* level = state_.world.level();
  return level == nullptr || !is_structure(state_, type) || level->site_height(cells, 0);
}

bool Game::sees(TeamId team, UnitId unit) const {
  return alive(unit) && (!state_.scenario->fog ||
                         (state_.fog.seen_by()[slot_of(unit)] & sim::team_bit(team)) != 0);
}

bool Game::sees(TeamId team, Cell cell) const { return state_.fog.sees(team, cell); }

std::int32_t Game::field(UnitId unit, int index) const {
  return state_.fields.at(index).at(slot_of(unit));
}

std::int32_t Game::player_field(PlayerId player, int index) const {
  return state_.players.at(player - 1).values.at(index);
}

Place Game::nearest_reachable(PlayerId player, std::uint8_t type, Place from, Place goal) const {
  if (is_structure(state_, type)) return from;
  return path_queries(state_, player, type)
      .nearest_reachable(state_.onto_map(from), state_.onto_map(goal));
}

Result<std::vector<Place>> Game::path(PlayerId player, std::uint8_t type, Place from,
                                      Place goal) const {
  if (is_structure(state_, type)) return immobile();
  const Result<sim::PathResult> plan =
      path_queries(state_, player, type).preview(state_.onto_map(from), state_.onto_map(goal));
  if (!plan) return fail(plan.error());
  std::vector<Place> corners;
  corners.reserve(plan->route.points.size());
  for (const sim::Waypoint& point : plan->route.points) corners.push_back(point.place);
  return corners;
}

Result<std::optional<std::size_t>> Game::nearest_target(PlayerId player, std::uint8_t type,
                                                        Place from,
                                                        std::span<const Place> targets) const {
  if (is_structure(state_, type)) return immobile();
  std::vector<Place> places(targets.size());
  std::ranges::transform(targets, places.begin(), [&](Place at) { return state_.onto_map(at); });
  const auto target =
      path_queries(state_, player, type).nearest_target(state_.onto_map(from), places);
  if (!target) return fail(target.error());
  return *target ? std::optional((*target)->index) : std::nullopt;
}

NearestGoal Game::nearest_goal(PlayerId player, std::uint8_t type, Place from,
                               std::span<const Goal> goals, std::int64_t max_cost,
                               std::int64_t max_work) const {
  if (is_structure(state_, type)) return {.place = from};
  const ValidGoals valid(state_, goals);
  return path_queries(state_, player, type)
      .nearest_goal(state_.onto_map(from), valid.list(), max_cost, max_work);
}

GoalInLine nearest_goal_in_line(const Game& game, PlayerId player, std::uint8_t type, Place from,
                                std::span<const Goal> goals, std::int64_t max_cost) {
  const Game::State& state = Game::State::of(game);
  if (is_structure(state, type)) return {{.place = from}, true};
  const ValidGoals valid(state, goals);
  sim::GoalFinder finder(state.world.navigator(player), state.profiles[type],
                         state.setup.map.links);
  const auto [way, is_settled] = finder.find_in_line(state.onto_map(from), valid.list(), max_cost);
  return {way, is_settled};
}

sim::ThreadPool& threads_of(const Game& game) { return Game::State::of(game).world.threads(); }

Place Game::line_of_walk(PlayerId player, std::uint8_t type, Place from, Place to) const {
  if (is_structure(state_, type)) return from;
  return sim::PathQueries::line_of_walk(state_.world.navigator(player), state_.profiles[type],
                                        state_.onto_map(from), state_.onto_map(to));
}

Result<std::vector<Place>> Game::within_cost(PlayerId player, std::uint8_t type, Place from,
                                             std::int64_t cost) const {
  if (is_structure(state_, type)) return immobile();
  const auto reached = path_queries(state_, player, type).within_cost(state_.onto_map(from), cost);
  if (!reached) return fail(reached.error());
  std::vector<Place> places(reached->size());
  std::ranges::transform(*reached, places.begin(), &sim::PathQueries::Reached::place);
  return places;
}

Result<Place> Game::flee(PlayerId player, std::uint8_t type, Place from, Vec2 threat,
                         std::int64_t cost) const {
  if (is_structure(state_, type)) return immobile();
  return path_queries(state_, player, type)
      .flee(state_.onto_map(from), state_.onto_map({threat}).at, cost);
}

std::uint32_t Game::random(PlayerId player, std::uint32_t bound) {
  return static_cast<std::uint32_t>((state_.players.at(player - 1).random.next() >> 32) * bound >>
                                    32);
}

Result<UnitId> Game::spawn(PlayerId player, std::uint8_t type, Place place) {
  const sim::Spawn spawn{player, type, place};
  if (Result<void> valid = sim::validate(state_.setup, spawn); !valid)
    return fail("the unit " + valid.error());
  if (player != kNeutral && !state_.is_player(player))
    return fail("there is no player " + std::to_string(player));
  if (types()[type].size != 0 && !has_room(type, place.at)) return fail("there is no room there");
  const std::optional<std::uint32_t> slot = state_.slots.take(player);
  if (!slot) return fail("a match holds at most " + std::to_string(sim::kMaxUnits) + " units");

  state_.world.spawn(*slot, spawn);
  if (*slot >= state_.table.size()) state_.refresh_tables();
  state_.reset_slot(*slot);
  state_.fog.spawned(state_.world, *slot);
  return server::id_of(state_.table, *slot);
}

void Game::remove(UnitId unit) {
  if (!alive(unit)) return;
  const std::uint32_t slot = slot_of(unit);
  notify(EventKind::Removed, unit);
  state_.slots.give_back(owner_of(unit), slot);
  state_.fog.removed(slot);
  state_.reset_slot(slot);
  state_.world.remove(slot);
}

Result<void> Game::command(const Order& order) {
  const Result<const Order*> in_slots = state_.for_world(order, order.kind);
  if (!in_slots) return fail(in_slots.error());
  state_.world.apply(**in_slots);
  for (const std::uint32_t slot : (*in_slots)->units) state_.report_walk(slot);
  return {};
}

void Game::move(UnitId unit, Place to) { order_one(*this, state_, unit, OrderKind::Move, to); }
void Game::stop(UnitId unit) { order_one(*this, state_, unit, OrderKind::Stop, {}); }
void Game::hold(UnitId unit) { order_one(*this, state_, unit, OrderKind::Hold, {}); }

Result<void> Game::enqueue(const Order& order, std::optional<OrderKind> walk) {
  if (walk == OrderKind::Stop || walk == OrderKind::Hold)
    return fail("a stop or a hold is no walk");
  const Result<const Order*> in_slots = state_.for_world(order, walk.value_or(OrderKind::Stop));
  if (!in_slots) return fail(in_slots.error());
  const sim::ModeOrder attached{order.kind, order.target, order.facing, order.data, !walk};
  state_.world.apply(**in_slots, &attached);
  state_.announce_orders();
  return {};
}

void Game::resume(UnitId unit) {
  if (!alive(unit) || !state_.world.orders().queues().diverted(slot_of(unit))) return;
  state_.world.resume(slot_of(unit));
  state_.report_walk(slot_of(unit));
}

std::size_t Game::order_count(UnitId unit) const {
  return alive(unit) ? state_.world.orders().order_count(slot_of(unit)) : 0;
}

std::optional<Order> Game::order_at(UnitId unit, std::size_t index) const {
  if (index >= order_count(unit)) return std::nullopt;
  const sim::OrderSystem& orders = state_.world.orders();
  const sim::GroupId id = orders.order_at(slot_of(unit), static_cast<std::uint32_t>(index));
  const sim::OrderGroup& group = orders.queues()[id];
  const UnitId leader = group.kind == OrderKind::Follow
                            ? server::id_of(group.leader, group.leader_generation)
                            : kNoUnit;
  const sim::ModeOrder* attached = orders.queues().mode_order(id);
  sim::ModeOrder own = attached != nullptr ? *attached : sim::ModeOrder{group.kind, leader};
  return Order{owner_of(unit), own.kind,   index != 0, {},
               group.goal,     own.target, own.facing, std::move(own.data)};
}

void Game::end_order(UnitId unit, std::size_t index) {
  if (index >= order_count(unit)) return;
  state_.world.end_order(slot_of(unit), static_cast<std::uint32_t>(index));
  if (index == 0) state_.report_walk(slot_of(unit));
  state_.announce_orders();
}

Result<void> Game::join_horde(PlayerId player, int horde, std::span<const UnitId> units) {
  Result<std::vector<std::uint32_t>> slots = slots_for_horde(state_, player, units);
  if (!slots) return fail(slots.error());
  std::erase_if(*slots, [&](std::uint32_t slot) { return state_.type_in(slot).size != 0; });
  return state_.world.join_horde(player, horde, *slots);
}

Result<void> Game::hunt(PlayerId player, int horde, Teams teams, std::span<const UnitId> targets) {
  const Result<std::vector<std::uint32_t>> slots = slots_for_horde(state_, player, targets);
  return slots ? state_.world.hunt(player, horde, teams, *slots) : fail(slots.error());
}

std::optional<int> Game::horde_of(UnitId unit) const {
  return alive(unit) ? state_.world.horde_of(slot_of(unit)) : std::nullopt;
}

Result<void> Game::edit(const maps::Edit& edit) {
  if (Result<void> valid = state_.world.check(edit); !valid) return valid;
  state_.world.apply(edit);
  state_.fog.ground_changed(state_.ground, edit.cells);
  state_.edits.push_back(edit);
  return {};
}

void Game::notify(EventKind kind, UnitId unit) {
  if (alive(unit)) state_.events.push_back({kind, unit, owner_of(unit)});
}

void Game::defeat(PlayerId player) { state_.players.at(player - 1).playing = false; }

void Game::finish(Outcome outcome) {
  if (!state_.outcome) state_.outcome = std::move(outcome);
}

void Game::set_field(UnitId unit, int index, std::int32_t value) {
  state_.set_field(index, slot_of(unit), value);
}

void Game::set_player_field(PlayerId player, int index, std::int32_t value) {
  state_.players.at(player - 1).values.at(index) = value;
}

}  // namespace tickmarch::game
