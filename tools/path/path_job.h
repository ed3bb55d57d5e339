// The settings of `tickmarch path`, and the job that they describe, with its files loaded. Errors
// name the flag or the file.
#pragma once

#include <string>
#include <vector>

#include "tickmarch/tools/cli/command.h"
#include "tickmarch/tools/path/pathfinder.h"

namespace tickmarch::tools {

struct PathJob {
  maps::Map map;
  bool has_heights = false;
  std::vector<PathQuery> queries;
  PathfinderOptions options;
  bool smooth = true;
  // Notes for stderr: choices that give up optimality, and flags that have no effect.
  std::vector<std::string> notes;
};

std::vector<Setting> path_settings();
ExitStatus read_path_job(const Arguments& arguments, PathJob& job);

// "X,Y:X,Y" or "X,Y:X,Y:COST".
Result<maps::Link> parse_link(std::string_view text);
// Applies a cost factor such as "S=2".
Result<void> apply_cost(std::string_view text, maps::Costs& costs);

}  // namespace tickmarch::tools
