#include "tickmarch/server/modes/script/sandbox/fixtures.h"

#include <fmt/core.h>

#include <bit>

#include "tickmarch/server/modes/script/sandbox/stack.h"

namespace tickmarch::script {
namespace {

int new_list(lua_State* lua) {
  lua_newtable(lua);
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

void push_item(lua_State* lua, int list, std::uint32_t number) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, list);
  lua_rawgeti(lua, -1, number + 1);
  lua_remove(lua, -2);
}

// Pops the item.
void set_item(lua_State* lua, int list, std::uint32_t number) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, list);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, number + 1);
  lua_pop(lua, 1);
}

// Of the two values on top. Unlike ==, it tells 1 from 1.0, and finds NaN the same as itself.
bool are_identical(lua_State* lua) {
  const auto is_float = [&](int at) {
    return lua_type(lua, at) == LUA_TNUMBER && lua_isinteger(lua, at) == 0;
  };
  if (!is_float(-1) && !is_float(-2)) return lua_rawequal(lua, -1, -2) != 0;
  return is_float(-1) && is_float(-2) &&
         std::bit_cast<std::uint64_t>(lua_tonumber(lua, -1)) ==
             std::bit_cast<std::uint64_t>(lua_tonumber(lua, -2));
}

// Only the table of globals has no name.
bool is_state_global(std::string_view owner, const Key& key) {
  return owner.empty() && key.text == "state";
}

std::string has_changed(std::string_view what) {
  return fmt::format(
      "{} has changed since the script was loaded; keep what changes in the global table 'state'",
      what);
}

}  // namespace

void push_state(lua_State* lua) {
  lua_pushglobaltable(lua);
  lua_pushliteral(lua, "state");
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
  if (!lua_istable(lua, -1)) throw ScriptError("state must be a table, not " + describe(lua, -1));
}

Fixtures::Fixtures(lua_State* lua) : lua_(lua), objects_(new_list(lua)), copies_(new_list(lua)) {
  push_state(lua);
  add("state");
  for (; state_count_ < count(); ++state_count_) add_contents(state_count_, false);
  lua_pushglobaltable(lua);
  add("");
  // What the globals lead to is named first, since those are the names that the designer chose.
  std::uint32_t next = state_count_;
  for (; next < count(); ++next) add_contents(next, true);
  for (const Key& key : sorted_keys(lua, -1, "")) {
    push_key(lua, key);
    lua_rawget(lua, -2);
    add(std::string(key.text));
  }
  for (; next < count(); ++next) add_contents(next, true);
}

std::optional<std::uint32_t> Fixtures::number_of(const void* address) const {
  const auto found = numbers_.find(address);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

void Fixtures::push(std::uint32_t number) const { push_item(lua_, objects_, number); }

// Pops a value, and numbers it if it is a new table or function.
void Fixtures::add(std::string name) {
  const bool has_identity = lua_istable(lua_, -1) || lua_isfunction(lua_, -1);
  if (!has_identity || !numbers_.try_emplace(lua_topointer(lua_, -1), count()).second) {
    return lua_pop(lua_, 1);
  }
  set_item(lua_, objects_, count());
  names_.push_back(std::move(name));
  sizes_.push_back(0);
}

void Fixtures::add_contents(std::uint32_t number, bool is_constant) {
  const std::string name = names_[number];
  push(number);
  const int object = lua_gettop(lua_), copy = object + 1;
  lua_newtable(lua_);
  if (lua_isfunction(lua_, object)) {
    for (int i = 1; const char* upvalue = lua_getupvalue(lua_, object, i); ++i) {
      lua_pushvalue(lua_, -1);
      lua_rawseti(lua_, copy, i);
      add(*upvalue == '\0' ? name : upvalue);
    }
  } else {
    for (const Key& key : sorted_keys(lua_, object, name.empty() ? "_G" : name)) {
      if (is_state_global(name, key)) continue;
      ++sizes_[number];
      push_key(lua_, key);
      lua_pushvalue(lua_, -1);
      lua_rawget(lua_, object);
      if (lua_istable(lua_, -1) || (is_constant && lua_isfunction(lua_, -1))) {
        lua_pushvalue(lua_, -1);
        add(path_to(name, key));
      }
      lua_rawset(lua_, copy);
    }
  }
  if (is_constant) set_item(lua_, copies_, number);
  lua_settop(lua_, object - 1);
}

void Fixtures::check(std::uint32_t share, std::uint32_t shares) const {
  for (std::uint32_t number = state_count_ + share; number < count(); number += shares) {
    push(number);
    push_item(lua_, copies_, number);
    if (lua_istable(lua_, -2)) {
      check_table(number);
    } else {
      check_function();
    }
    lua_pop(lua_, 2);
  }
}

// These two have the object and its copy on top.
void Fixtures::check_table(std::uint32_t number) const {
  const std::string& name = names_[number];
  const int copy = lua_gettop(lua_), table = copy - 1;
  const auto count_matches = [&](int walked, int other) {
    std::uint32_t matches = 0;
    for (lua_pushnil(lua_); lua_next(lua_, walked) != 0; lua_settop(lua_, copy + 1)) {
      const Key key = key_at(lua_, -2, name.empty() ? "_G" : name);
      if (is_state_global(name, key)) continue;
      lua_pushvalue(lua_, -2);
      lua_rawget(lua_, other);
      if (!are_identical(lua_)) throw ScriptError(has_changed("'" + path_to(name, key) + "'"));
      ++matches;
    }
    return matches;
  };
  // The second walk names the key that is gone.
  if (count_matches(table, copy) != sizes_[number]) count_matches(copy, table);
}

void Fixtures::check_function() const {
  const int copy = lua_gettop(lua_), function = copy - 1;
  for (int i = 1; const char* upvalue = lua_getupvalue(lua_, function, i); ++i) {
    lua_rawgeti(lua_, copy, i);
    if (!are_identical(lua_)) {
      const std::string what =
          *upvalue == '\0' ? "an iterator" : fmt::format("the local '{}'", upvalue);
      throw ScriptError(position_of_function(lua_, function) + has_changed(what));
    }
    lua_pop(lua_, 2);
  }
}

}  // namespace tickmarch::script
