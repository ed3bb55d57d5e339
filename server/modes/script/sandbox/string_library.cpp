// Strings, with no patterns. Most of the work is charged as the memory that its result takes.
#include <lualib.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/server/modes/script/sandbox/library.h"
#include "tickmarch/server/modes/script/sandbox/limits.h"
#include "tickmarch/server/modes/script/sandbox/meter.h"

namespace tickmarch::script {
namespace {

std::string_view text_argument(lua_State* lua, int at) {
  luaL_checkstring(lua, at);
  return text_at(lua, at);
}

// Calls Lua's own function, which is the upvalue.
int call_standard(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

int string_byte(lua_State* lua) {
  const int results = call_standard(lua);
  Meter::of(lua).charge(results);
  return results;
}

int string_format(lua_State* lua) {
  const std::string_view format = text_argument(lua, 1);
  Meter::of(lua).charge(std::ssize(format) + 40 * lua_gettop(lua));
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #0123456789.", at + 1);
    if (at == std::string_view::npos) break;
    if (format[at] == 'p') throw ScriptError("'%p' would show an address");
  }
  for (int at = 2; at <= lua_gettop(lua); ++at) {
    if (lua_istable(lua, at) || lua_isfunction(lua, at)) {
      push_text(lua, display(lua, at));
      lua_replace(lua, at);
    } else if (lua_type(lua, at) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, at))) {
      lua_pushnumber(lua, std::copysign(lua_tonumber(lua, at), 1.0));
      lua_replace(lua, at);
    }
  }
  return call_standard(lua);
}

int string_find(lua_State* lua) {
  const std::string_view text = text_argument(lua, 1), sought = text_argument(lua, 2);
  if (lua_toboolean(lua, 4) == 0 && sought.find_first_of("^$*+?.([%-") != std::string_view::npos) {
    throw ScriptError(
        "a mode cannot use patterns; for plain text, write find(text, part, 1, true)");
  }
  Meter::of(lua).charge(std::ssize(text) * (1 + std::ssize(sought) / 64) / 2);
  return call_standard(lua);
}

int string_rep(lua_State* lua) {
  const std::string_view text = text_argument(lua, 1);
  const lua_Integer count = luaL_checkinteger(lua, 2);
  const std::string_view between = lua_isnoneornil(lua, 3) ? "" : text_argument(lua, 3);
  std::string repeated;
  for (lua_Integer i = 0; i < count && !(text.empty() && between.empty()); ++i) {
    repeated.append(i == 0 ? "" : between).append(text);
    if (repeated.size() > kMaxStringBytes) throw ScriptError(too_long_a_string());
  }
  Meter::of(lua).charge(std::ssize(repeated) / 2);
  push_text(lua, repeated);
  return 1;
}

}  // namespace

void push_string_library(lua_State* lua) {
  lua_pushcfunction(lua, luaopen_string);
  lua_call(lua, 0, 1);
  lua_newtable(lua);
  copy_fields(lua, -2, {"char", "len", "lower", "reverse", "sub", "upper"});
  set_functions(lua, {{"rep", guarded<string_rep>}});
  for (const luaL_Reg& wrapper : {luaL_Reg{"byte", guarded<string_byte>},
                                  {"find", guarded<string_find>},
                                  {"format", guarded<string_format>}}) {
    lua_getfield(lua, -2, wrapper.name);
    lua_pushcclosure(lua, wrapper.func, 1);
    lua_setfield(lua, -2, wrapper.name);
  }
  // The standard metatable leads to the standard library, and does arithmetic on strings.
  lua_pushliteral(lua, "");
  lua_newtable(lua);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace tickmarch::script
