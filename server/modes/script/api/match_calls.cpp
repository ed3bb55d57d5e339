// The calls about time, players, the rules and the map, and those that tell clients something.
#include <fmt/core.h>

#include "tickmarch/server/modes/script/api/binder.h"
#include "tickmarch/server/modes/script/api/skirmish_calls.h"

namespace tickmarch::script {
namespace {

using game::Game;
using std::optional;
using StoredObject = Stored<"MapObject">;

std::vector<Place> middles_of(std::span<const Cell> cells) {
  std::vector<Place> places;
  places.reserve(cells.size());
  for (const Cell cell : cells) places.push_back({centre_of(cell)});
  return places;
}

OnStack<"number"> draw(Context& context, Player player, optional<int> first, optional<int> second) {
  Game& game = context.game_to_change();
  if (!first) {
    if (second) throw BadValue("low must be given with high");
    constexpr std::uint32_t kFractions = 1U << 31;
    push(context, game.random(player, kFractions) / double{kFractions});
  } else {
    const std::int64_t low = second ? *first : 1, high = second.value_or(*first);
    if (high < low || high - low >= UINT32_MAX) {
      throw BadValue(fmt::format("it cannot draw from {} to {}", low, high));
    }
    lua_pushinteger(context.lua,
                    low + game.random(player, static_cast<std::uint32_t>(high - low + 1)));
  }
  return {lua_gettop(context.lua)};
}

optional<StoredObject> find_object(const Context& context, OnStack<"string|integer"> key) {
  const std::span<const maps::MapObject> objects = context.game().map_objects();
  context.charge(std::ssize(objects));
  const auto found =
      lua_type(context.lua, key.at) == LUA_TSTRING
          ? std::ranges::find(objects, text_at(context.lua, key.at), &maps::MapObject::name)
          : std::ranges::find(objects,
                              static_cast<std::uint32_t>(read_as<int>(context, key.at, "the id")),
                              &maps::MapObject::id);
  if (found == objects.end()) return std::nullopt;
  return StoredObject{context.data.objects, found - objects.begin()};
}

Result<void> edit_ground(Context& context, OnStack<"'block'|'vacate'|'clear'|'paint'"> kind,
                         Where from, Where to, const optional<std::string>& ground) {
  constexpr std::array<std::string_view, 4> kKinds = {"block", "clear", "vacate", "paint"};
  const Cell a = cell_of(from.value.at), b = cell_of(to.value.at);
  maps::Edit edit{.cells = {{std::min(a.x, b.x), std::min(a.y, b.y)},
                            {std::max(a.x, b.x), std::max(a.y, b.y)}}};
  try {
    edit.kind = static_cast<maps::EditKind>(read_name(context, kind.at, kKinds));
  } catch (const BadValue& error) {
    throw BadValue(std::string("kind") + error.what());
  }
  if (ground.has_value() != (edit.kind == maps::EditKind::Paint) ||
      (ground && ground->size() != 1)) {
    throw BadValue("ground is one symbol, such as 'T', and is for 'paint' alone");
  }
  if (ground) edit.ground = static_cast<unsigned char>(ground->front());
  if (context.game().terrain().contains(edit.cells)) {
    context.charge(std::int64_t{std::abs(a.x - b.x) + 1} * (std::abs(a.y - b.y) + 1));
  }
  return context.game_to_change().edit(edit);
}

void bind_time_and_rules(Binder& bind) {
  bind("tick()", "The number of the tick, which is 0 in start.",
       [](const Game& game) { return static_cast<int>(game.tick()); });
  bind("ticks_per_second()", "The rate of the simulation.",
       [](const Game& game) { return game.ticks_per_second(); });
  bind("time()", "The seconds since the match began.",
       [](const Game& game) { return static_cast<double>(game.tick()) / game.ticks_per_second(); });
  bind("every(seconds)", "True once in each such period, when game.time() is a multiple of it.",
       [](const Game& game, Seconds period) {
         return game.tick() % std::max(period.value, 1U) == 0;
       });
  bind("random(player, low, high)",
       "Draws from the player's own stream, as math.random would: a fraction below 1, a whole "
       "number from 1 to `low`, or one from `low` to `high`.",
       draw);
  bind("rules()", "The rules, as in their file. They must not be changed.",
       [](const Context& context) { return Stored<"Rules">{context.data.rules}; });
  bind("types()", "All types, in the order of their numbers. They must not be changed.",
       [](const Context& context) { return Stored<"TypeInfo[]">{context.data.types}; });
  bind("type_info(type)", "One of game.types().", [](const Context& context, Type type) {
    return Stored<"TypeInfo">{context.data.types, type.value};
  });
}

void bind_players(Binder& bind) {
  bind("player_count()", "The number of seats. Players count from 1.",
       [](const Game& game) { return int{game.player_count()}; });
  bind("side(name)", "The number of a side or of 'neutral', as game.owner_of gives it.",
       [](const Game&, Player player) { return int{player.value}; });
  bind("team_of(player)", "Its team, which never changes.",
       [](const Game& game, Player player) { return int{game.team_of(player)}; });
  bind(
      "enemies_of(player)", "All teams but its own, its allies and the neutral.",
      [](const Game& game, Player player) { return TeamSet{game.enemies_of(player)}; }, 40);
  bind("playing(player)", "True until it surrenders or is defeated.",
       [](const Game& game, Player player) { return game.playing(player); });
  bind("choice(player, choice)", "The option that the player has, such as its faction.",
       [](const Game& game, Player player, ChoiceName choice) {
         return game.info().choices[choice.value].options.at(game.choice(player, choice));
       });
  bind("allied(team, other)", "Also true of a team and itself.",
       [](const Game& game, Team team, Team other) { return game.allied(team, other); });
  bind(
      "set_allied(team, other, allied)",
      "Allies are no enemies, and win together. An alliance is mutual, and shares nothing.",
      [](Game& game, Team team, Team other, bool allied) { game.set_allied(team, other, allied); },
      2000);
  bind("shares_sight(from, to)", "Whether game.share_sight is in force.",
       [](const Game& game, Team from, Team to) { return game.shares_sight(from, to); });
  bind(
      "share_sight(from, to, shared)", "`to` sees and detects all that the units of `from` do.",
      [](Game& game, Team from, Team to, bool shared) { game.share_sight(from, to, shared); },
      2000);
  bind(
      "shares_control(owner, with)", "Whether game.share_control is in force.",
      [](const Game& game, Player owner, Player with) { return game.shares_control(owner, with); });
  bind(
      "share_control(owner, with, shared)", "`with` may order the owner's units that it sees.",
      [](Game& game, Player owner, Player with, bool shared) {
        game.share_control(owner, with, shared);
      },
      2000);
  bind("player_field(player, field)", "It starts at 0.",
       [](const Game& game, Player player, PlayerField field) {
         return game.player_field(player, field);
       });
  bind("set_player_field(player, field, value)",
       "The value is rounded down. Of the skirmish's, only 'score' can be set.",
       [](Context& context, Player player, PlayerField field, Amount value) {
         if (context.belongs_to_skirmish(&game::ModeInfo::player_fields, field,
                                         skirmish::kPlayerFields)) {
           check_skirmish_field(field == skirmish::Score, value);
         }
         context.game_to_change().set_player_field(player, field, value);
       });
  bind("defeat(player)", "Puts it out of the match. The last team that still plays wins.",
       [](Game& game, Player player) { game.defeat(player); });
  bind("finish(outcome)", "Ends the match after this tick. Only the first call counts.",
       [](Context& context, OnStack<"Outcome"> outcome) {
         context.game_to_change().finish(read_as<game::Outcome>(context, outcome.at, "outcome"));
       });
}

void bind_map(Binder& bind) {
  bind("map_size()", "The width and the height, in cells.",
       [](const Game& game) { return std::pair(game.terrain().width(), game.terrain().height()); });
  bind("starts()", "Where each player starts.",
       [](const Game& game) { return middles_of(game.starts()); });
  bind("resource_sites()", "Where the map has mines.",
       [](const Game& game) { return middles_of(game.resource_sites()); });
  bind("map_objects(class)", "All that the map's designer placed, or those of one class.",
       [](const Context& context, const optional<std::string>& name) {
         const std::span<const maps::MapObject> objects = context.game().map_objects();
         context.charge(2 * std::ssize(objects));
         std::vector<StoredObject> found;
         for (std::size_t i = 0; i < objects.size(); ++i) {
           if (!name || objects[i].class_name == *name) found.push_back({context.data.objects, i});
         }
         return found;
       });
  bind("map_object(name_or_id)", "The first object with that name or id, if there is one.",
       find_object);
  bind("contains(area, place)", "Whether the place is inside the object.",
       [](const Context& context, Object area, Where place) {
         const maps::MapObject& object = context.game().map_objects()[area];
         context.charge(std::ssize(object.points));
         return object.contains(place.value.at);
       });
  bind("ground_at(place)",
       "The map symbol of its cell, or nil off the map, and whether something is built there.",
       [](const Game& game, Where place) -> std::pair<optional<std::string>, bool> {
         if (!game.terrain().contains(cell_of(place.value.at))) return {};
         const maps::Ground ground = game.terrain().at(cell_of(place.value.at));
         return {std::string(1, static_cast<char>(ground & ~maps::kBuiltOn)),
                 (ground & maps::kBuiltOn) != 0};
       });
  bind("map_ground_at(place)", "The symbol that its cell had before any edit, or nil off the map.",
       [](const Game& game, Where place) -> optional<std::string> {
         if (!game.terrain().contains(cell_of(place.value.at))) return {};
         return std::string(1, static_cast<char>(game.map_terrain().at(cell_of(place.value.at))));
       });
  bind("ground_height(place)", "The highest surface of a 3D level there; 0 on a grid map.",
       [](const Game& game, Where place) { return Distance{game.ground_height(place.value.at)}; });
  bind("floor_height(place)", "The floor there that is nearest to the place's height.",
       [](const Game& game, Where place) { return Distance{game.floor_height(place)}; });
  bind("footprint(type, at)",
       "The middles of the first and last cell that a structure would cover.",
       [](const Game& game, Type type, Where at) {
         const CellRect cells = game.footprint(type, at.value.at);
         return std::pair(Place{centre_of(cells.low)}, Place{centre_of(cells.high)});
       });
  bind(
      "has_room(type, at)", "Whether those cells are on the map, and open to the type.",
      [](const Game& game, Type type, Where at) { return game.has_room(type, at.value.at); }, 60);
  bind("edit(kind, from, to, ground)",
       "Changes the rectangle of cells between two places. 'vacate' undoes 'block'; 'clear' also "
       "levels what land units cannot enter; 'paint' takes a map symbol.",
       edit_ground, 2000);
  bind("distance(from, to)", "In a straight line, between two middles.",
       [](const Game&, Where from, Where to) {
         return Distance{distance(from.value.at, to.value.at)};
       });
  bind("toward(from, to, distance)",
       "The place that far from `from` in the direction of `to`, or away if it is negative.",
       [](const Context& context, Where from, Where to, OnStack<"Cells"> cells) {
         const bool away = lua_type(context.lua, cells.at) == LUA_TNUMBER &&
                           lua_tonumber(context.lua, cells.at) < 0;
         lua_pushvalue(context.lua, cells.at);
         if (away) lua_arith(context.lua, LUA_OPUNM);
         const Coord far = read_as<Distance>(context, lua_gettop(context.lua), "distance");
         const Vec2 step = with_length(to.value.at - from.value.at, away ? -far : far);
         return Place{from.value.at + step, from.value.height};
       });
}

void bind_sight_and_effects(Binder& bind) {
  bind("sees(team, what)", "Whether the team sees a unit or a place. Always true without fog.",
       [](const Context& context, Team team, OnStack<"Where"> what) {
         if (lua_type(context.lua, what.at) == LUA_TNUMBER) {
           return context.game().sees(team, read_as<Unit>(context, what.at, "what").value);
         }
         const Place place = read_as<Where>(context, what.at, "what");
         return context.game().sees(team, cell_of(place.at));
       });
  bind(
      "reveal(team, at, radius, seconds, detects)",
      "The team sees a disc over any ground, and cloaked units too if it detects.",
      [](Game& game, Team team, Where at, Distance radius, Seconds time, optional<bool> detects) {
        return game.reveal(team, at.value.at, radius, time, detects.value_or(false));
      },
      2000);
  bind(
      "notify(notice, unit)", "Tells the unit's owner, and the replay.",
      [](Game& game, Notice notice, Unit unit) { game.notify(game::own_notice(notice), unit); },
      200);
  bind(
      "show(effect)", "Tells clients, and the replay, of something to draw or play.",
      [](Game& game, const game::Effect& effect) { game.show(effect); }, 50);
}

}  // namespace

void bind_match_calls(Binder& bind) {
  bind_time_and_rules(bind);
  bind_players(bind);
  bind_map(bind);
  bind_sight_and_effects(bind);
}

}  // namespace tickmarch::script
