// The browser page, served on localhost. See docs/page.md.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

struct PageOptions {
  int port = 0;              // 0 picks a free one
  bool open_browser = true;  // if there is a desktop to open it on
};

// "page-port" and "no-browser", for each command that serves the page.
std::vector<Setting> page_settings();
PageOptions page_options_from(const Arguments& arguments);

// Both print the page's URL on a line of stdout, and serve it until `stop` is set or the viewer
// quits on the page. The first fails if it cannot join.
Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const PageOptions& page, const std::atomic<bool>& stop);
Result<void> view_in_browser(const std::filesystem::path& replay, const PageOptions& page,
                             const std::atomic<bool>& stop);

}  // namespace tickmarch::tools
