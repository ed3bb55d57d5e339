// Converts between Lua's values and the engine's. The C++ type says how: a Distance is read in
// cells, a Type by its name. kTypeName gives the name that the annotations use for it.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tickmarch/server/modes/script/api/context.h"
#include "tickmarch/server/modes/script/api/records.h"
#include "tickmarch/server/modes/script/sandbox/stack.h"

namespace tickmarch::script {

template <std::size_t Size>
struct Literal {
  constexpr Literal(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  char text[Size]{};
};

// An engine's value with a meaning of its own in Lua.
template <class Value, Literal Name>
struct As {
  Value value{};
  operator const Value&() const { return value; }
};

using Unit = As<game::UnitId, "Unit">;
using Units = As<std::vector<game::UnitId>, "Units">;
using Player = As<game::PlayerId, "Player">;
using Team = As<game::TeamId, "Team">;
using TeamSet = As<game::Teams, "Team[]">;
using Type = As<std::uint8_t, "Type">;
using TypeSet = As<std::bitset<256>, "Type|Type[]">;
using Distance = As<Coord, "Cells">;
using Seconds = As<game::Tick, "Seconds">;
using Amount = As<std::int32_t, "number">;  // rounded down
using Where = As<Place, "Where">;
using Vector = As<Vec2, "Vector">;
using Object = As<std::size_t, "MapObject">;
using Kind = As<game::OrderKind, "OrderKind">;
// Each is an index into the list of those names.
using UnitField = As<int, "UnitField">;
using PlayerField = As<int, "PlayerField">;
using Notice = As<int, "Notice">;
using ChoiceName = As<int, "ChoiceName">;
using Resource = As<int, "Resource">;
using Upgrade = As<int, "Upgrade">;
// A value that is left on the stack, for the binding to read.
template <Literal Name>
struct OnStack {
  int at = 0;
};
// An item of a list in MatchData, or with no index all of it.
template <Literal Name>
struct Stored {
  int reference = 0;
  std::optional<std::size_t> index;
};

template <class T>
inline constexpr std::string_view kTypeName = T::kName;
template <class Value, Literal Name>
inline constexpr std::string_view kTypeName<As<Value, Name>> = Name.text;
template <Literal Name>
inline constexpr std::string_view kTypeName<OnStack<Name>> = Name.text;
template <Literal Name>
inline constexpr std::string_view kTypeName<Stored<Name>> = Name.text;
template <>
inline constexpr std::string_view kTypeName<bool> = "boolean";
template <>
inline constexpr std::string_view kTypeName<int> = "integer";
template <>
inline constexpr std::string_view kTypeName<double> = "number";
template <>
inline constexpr std::string_view kTypeName<std::string> = "string";
template <>
inline constexpr std::string_view kTypeName<Place> = "Place";
template <>
inline constexpr std::string_view kTypeName<game::Order> = "Order";
template <>
inline constexpr std::string_view kTypeName<game::Effect> = "Effect";
template <>
inline constexpr std::string_view kTypeName<game::Goal> = "Goal";
template <>
inline constexpr std::string_view kTypeName<game::NearestGoal> = "Way";

// Its text goes on from the value's name: " must be a number, not nil", or ".x must be ...".
struct BadValue : ScriptError {
  using ScriptError::ScriptError;
};
[[noreturn]] void refuse_value(const Context& context, int at, std::string_view wanted);
// The index of a string among the names.
std::size_t read_name(const Context& context, int at, std::span<const std::string_view> names);
// Throws BadValue unless the table has only the keys 1 to n, and returns n.
lua_Integer read_list_size(const Context& context, int at);

// Each reads the value at an absolute index, or throws BadValue.
void read(const Context& context, int at, bool& out);
void read(const Context& context, int at, int& out);
void read(const Context& context, int at, std::string& out);
void read(const Context& context, int at, Unit& out);
void read(const Context& context, int at, Units& out);
void read(const Context& context, int at, Player& out);
void read(const Context& context, int at, Team& out);
void read(const Context& context, int at, TeamSet& out);
void read(const Context& context, int at, Type& out);
void read(const Context& context, int at, TypeSet& out);
void read(const Context& context, int at, Distance& out);
void read(const Context& context, int at, Seconds& out);
void read(const Context& context, int at, Amount& out);
void read(const Context& context, int at, Where& out);
void read(const Context& context, int at, Vector& out);
void read(const Context& context, int at, Object& out);
void read(const Context& context, int at, Kind& out);
void read(const Context& context, int at, UnitField& out);
void read(const Context& context, int at, PlayerField& out);
void read(const Context& context, int at, Notice& out);
void read(const Context& context, int at, ChoiceName& out);
void read(const Context& context, int at, Resource& out);
void read(const Context& context, int at, Upgrade& out);
void read(const Context& context, int at, game::Order& out);
void read(const Context& context, int at, game::Effect& out);
void read(const Context& context, int at, game::Goal& out);
void read(const Context& context, int at, game::Outcome& out);

template <Literal Name>
void read(const Context& /*context*/, int at, OnStack<Name>& out) {
  out.at = at;
}

template <class T>
void read(const Context& context, int at, std::optional<T>& out) {
  if (!lua_isnoneornil(context.lua, at)) read(context, at, out.emplace());
}

template <class T>
void read(const Context& context, int at, std::vector<T>& out) {
  const lua_Integer size = read_list_size(context, at);
  for (lua_Integer i = 1; i <= size; ++i) {
    lua_rawgeti(context.lua, at, i);
    try {
      read(context, lua_gettop(context.lua), out.emplace_back());
    } catch (const BadValue& error) {
      throw BadValue("[" + std::to_string(i) + "]" + error.what());
    }
    lua_pop(context.lua, 1);
  }
}

// An error begins with `name`.
template <class T>
T read_as(const Context& context, int at, std::string_view name) {
  T value{};
  try {
    read(context, at, value);
  } catch (const BadValue& error) {
    throw BadValue(std::string(name) + error.what());
  }
  return value;
}

// A table with the keys of a Record, and no others.
class RecordReader {
 public:
  RecordReader(const Context& context, int at, const Record& record);

