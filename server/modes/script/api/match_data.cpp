// The rules, the types and the map's objects, as plain tables. See context.h.
#include <cfloat>
#include <cmath>

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/modes/script/api/values.h"

namespace tickmarch::script {
namespace {

constexpr int kStackForOneLevel = 8;

void push_json(const Context& context, const server::Json& json) {
  using JsonKind = server::JsonDocument::Kind;
  lua_State* lua = context.lua;
  luaL_checkstack(lua, kStackForOneLevel, "the rules");
  if (json.kind() == JsonKind::Null) return lua_pushnil(lua);
  if (json.kind() == JsonKind::Boolean) return push(context, json.boolean());
  if (json.kind() == JsonKind::Text) return push(context, json.text());
  if (json.kind() == JsonKind::Number) {
    const double number = json.number(-DBL_MAX, DBL_MAX);
    if (number != std::floor(number) || std::abs(number) > 1e15) return push(context, number);
    return lua_pushinteger(lua, static_cast<lua_Integer>(number));
  }
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const server::Json& part :
       json.is_object() ? json.members(server::kMaxJsonValues) : json.items()) {
    push_key(lua, {json.is_object(), ++count, part.key()});
    push_json(context, part);
    lua_rawset(lua, -3);
  }
}

void push_properties(const Context& context, std::span<const maps::Property> members, bool named);

void push_property(const Context& context, const maps::Property& property) {
  using enum maps::PropertyKind;
  if (property.kind == Class || property.kind == List) {
    return push_properties(context, property.members, property.kind == Class);
  }
  if (property.kind == Flag) return push(context, property.flag().value_or(false));
  const bool is_number = property.kind == Number || property.kind == Object;
  if (!is_number || lua_stringtonumber(context.lua, property.text.c_str()) == 0) {
    push(context, property.text);
  }
}

void push_properties(const Context& context, std::span<const maps::Property> members, bool named) {
  luaL_checkstack(context.lua, kStackForOneLevel, "the properties");
  lua_newtable(context.lua);
  lua_Integer count = 0;
  for (const maps::Property& member : members) {
    push_key(context.lua, {named, ++count, member.name});
    push_property(context, member);
    lua_rawset(context.lua, -3);
  }
}

void push_rules(const Context& context) {
  const std::string& json = context.game().rules().json;
  const server::JsonDocument document(json.empty() ? "{}" : json);
  push_json(context, server::Json(document));
  if (lua_getfield(context.lua, -1, "custom") == LUA_TNIL) {
    lua_newtable(context.lua);
    lua_setfield(context.lua, -3, "custom");
  }
  lua_pop(context.lua, 1);
}

void push_type_info(const Context& context, std::size_t index) {
  const game::Rules& rules = context.game().rules();
  const sim::UnitType& type = context.game().types()[index];
  // A replay's types need not be those of its rules.
  const game::Traits traits = index < rules.traits.size() ? rules.traits[index] : game::Traits();
  lua_newtable(context.lua);
  set_member(context, "name", type.name);
  set_member(context, "structure", type.size > 0);
  set_member(context, "flies",
             type.movement_class < rules.movement_classes.size() &&
                 rules.movement_classes[type.movement_class].flies);
  set_member(context, "radius", Distance{type.radius});
  set_member(context, "speed", Distance{type.size > 0 ? 0 : type.speed});
  set_member(context, "sight", Distance{type.sight});
  set_member(context, "health", traits.health);
  set_member(context, "armour", traits.armour);
  set_member(context, "supply", traits.supply);
  if (traits.weapon) set_member(context, "weapon", rules.weapons.at(*traits.weapon).name);
  lua_newtable(context.lua);
  for (std::size_t i = 0; i < rules.resources.size(); ++i) {
    set_member(context, rules.resources[i].c_str(), i == 0 ? traits.cost : traits.price.at(i));
  }
  lua_setfield(context.lua, -2, "cost");
  push_properties(context, traits.properties.members, true);
  lua_setfield(context.lua, -2, "custom");
}

void push_object(const Context& context, const maps::MapObject& object) {
  constexpr std::array<std::string_view, 8> kShapes = {
      "point", "polyline", "polygon", "rectangle", "ellipse", "capsule", "tile", "text"};
  constexpr std::array<std::string_view, 5> kUses = {"none", "terrain", "start", "resource",
                                                     "link"};
  std::vector<Place> points;
  points.reserve(object.points.size());
  for (const Vec2 point : object.points) points.push_back({point});
  lua_newtable(context.lua);
  lua_pushinteger(context.lua, object.id);
  lua_setfield(context.lua, -2, "id");
  set_member(context, "name", object.name);
  set_member(context, "class", object.class_name);
  set_member(context, "layer", object.layer);
  set_member(context, "groups", object.groups);
  set_member(context, "shape", kShapes.at(static_cast<std::size_t>(object.shape)));
  set_member(context, "use", kUses.at(static_cast<std::size_t>(object.use)));
  set_member(context, "points", points);
  set_member(context, "middle", Place{object.middle()});
  set_member(context, "reach", Distance{object.reach()});
  set_member(context, "rotation", object.rotation);
  set_member(context, "text", object.text);
  push_properties(context, object.properties, true);
  lua_setfield(context.lua, -2, "properties");
}

}  // namespace

MatchData make_match_data(const Context& context) {
  lua_State* lua = context.lua;
  MatchData data;
  push_rules(context);
  data.rules = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newtable(lua);
  for (std::size_t i = 0; i < context.game().types().size(); ++i) {
    push_type_info(context, i);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
  }
  data.types = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newtable(lua);
  for (const maps::MapObject& object : context.game().map_objects()) {
    push_object(context, object);
    data.object_indices.emplace(lua_topointer(lua, -1), data.object_indices.size());
    lua_rawseti(lua, -2, std::ssize(data.object_indices));
  }
  data.objects = luaL_ref(lua, LUA_REGISTRYINDEX);
  return data;
}

}  // namespace tickmarch::script
