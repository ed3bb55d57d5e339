// The part of Lua's standard library that a mode gets. Each function here gives the same result on
// every computer, is charged for its work, and reaches nothing outside the state.
#pragma once

#include <initializer_list>

#include "tickmarch/server/modes/script/sandbox/stack.h"

namespace tickmarch::script {

// Fills the globals. The caller adds `print` and `require`.
void open_library(lua_State* lua);
// From now on, it is an error to assign a new global, or to read one that does not exist.
void seal_globals(lua_State* lua);
// Makes it an error to read a key that the table on top lacks. The message suggests the nearest.
void refuse_unknown_keys(lua_State* lua, const char* table_name);

// The parts of open_library(). Each pushes its table.
void push_math_library(lua_State* lua);
void push_string_library(lua_State* lua);
void push_table_library(lua_State* lua);

// Sets those names in the table on top to what they are in the table at `from`.
void copy_fields(lua_State* lua, int from, std::initializer_list<const char*> names);
void set_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions);

}  // namespace tickmarch::script
