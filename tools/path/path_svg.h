#pragma once

#include <string>

#include "tickmarch/tools/path/path_job.h"

namespace tickmarch::tools {

// Runs the job's first `count` queries, and draws an SVG of the map, the cells that the searches
// explored, and the paths before and after smoothing.
std::string path_svg(const PathJob& job, Pathfinder& finder, std::size_t count);

}  // namespace tickmarch::tools
