// The bridge serves the browser page in tools/page on localhost, and feeds it a match. The match
// comes from a PageSource: a UDP client of a live server, or a replay. The page polls for changes
// over HTTP (sync.h), and posts orders and lobby requests as JSON. The bridge holds the credentials
// and the connection, so reloading the page keeps the player's seat. See docs/page.md.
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

// Both print the page's URL to stdout, and serve until `stop` is set or the user quits on the page.
// play_in_browser() fails without serving if it cannot join.
Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const PageOptions& page, const std::atomic<bool>& stop);
Result<void> view_in_browser(const std::filesystem::path& replay, const PageOptions& page,
                             const std::atomic<bool>& stop);

}  // namespace tickmarch::tools
