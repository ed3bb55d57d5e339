// One call of `tickmarch path`, checked and loaded.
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
  // What the choices give up, and any that have no effect.
  std::vector<std::string> notes;
};

std::vector<Setting> path_settings();
ExitStatus read_path_job(const Arguments& arguments, PathJob& job);

}  // namespace tickmarch::tools
