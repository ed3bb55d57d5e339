// Makes a Binding of a lambda, whose C++ types give its Lua types.
//
// The first parameter is a Game or a Context, and is const unless the call changes the match. A
// Result gives its value or true, or else nil and the reason. A pair gives two results.
#pragma once

#include <tuple>

#include "tickmarch/server/modes/script/api/bindings.h"
#include "tickmarch/server/modes/script/api/values.h"

namespace tickmarch::script {

template <class T>
struct LuaType {
  static std::string name() { return std::string(kTypeName<T>); }
};
template <class T>
struct LuaType<std::optional<T>> {
  static std::string name() { return LuaType<T>::name() + "?"; }
};
template <class T>
struct LuaType<std::vector<T>> {
  static std::string name() { return LuaType<T>::name() + "[]"; }
};

template <class T>
struct Returned {
  static std::vector<std::string> types() { return {LuaType<T>::name()}; }
  static int give(const Context& context, const T& value) {
    push(context, value);
    return 1;
  }
};
template <>
struct Returned<void> {
  static std::vector<std::string> types() { return {}; }
};
template <class First, class Second>
struct Returned<std::pair<First, Second>> {
  static std::vector<std::string> types() {
    return {LuaType<First>::name(), LuaType<Second>::name()};
  }
  static int give(const Context& context, const std::pair<First, Second>& values) {
    push(context, values.first);
    push(context, values.second);
    return 2;
  }
};
template <class T>
struct Returned<Result<T>> {
  static std::vector<std::string> types() {
    return {LuaType<std::conditional_t<std::is_void_v<T>, bool, T>>::name() + "?",
            "string? reason"};
  }
  static int give(const Context& context, const Result<T>& result) {
    if (!result) {
      lua_pushnil(context.lua);
      push(context, result.error());
      return 2;
    }
    if constexpr (std::is_void_v<T>) {
      push(context, true);
    } else {
      push(context, *result);
    }
    return 1;
  }
};

class Binder {
 public:
  static constexpr std::int64_t kUsualSteps = 8;

  Binder(std::vector<Binding>& bindings, std::string_view table)
      : bindings_(bindings), table_(table) {}

  // The signature names the call and its parameters: "spawn(player, type, at)".
  template <class Lambda>
  void operator()(std::string_view signature, std::string_view help, Lambda lambda,
                  std::int64_t steps = kUsualSteps) {
    bind(signature, help, +lambda, steps);
  }

 private:
  template <class Subject>
  static Subject& subject_in(Context& context) {
    if constexpr (std::is_same_v<Subject, const game::Game>) {
      return context.game();
    } else if constexpr (std::is_same_v<Subject, game::Game>) {
      return context.game_to_change();
    } else {
      return context;
    }
  }

  template <class Value, class Subject, class... Arguments, std::size_t... Indices>
  static int call(Value (*function)(Subject&, Arguments...), Context& context,
                  [[maybe_unused]] const Binding& binding, std::index_sequence<Indices...>) {
    // Braces, so that they are read in order.
    [[maybe_unused]] const std::tuple<std::decay_t<Arguments>...> arguments{
        read_as<std::decay_t<Arguments>>(context, Indices + 1,
                                         binding.parameters[Indices].name)...};
    if constexpr (std::is_void_v<Value>) {
      function(subject_in<Subject>(context), std::get<Indices>(arguments)...);
      return 0;
    } else {
      return Returned<Value>::give(
          context, function(subject_in<Subject>(context), std::get<Indices>(arguments)...));
    }
  }

  template <class Value, class Subject, class... Arguments>
  void bind(std::string_view signature, std::string_view help,
            Value (*function)(Subject&, Arguments...), std::int64_t steps) {
    Binding& binding = add(signature, {LuaType<std::decay_t<Arguments>>::name()...});
    binding.help = help;
    binding.results = Returned<Value>::types();
    binding.changes = !std::is_const_v<Subject>;
    binding.steps = steps;
    binding.call = [function](Context& context, const Binding& self) {
      return call(function, context, self, std::index_sequence_for<Arguments...>());
    };
  }

  Binding& add(std::string_view signature, const std::vector<std::string>& types);

  std::vector<Binding>& bindings_;
  std::string_view table_;
};

// Each is in the file of its name.
void bind_match_calls(Binder& bind);
void bind_unit_calls(Binder& bind);
void bind_unit_queries(Binder& bind);
void bind_path_calls(Binder& bind);
void bind_order_calls(Binder& bind);
void bind_skirmish_calls(Binder& bind);

}  // namespace tickmarch::script
