// Lua's own functions use its `#`, loop without being charged, and sort with random pivots.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/server/modes/script/sandbox/library.h"
#include "tickmarch/server/modes/script/sandbox/limits.h"
#include "tickmarch/server/modes/script/sandbox/meter.h"

namespace tickmarch::script {
namespace {

lua_Integer list_argument(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  Meter::of(lua).charge(10);
  return length_of(lua, 1);
}

// Small enough that sums of them cannot overflow.
lua_Integer index_argument(lua_State* lua, int at, lua_Integer fallback) {
  constexpr lua_Integer kFurthest = lua_Integer{1} << 40;
  const lua_Integer index = luaL_optinteger(lua, at, fallback);
  luaL_argcheck(lua, index >= -kFurthest && index <= kFurthest, at, "out of range");
  return index;
}

// From the first argument to the table at `into`. The ranges may overlap.
void move_items(lua_State* lua, lua_Integer first, lua_Integer last, lua_Integer to, int into) {
  for (lua_Integer i = 0; i <= last - first; ++i) {
    Meter::of(lua).charge(2);
    const lua_Integer offset = to > first ? last - first - i : i;
    lua_rawgeti(lua, 1, first + offset);
    lua_rawseti(lua, into, to + offset);
  }
}

int table_insert(lua_State* lua) {
  const lua_Integer length = list_argument(lua);
  lua_Integer position = length + 1;
  if (lua_gettop(lua) == 3) {
    position = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, position >= 1 && position <= length + 1, 2, "position out of bounds");
    move_items(lua, position, length, position + 1, 1);
  } else if (lua_gettop(lua) != 2) {
    throw ScriptError("wrong number of arguments to 'insert'");
  }
  lua_rawseti(lua, 1, position);
  return 0;
}

int table_remove(lua_State* lua) {
  const lua_Integer length = list_argument(lua), position = luaL_optinteger(lua, 2, length);
  luaL_argcheck(lua, position == length || (position >= 1 && position <= length + 1), 2,
                "position out of bounds");
  lua_rawgeti(lua, 1, position);
  move_items(lua, position + 1, length, position, 1);
  lua_pushnil(lua);
  lua_rawseti(lua, 1, std::max(position, length));
  return 1;
}

int table_move(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  for (int at = 2; at <= 4; ++at) luaL_checkinteger(lua, at);
  const int into = lua_isnoneornil(lua, 5) ? 1 : 5;
  luaL_checktype(lua, into, LUA_TTABLE);
  move_items(lua, index_argument(lua, 2, 0), index_argument(lua, 3, 0), index_argument(lua, 4, 0),
             into);
  lua_pushvalue(lua, into);
  return 1;
}

int table_concat(lua_State* lua) {
  const lua_Integer length = list_argument(lua);
  const std::string between = luaL_optstring(lua, 2, "");
  const lua_Integer first = index_argument(lua, 3, 1), last = index_argument(lua, 4, length);
  std::string joined;
  for (lua_Integer i = first; i <= last; ++i) {
    Meter::of(lua).charge(10);
    lua_rawgeti(lua, 1, i);
    if (lua_isstring(lua, -1) == 0) {
      throw ScriptError(fmt::format("table.concat: item {} is {}, not a string or a number", i,
                                    describe(lua, -1)));
    }
    if (i != first) joined += between;
    joined += display(lua, -1);
    if (joined.size() > kMaxStringBytes) throw ScriptError(too_long_a_string());
    lua_pop(lua, 1);
  }
  push_text(lua, joined);
  return 1;
}

int table_pack(lua_State* lua) {
  const int count = lua_gettop(lua);
  lua_createtable(lua, count, 1);
  lua_insert(lua, 1);
  for (int i = count; i > 0; --i) lua_rawseti(lua, 1, i);
  lua_pushinteger(lua, count);
  lua_setfield(lua, 1, "n");
  return 1;
}

int table_unpack(lua_State* lua) {
  const lua_Integer length = list_argument(lua);
  const lua_Integer first = index_argument(lua, 2, 1), last = index_argument(lua, 3, length);
  if (last - first >= kMaxUnpacked) {
    throw ScriptError(fmt::format("table.unpack gives at most {} values", kMaxUnpacked));
  }
  const auto count = static_cast<int>(std::max<lua_Integer>(last - first + 1, 0));
  Meter::of(lua).charge(count);
  luaL_checkstack(lua, count, "too many results");
  for (int i = 0; i < count; ++i) lua_rawgeti(lua, 1, first + i);
  return count;
}

// Compares two items of the table at 3, with the function at 2 if there is one.
bool sorts_before(lua_State* lua, int item, int other) {
  Meter::of(lua).charge(8);
  const bool has_function = !lua_isnil(lua, 2);
  if (has_function) lua_pushvalue(lua, 2);
  lua_rawgeti(lua, 3, item);
  lua_rawgeti(lua, 3, other);
  if (has_function) lua_call(lua, 2, 1);
  const int before = has_function ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
  lua_settop(lua, 3);
  return before != 0;
}

// A merge sort of its own, since a script can tell which comparisons are made, and may answer them
// inconsistently.
int table_sort(lua_State* lua) {
  const lua_Integer length = list_argument(lua);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  lua_newtable(lua);
  move_items(lua, 1, length, 1, 3);
  const auto count = static_cast<std::size_t>(length);
  std::vector<int> order(count), merged(count);
  std::iota(order.begin(), order.end(), 1);
  for (std::size_t run = 1; run < count; run *= 2, order.swap(merged)) {
    for (std::size_t begin = 0; begin < count; begin += 2 * run) {
      const std::size_t middle = std::min(begin + run, count), end = std::min(middle + run, count);
      for (std::size_t out = begin, left = begin, right = middle; out < end; ++out) {
        const bool takes_right =
            left == middle || (right < end && sorts_before(lua, order[right], order[left]));
        merged[out] = order[takes_right ? right++ : left++];
      }
    }
  }
  for (lua_Integer i = 0; i < length; ++i) {
    lua_rawgeti(lua, 3, order[i]);
    lua_rawseti(lua, 1, i + 1);
  }
  return 0;
}

}  // namespace

void push_table_library(lua_State* lua) {
  lua_newtable(lua);
  set_functions(lua, {{"concat", guarded<table_concat>},
                      {"insert", guarded<table_insert>},
                      {"move", guarded<table_move>},
                      {"pack", guarded<table_pack>},
                      {"remove", guarded<table_remove>},
                      {"sort", guarded<table_sort>},
                      {"unpack", guarded<table_unpack>}});
}

}  // namespace tickmarch::script
