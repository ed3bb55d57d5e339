// The calls that pick among all units at once, which is far cheaper than a call for each.
#include "tickmarch/server/modes/script/api/binder.h"

namespace tickmarch::script {
namespace {

struct Query {
  static constexpr std::string_view kName = "Query";

  game::Teams teams = game::kAllTeams;
  std::optional<Player> player;
  std::optional<TypeSet> types;
  std::optional<Where> near;
  std::optional<Distance> radius;
  std::optional<Object> inside;
  std::optional<Team> seen_by;
  std::optional<bool> structure, busy, in_horde;
};

void read(const Context& context, int at, Query& out) {
  const RecordReader table(context, at, record_named("Query"));
  out = {.player = table.find<Player>("player"),
         .types = table.find<TypeSet>("type"),
         .near = table.find<Where>("near"),
         .radius = table.find<Distance>("radius"),
         .inside = table.find<Object>("inside"),
         .seen_by = table.find<Team>("seen_by"),
         .structure = table.find<bool>("structure"),
         .busy = table.find<bool>("busy"),
         .in_horde = table.find<bool>("in_horde")};
  if (out.radius && !out.near) throw BadValue(" has a radius, so it needs 'near'");
  if (const auto teams = table.find<TeamSet>("teams")) out.teams &= teams->value;
  if (const auto foe = table.find<Player>("enemies_of"))
    out.teams &= context.game().enemies_of(*foe);
  if (out.player) out.teams &= game::Teams{1} << context.game().team_of(*out.player);
}

// Of the conditions that the search for candidates has not applied.
bool meets(const game::Game& game, const Query& query, game::UnitId unit) {
  if (query.player && game.owner_of(unit) != query.player->value) return false;
  if (query.types && !query.types->value[game.type_of(unit)]) return false;
  if (query.structure && (game.types()[game.type_of(unit)].size > 0) != *query.structure) {
    return false;
  }
  if (query.busy && game.busy(unit) != *query.busy) return false;
  if (query.in_horde && game.horde_of(unit).has_value() != *query.in_horde) return false;
  if (query.seen_by && !game.sees(*query.seen_by, unit)) return false;
  return !query.inside || game.map_objects()[*query.inside].contains(game.place_of(unit).at);
}

std::vector<game::UnitId> candidates_for(const Context& context, const Query& query) {
  const game::Game& game = context.game();
  std::vector<game::UnitId> found;
  if (!query.radius && !query.inside) {
    found.assign(game.units().begin(), game.units().end());
    context.charge(game.slot_count() / 2);
    if (query.teams == game::kAllTeams || (query.player && query.teams != 0)) return found;
    std::erase_if(found, [&](game::UnitId unit) {
      return (query.teams >> game.team_of(game.owner_of(unit)) & 1) == 0;
    });
    return found;
  }
  const maps::MapObject* area = query.radius ? nullptr : &game.map_objects()[*query.inside];
  const Coord radius = area != nullptr ? area->reach() : query.radius->value;
  const std::int64_t cells = std::min(squared(radius / kCell), std::ssize(game.terrain().cells()));
  context.charge(std::min<std::int64_t>(cells / 8, 50'000));
  game.units_near(area != nullptr ? area->middle() : query.near->value.at, radius, query.teams,
                  found);
  context.charge(4 * std::ssize(found));
  std::ranges::sort(found, {}, game::slot_of);
  return found;
}

std::vector<game::UnitId> units_for(const Context& context, const Query& query) {
  std::vector<game::UnitId> found = candidates_for(context, query);
  if (query.inside) {
    const maps::MapObject& area = context.game().map_objects()[*query.inside];
    context.charge(std::ssize(found) * std::ssize(area.points));
  }
  std::erase_if(found, [&](game::UnitId unit) { return !meets(context.game(), query, unit); });
  return found;
}

std::vector<game::UnitId> all_within_radius(const Context& context,
                                            const std::optional<Query>& query) {
  if (query && query->near && !query->radius)
    throw BadValue("query has 'near', so it needs a radius");
  return units_for(context, query.value_or(Query()));
}

std::optional<Unit> nearest_unit(const Context& context, const Query& query) {
  if (!query.near) throw BadValue("query needs 'near'");
  const game::Game& game = context.game();
  std::vector<game::UnitId> found = units_for(context, query);
  context.charge(3 * std::ssize(found));
  std::optional<Unit> nearest;
  Coord least = INT32_MAX;
  for (const game::UnitId unit : found) {
    const Coord away = game.distance_to(query.near->value.at, unit);
    if (away >= least || game.carrier_of(unit) != game::kNoUnit) continue;
    least = away;
    nearest = Unit{unit};
  }
  return nearest;
}

}  // namespace

void bind_unit_queries(Binder& bind) {
  bind("units(query)", "A new list of the living units, or of those that the query picks.",
       [](const Context& context, const std::optional<Query>& query) {
         const std::vector<game::UnitId> found = all_within_radius(context, query);
         push(context, std::span(found));
         return OnStack<"Unit[]">{lua_gettop(context.lua)};
       });
  bind("count(query)", "How many game.units would list.",
       [](const Context& context, const std::optional<Query>& query) {
         return static_cast<int>(all_within_radius(context, query).size());
       });
  bind("nearest(query)", "Of those units, the nearest to `near`. The radius may be left out.",
       nearest_unit);
}

}  // namespace tickmarch::script
