// The global `state` as bytes, for hashing and saving. Equal states give equal bytes, whatever
// their history, and tables that were shared or in a cycle are so again after loading.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tickmarch/server/modes/script/sandbox/fixtures.h"

namespace tickmarch::script {

// Both belong inside Vm::run(). This throws, and names the key, for what is not plain data.
std::vector<std::uint8_t> save_state(lua_State* lua, const Fixtures& fixtures);
void load_state(lua_State* lua, const Fixtures& fixtures, std::span<const std::uint8_t> saved);

// Another version of a script has other fixtures. With the names of those that it was saved with,
// a state still loads: each stands for the fixture of that name, or else for a new table.
struct FixtureNames {
  std::uint32_t state_count = 0;
  std::vector<std::string> names;
};
FixtureNames names_of(const Fixtures& fixtures);
void load_state(lua_State* lua, const Fixtures& fixtures, std::span<const std::uint8_t> saved,
                const FixtureNames& earlier);

}  // namespace tickmarch::script
