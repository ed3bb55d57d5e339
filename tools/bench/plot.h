#pragma once

#include <string>
#include <vector>

namespace tickmarch::tools {

struct Panel {
  std::string title;
  std::vector<std::vector<double>> lines;  // one for each name, with a value for each tick
};

// Line charts side by side, with one legend. Names and titles must need no escaping.
std::string plot_svg(const std::vector<std::string>& names, const std::vector<Panel>& panels);

}  // namespace tickmarch::tools
