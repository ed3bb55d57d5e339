// One call of `tickmarch path`, checked and loaded.
#pragma once

#include <string>
#include <vector>

#include "tickmarch/tools/cli/command.h"
#include "tickmarch/tools/path/finder.h"

namespace tickmarch::tools {

struct PathRequest {
  maps::Map map;
  bool has_heights = false;
  std::vector<PathQuery> queries;
  FinderOptions options;
  bool smooth = true;
  // What the choices give up, and any that have no effect.
  std::vector<std::string> notes;
};

std::vector<Setting> path_settings();
Outcome read_path_request(const Arguments& arguments, PathRequest& request);

}  // namespace tickmarch::tools
