#pragma once

#include <string>

namespace tickmarch::tools {

// Starts $BROWSER, or else the desktop's own if there is a desktop. Does not wait for it.
void open_browser(const std::string& url);

}  // namespace tickmarch::tools
