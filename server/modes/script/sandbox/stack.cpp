#include "tickmarch/server/modes/script/sandbox/stack.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/modes/script/sandbox/limits.h"

namespace tickmarch::script {

std::string display(lua_State* lua, int at) {
  const int type = lua_type(lua, at);
  if (type == LUA_TSTRING) return std::string(text_at(lua, at));
  if (type == LUA_TBOOLEAN) return lua_toboolean(lua, at) != 0 ? "true" : "false";
  if (type != LUA_TNUMBER) return type == LUA_TNONE ? "nil" : lua_typename(lua, type);
  if (std::isnan(lua_tonumber(lua, at))) return "nan";  // its sign depends on the CPU
  if (lua_isinteger(lua, at) != 0) return std::to_string(lua_tointeger(lua, at));
  std::string digits = fmt::format("{:.14g}", lua_tonumber(lua, at));
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return digits;
}

std::string describe(lua_State* lua, int at) {
  if (lua_type(lua, at) == LUA_TSTRING) return maps::quote(text_at(lua, at));
  return (lua_istable(lua, at) || lua_isfunction(lua, at) ? "a " : "") + display(lua, at);
}

std::string too_long_a_string() {
  return fmt::format("a string is longer than {} bytes", kMaxStringBytes);
}

std::string position_in_script(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline > 0) return fmt::format("{}:{}: ", frame.source + 1, frame.currentline);
  }
  return "";
}

std::string position_of_function(lua_State* lua, int at) {
  lua_Debug function;
  lua_pushvalue(lua, at);
  lua_getinfo(lua, ">S", &function);
  if (function.linedefined <= 0) return "";
  return fmt::format("{}:{}: ", function.source + 1, function.linedefined);
}

lua_Integer length_of(lua_State* lua, int table) {
  const auto has = [&](lua_Integer index) {
    const bool found = lua_rawgeti(lua, table, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
  };
  constexpr lua_Integer kLongest = 1 << 30;  // far more than fits in a script's memory
  lua_Integer present = 0, absent = 1;
  for (; absent <= kLongest && has(absent); absent *= 2) present = absent;
  while (absent - present > 1) {
    const lua_Integer middle = (present + absent) / 2;
    (has(middle) ? present : absent) = middle;
  }
  return present;
}

bool is_key(lua_State* lua, int at) {
  return lua_isinteger(lua, at) != 0 || lua_type(lua, at) == LUA_TSTRING;
}

Key key_at(lua_State* lua, int at, std::string_view owner) {
  if (lua_isinteger(lua, at) != 0) return {.number = lua_tointeger(lua, at)};
  if (lua_type(lua, at) == LUA_TSTRING) return {.is_text = true, .text = text_at(lua, at)};
  throw ScriptError(fmt::format("{} has {} as a key, but keys must be integers or strings", owner,
                                describe(lua, at)));
}

void push_key(lua_State* lua, const Key& key) {
  if (key.is_text) return push_text(lua, key.text);
  lua_pushinteger(lua, key.number);
}

std::vector<Key> sorted_keys(lua_State* lua, int table, std::string_view owner) {
  table = lua_absindex(lua, table);
  std::vector<Key> keys;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    keys.push_back(key_at(lua, -2, owner));
  }
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  return keys;
}

std::string path_to(std::string_view owner, const Key& key) {
  constexpr std::size_t kLongest = 80;
  if (owner.size() > kLongest) return std::string(owner.substr(0, kLongest)) + "...";
  if (!key.is_text) return fmt::format("{}[{}]", owner, key.number);
  return fmt::format("{}{}{}", owner, owner.empty() ? "" : ".", key.text.substr(0, kLongest));
}

}  // namespace tickmarch::script
