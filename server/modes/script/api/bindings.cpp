#include "tickmarch/server/modes/script/api/bindings.h"

#include <fmt/core.h>

#include "tickmarch/server/modes/script/api/binder.h"
#include "tickmarch/server/modes/script/sandbox/library.h"

namespace tickmarch::script {
namespace {

// Empty if it can.
std::string why_not_callable(const Context& context, const Binding& binding) {
  if (context.access.view == nullptr) return "there is no match yet; call it from a hook";
  if (binding.table == "skirmish" && context.skirmish == nullptr) {
    return "the mode needs base = \"skirmish\"";
  }
  if (binding.changes && context.access.game == nullptr) {
    return fmt::format("it changes the match, which '{}' must not", context.access.hook);
  }
  if (lua_gettop(context.lua) > std::ssize(binding.parameters)) {
    return fmt::format("it takes {} arguments, not {}", binding.parameters.size(),
                       lua_gettop(context.lua));
  }
  return "";
}

// Its upvalues are the context and the binding.
int call_binding(lua_State* lua) {
  auto& context = *static_cast<Context*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto& binding = *static_cast<const Binding*>(lua_touserdata(lua, lua_upvalueindex(2)));
  const auto refuse = [&](std::string_view why) {
    return ScriptError(fmt::format("{}.{}: {}", binding.table, binding.name, why));
  };
  if (const std::string why = why_not_callable(context, binding); !why.empty()) throw refuse(why);
  context.charge(binding.steps);
  if (binding.changes) ++context.changes;
  lua_settop(lua, static_cast<int>(binding.parameters.size()));
  try {
    return binding.call(context, binding);
  } catch (const BadValue& error) {
    throw refuse(error.what());
  }
}

}  // namespace

Binding& Binder::add(std::string_view signature, const std::vector<std::string>& types) {
  Binding& binding = bindings_.emplace_back();
  binding.table = table_;
  binding.name = signature.substr(0, signature.find('('));
  std::string_view rest = signature.substr(binding.name.size() + 1);
  for (const std::string& type : types) {
    const std::size_t end = rest.find_first_of(",)");
    binding.parameters.push_back({std::string(rest.substr(0, end)), type});
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
  return binding;
}

std::span<const Binding> all_bindings() {
  static const std::vector<Binding> bindings = [] {
    std::vector<Binding> all;
    Binder in_game(all, "game"), in_skirmish(all, "skirmish");
    bind_match_calls(in_game);
    bind_unit_queries(in_game);
    bind_unit_calls(in_game);
    bind_order_calls(in_game);
    bind_path_calls(in_game);
    bind_skirmish_calls(in_skirmish);
    return all;
  }();
  return bindings;
}

void open_bindings(Context& context) {
  lua_State* lua = context.lua;
  for (const char* table : {"game", "skirmish"}) {
    lua_newtable(lua);
    for (const Binding& binding : all_bindings()) {
      if (binding.table != table) continue;
      push_text(lua, binding.name);
      lua_pushlightuserdata(lua, &context);
      lua_pushlightuserdata(lua, const_cast<Binding*>(&binding));
      lua_pushcclosure(lua, guarded<call_binding>, 2);
      lua_rawset(lua, -3);
    }
    refuse_unknown_keys(lua, table);
    lua_setglobal(lua, table);
  }
}

}  // namespace tickmarch::script
