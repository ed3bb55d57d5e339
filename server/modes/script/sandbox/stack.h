// Small helpers for Lua's stack and tables, and the way that errors cross between C++ and Lua.
//
// Lua is compiled as C++, so its errors are exceptions that run destructors. They do not derive
// from std::exception. Code that Lua calls throws ScriptError, or whatever the engine throws, and
// guarded() turns that into a Lua error.
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include <compare>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::script {

struct ScriptError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}
// The value must be a string.
inline std::string_view text_at(lua_State* lua, int at) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, at, &size);
  return {text, size};
}
// What a script sees of a value. It shows no address, and is the same on every CPU.
std::string display(lua_State* lua, int at);
// For messages: "nil", "a table", "2.5", "'abc'".
std::string describe(lua_State* lua, int at);
std::string too_long_a_string();

template <class Call>
int raising_exceptions(lua_State* lua, const Call& call) {
  std::string message;
  try {
    return call();
  } catch (const std::exception& error) {
    message = error.what();
  }
  push_text(lua, message);
  return lua_error(lua);
}

template <lua_CFunction Function>
int guarded(lua_State* lua) {
  return raising_exceptions(lua, [&] { return Function(lua); });
}

// Lua cuts long file names short, so chunks are named by number, and messages begin "[FILE]:LINE: "
// until Vm puts the name in. These give that beginning, or nothing if no Lua code is there.
std::string position_in_script(lua_State* lua);
std::string position_of_function(lua_State* lua, int at);

// The result of `#`. Unlike Lua's own, it depends only on what the table holds.
lua_Integer length_of(lua_State* lua, int table);

// Integers sort before strings. The text lasts while the table has the key.
struct Key {
  bool is_text = false;
  lua_Integer number = 0;
  std::string_view text;

  friend auto operator<=>(const Key&, const Key&) = default;
};

// Throws for any other kind of key, which has no order. `owner` names the table in the message.
Key key_at(lua_State* lua, int at, std::string_view owner);
bool is_key(lua_State* lua, int at);
void push_key(lua_State* lua, const Key& key);
std::vector<Key> sorted_keys(lua_State* lua, int table, std::string_view owner);
// "owner.name" or "owner[3]", with a long owner cut short.
std::string path_to(std::string_view owner, const Key& key);

}  // namespace tickmarch::script
