// What the bindings of one script work on.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "tickmarch/server/modes/script/sandbox/meter.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::script {

// The hook that is running.
struct Access {
  std::string_view hook;
  const game::Game* view = nullptr;  // null while the script loads
  game::Game* game = nullptr;        // null if the hook must change nothing
};

// The match's constant data, as references into Lua's registry.
struct MatchData {
  int rules = 0, types = 0, objects = 0;
  std::unordered_map<const void*, std::size_t> object_indices;  // by the address of the table
};

struct Context {
  lua_State* lua = nullptr;
  Access access;
  skirmish::Skirmish* skirmish = nullptr;    // null unless that is the base
  const game::ModeInfo* declared = nullptr;  // before the rules add to its lists
  MatchData data;
  std::uint64_t changes = 0;  // counts the calls that may have changed the match

  const game::Game& game() const { return *access.view; }
  game::Game& game_to_change() { return *access.game; }
  // Whether an entry of one of the mode's lists is the skirmish's, which has the first `leading`
  // ones and those that the rules add.
  template <class List>
  bool belongs_to_skirmish(List game::ModeInfo::* list, int index, int leading) const {
    return skirmish != nullptr && (index < leading || index >= std::ssize(declared->*list));
  }
  void charge(std::int64_t steps) const { Meter::of(lua).charge(steps); }
};

// Builds the tables of Context::data, inside Vm::run().
MatchData make_match_data(const Context& context);

}  // namespace tickmarch::script