  template <class T>
  T get(const char* key) const {
    push_member(key);
    T value = read_as<T>(context_, lua_gettop(context_.lua), std::string(".") + key);
    lua_pop(context_.lua, 1);
    return value;
  }
  template <class T>
  std::optional<T> find(const char* key) const {
    return get<std::optional<T>>(key);
  }
  int type_of(const char* key) const;

 private:
  void push_member(const char* key) const;

  const Context& context_;
  int at_;
};

inline std::optional<Unit> unit_or_nil(game::UnitId unit) {
  return unit == game::kNoUnit ? std::nullopt : std::optional(Unit{unit});
}

// Each pushes one value.
void push(const Context& context, bool value);
void push(const Context& context, int value);
void push(const Context& context, double value);
void push(const Context& context, std::string_view value);
void push(const Context& context, const char* value) = delete;  // it would be taken for a bool
void push(const Context& context, Unit unit);
void push(const Context& context, std::span<const game::UnitId> units);
void push(const Context& context, TeamSet teams);
void push(const Context& context, Type type);
void push(const Context& context, Distance distance);
void push(const Context& context, Place place);
void push(const Context& context, Vector vector);
void push(const Context& context, const game::Order& order);
void push(const Context& context, const game::Event& event);
void push(const Context& context, const game::Outcome& outcome);
void push(const Context& context, const game::NearestGoal& way);
void push(const Context& context, const skirmish::Hit& hit);

template <Literal Name>
void push(const Context& context, OnStack<Name> value) {
  lua_pushvalue(context.lua, value.at);
}

template <Literal Name>
void push(const Context& context, const Stored<Name>& stored) {
  lua_rawgeti(context.lua, LUA_REGISTRYINDEX, stored.reference);
  if (!stored.index) return;
  lua_rawgeti(context.lua, -1, static_cast<lua_Integer>(*stored.index) + 1);
  lua_remove(context.lua, -2);
}

template <class T>
void push(const Context& context, const std::optional<T>& value) {
  if (!value) return lua_pushnil(context.lua);
  push(context, *value);
}

template <class T>
void push_list(const Context& context, const T& items) {
  lua_createtable(context.lua, static_cast<int>(items.size()), 0);
  lua_Integer count = 0;
  for (const auto& item : items) {
    push(context, item);
    lua_rawseti(context.lua, -2, ++count);
  }
}

template <class T>
void push(const Context& context, const std::vector<T>& items) {
  push_list(context, items);
}

// In the table on top.
template <class T>
void set_member(const Context& context, const char* key, const T& value) {
  push(context, value);
  lua_setfield(context.lua, -2, key);
}

}  // namespace tickmarch::script
