// A small match of a script that the test writes.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>

#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/modes/script/script.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::script {

class ScriptedMatch {
 public:
  // Two players on the map and rules of proving_ground.h. The other files go beside mode.lua.
  explicit ScriptedMatch(std::string_view main_file,
                         const std::map<std::string, std::string>& other_files = {},
                         const Limits& limits = {});

  // It does nothing once there is an error.
  ScriptedMatch& step(int ticks = 1);
  // In a step of its own. Returns the reason if it is refused.
  std::string send(sim::Order order);
  // Goes on with a copy that has been saved and loaded.
  ScriptedMatch& reload();

  const server::Simulation& simulation() const { return simulation_.value(); }
  const game::Game& game() const { return simulation().game(); }

  testing::ScratchFolder folder;
  std::shared_ptr<const server::Scenario> scenario;
  std::string error;                 // with the folder left out
  std::vector<std::string> printed;  // with the file and line left out

 private:
  void step(const sim::TickInput& input);
  void note_error(std::string message);

  std::optional<server::Simulation> simulation_;
};

// Runs statements as line 1, in the hook `start` of a mode that has those keys. Returns what they
// print, with "; " between the lines, or else the first line of the error.
std::string result_of(std::string_view statements, std::string_view keys = "");

}  // namespace tickmarch::script
