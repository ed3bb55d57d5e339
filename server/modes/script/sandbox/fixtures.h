// The tables and functions that exist once a script has loaded. Loading it again makes the same
// ones in the same order, so a saved state can refer to them by number.
//
// The tables that `state` reaches come first. They may change, and are saved with it. The rest are
// constants: nothing saves them, so they must stay as they are.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

struct lua_State;

namespace tickmarch::script {

// All of its calls belong inside Vm::run().
class Fixtures {
 public:
  // Starts from `state`, the other globals, and the values of the table on top, whose keys name
  // them in messages.
  explicit Fixtures(lua_State* lua);

  std::uint32_t count() const { return static_cast<std::uint32_t>(names_.size()); }
  std::uint32_t state_count() const { return state_count_; }
  std::optional<std::uint32_t> number_of(const void* address) const;
  const std::string& name_of(std::uint32_t number) const { return names_[number]; }
  void push(std::uint32_t number) const;

  // Throws if a constant has changed. It looks at one share of so many, counted from 0.
  void check(std::uint32_t share = 0, std::uint32_t shares = 1) const;

 private:
  void add(std::string name);
  void add_contents(std::uint32_t number, bool is_constant);
  void check_table(std::uint32_t number) const;
  void check_function() const;

  lua_State* lua_;
  int objects_, copies_;  // references to lists, by number; a function's copy holds its upvalues
  std::uint32_t state_count_ = 0;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> sizes_;
  std::unordered_map<const void*, std::uint32_t> numbers_;  // only for looking up
};

// Pushes the global `state`, and throws if it is no table.
void push_state(lua_State* lua);

}  // namespace tickmarch::script
