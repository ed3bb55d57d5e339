#include "tickmarch/server/modes/script/sandbox/library.h"

#include <fmt/core.h>
#include <lualib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/modes/script/sandbox/meter.h"

namespace tickmarch::script {
namespace {

// What standard Lua has, and a mode does not.
constexpr auto kWithheld = std::to_array<std::string_view>({"collectgarbage",
                                                            "coroutine",
                                                            "debug",
                                                            "dofile",
                                                            "getmetatable",
                                                            "io",
                                                            "load",
                                                            "loadfile",
                                                            "os",
                                                            "package",
                                                            "pcall",
                                                            "rawequal",
                                                            "rawget",
                                                            "rawlen",
                                                            "rawset",
                                                            "setmetatable",
                                                            "utf8",
                                                            "warn",
                                                            "xpcall",
                                                            "math.acos",
                                                            "math.asin",
                                                            "math.exp",
                                                            "math.log",
                                                            "math.tan",
                                                            "math.randomseed",
                                                            "string.dump",
                                                            "string.gmatch",
                                                            "string.gsub",
                                                            "string.match",
                                                            "string.pack",
                                                            "string.unpack",
                                                            "string.packsize"});

void refuse_if_withheld(std::string_view name) {
  if (std::ranges::count(kWithheld, name) == 0) return;
  throw ScriptError(
      fmt::format("a mode cannot use '{}'; see \"How this Lua differs\" in lua.md", name));
}

// The metamethod for a missing key. Its upvalue is the table's name, which is empty for globals.
int read_unknown(lua_State* lua) {
  const std::string key = display(lua, 2);
  const std::string name = path_to(text_at(lua, lua_upvalueindex(1)), {true, 0, key});
  refuse_if_withheld(name);
  std::vector<std::string_view> known;
  for (const Key& other : sorted_keys(lua, 1, "the table")) known.push_back(other.text);
  const std::string hint = maps::suggestion(key, known);
  throw ScriptError(
      fmt::format("{} does not exist{}", maps::quote(name), hint.ends_with('?') ? hint : ""));
}

int read_unknown_while_loading(lua_State* lua) {
  refuse_if_withheld(display(lua, 2));
  return 0;
}

int assign_new_global(lua_State* lua) {
  throw ScriptError(fmt::format("{} would be a new global; make it local, or keep it in state",
                                describe(lua, 2)));
}

// `false ^ x`, which is what `#x` is compiled as.
int length_operator(lua_State* lua) {
  if (lua_type(lua, 2) == LUA_TSTRING) {
    lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, 2)));
    return 1;
  }
  if (!lua_istable(lua, 2)) {
    throw ScriptError(fmt::format("attempt to get length of a {} value", luaL_typename(lua, 2)));
  }
  const lua_Integer length = length_of(lua, 2);
  Meter::of(lua).charge(2 + std::bit_width(static_cast<std::uint64_t>(length)));
  lua_pushinteger(lua, length);
  return 1;
}

std::int64_t steps_to_compare(const Key& key) { return 1 + std::ssize(key.text) / 64; }

// Its upvalues are the table, its keys in order, and how many of them have been given.
int next_pair(lua_State* lua) {
  for (lua_Integer index = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; ++index) {
    Meter::of(lua).charge(4);
    lua_settop(lua, 0);
    if (lua_rawgeti(lua, lua_upvalueindex(2), index) == LUA_TNIL) return 1;
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) continue;
    lua_pushinteger(lua, index);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
  }
}

int ordered_pairs(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  const std::vector<Key> keys = sorted_keys(lua, 1, "the table");
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer count = 0;
  for (const Key& key : keys) {
    Meter::of(lua).charge(8 * steps_to_compare(key));
    push_key(lua, key);
    lua_rawseti(lua, 2, ++count);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, guarded<next_pair>, 3);
  return 1;
}

int ordered_next(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  std::optional<Key> after, least;
  if (!lua_isnil(lua, 2)) after = key_at(lua, 2, "the call of next");
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const Key key = key_at(lua, -2, "the table");
    Meter::of(lua).charge(3 * steps_to_compare(key));
    if ((!after || key > *after) && (!least || key < *least)) least = key;
  }
  if (!least) {
    lua_pushnil(lua);
    return 1;
  }
  push_key(lua, *least);
  lua_pushvalue(lua, -1);
  lua_rawget(lua, 1);
  return 2;
}

int plain_tostring(lua_State* lua) {
  luaL_checkany(lua, 1);
  Meter::of(lua).charge(20);
  push_text(lua, display(lua, 1));
  return 1;
}

// Its upvalue is Lua's own.
int metered_tonumber(lua_State* lua) {
  Meter::of(lua).charge(lua_type(lua, 1) == LUA_TSTRING ? std::ssize(text_at(lua, 1)) : 0);
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void set_metamethod(lua_State* lua, const char* name, lua_CFunction function) {
  if (lua_getmetatable(lua, -1) == 0) lua_newtable(lua);
  set_functions(lua, {{name, function}});
  lua_setmetatable(lua, -2);
}

}  // namespace

void copy_fields(lua_State* lua, int from, std::initializer_list<const char*> names) {
  from = lua_absindex(lua, from);
  for (const char* name : names) {
    lua_getfield(lua, from, name);
    lua_setfield(lua, -2, name);
  }
}

void set_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_pushcfunction(lua, function.func);
    lua_setfield(lua, -2, function.name);
  }
}

void refuse_unknown_keys(lua_State* lua, const char* table_name) {
  lua_newtable(lua);
  lua_pushstring(lua, table_name);
  lua_pushcclosure(lua, guarded<read_unknown>, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

void open_library(lua_State* lua) {
  const int top = lua_gettop(lua);
  // The standard functions go into the first table of globals, from which a few are copied.
  lua_pushcfunction(lua, luaopen_base);
  lua_call(lua, 0, 1);
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  copy_fields(lua, top + 1, {"_VERSION", "assert", "error", "ipairs", "select", "type"});
  set_functions(lua, {{"next", guarded<ordered_next>},
                      {"pairs", guarded<ordered_pairs>},
                      {"tostring", guarded<plain_tostring>}});
  lua_getfield(lua, top + 1, "tonumber");
  lua_pushcclosure(lua, guarded<metered_tonumber>, 1);
  lua_setfield(lua, -2, "tonumber");
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -2, "_G");
  for (const auto& [name, push] : {std::pair{"math", &push_math_library},
                                   {"string", &push_string_library},
                                   {"table", &push_table_library}}) {
    push(lua);
    refuse_unknown_keys(lua, name);
    lua_setfield(lua, top + 2, name);
    lua_settop(lua, top + 2);
  }
  set_metamethod(lua, "__index", guarded<read_unknown_while_loading>);
  lua_pushboolean(lua, 0);
  set_metamethod(lua, "__pow", guarded<length_operator>);
  lua_settop(lua, top);
}

void seal_globals(lua_State* lua) {
  lua_pushglobaltable(lua);
  refuse_unknown_keys(lua, "");
  set_metamethod(lua, "__newindex", guarded<assign_new_global>);
  lua_pop(lua, 1);
}

}  // namespace tickmarch::script
