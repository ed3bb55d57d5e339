#pragma once

#include <string>

namespace tickmarch::tools {

// Opens the URL in $BROWSER, or else in the desktop's browser if there is a display. It does not
// wait.
void open_browser(const std::string& url);

}  // namespace tickmarch::tools
