// The settings of `tickmarch path`, and the job that they describe, with its files loaded.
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

}  // namespace tickmarch::tools
