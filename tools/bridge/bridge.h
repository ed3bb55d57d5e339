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

// "page-port" and "no-browser", for each command that serves the page.
std::vector<Setting> page_settings();

// Both print the page's URL to stdout, and serve until `stop` is set or the user quits on the page.
// `arguments` must have the page_settings(). play_in_browser() fails without serving if it cannot
// join.
Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const Arguments& arguments, const std::atomic<bool>& stop);
Result<void> view_in_browser(const std::filesystem::path& replay, const Arguments& arguments,
                             const std::atomic<bool>& stop);

}  // namespace tickmarch::tools
