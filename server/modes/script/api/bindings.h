// Every function in the tables `game` and `skirmish`. The one list makes the tables, the
// annotations and the tests' random calls.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::script {

struct Context;

struct Parameter {
  std::string name, type;  // as in the annotations: an optional one's type ends in '?'
};

struct Binding {
  std::string_view table, name, help;
  std::vector<Parameter> parameters;
  std::vector<std::string> results;
  bool changes = false;  // the match, so that `check` and `choose_target` may not call it
  std::int64_t steps = 0;
  // Reads the arguments from Lua's stack, and returns how many results it pushed.
  std::function<int(Context&, const Binding&)> call;
};

std::span<const Binding> all_bindings();

// Sets the two globals, inside Vm::run(). The context must outlive the state.
void open_bindings(Context& context);

}  // namespace tickmarch::script
