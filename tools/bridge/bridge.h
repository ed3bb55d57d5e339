// The bridge serves the browser page in tools/page on localhost. For a live match it is a
// net::Relay, which holds the credentials and the seat, so closing the page does not give that up.
// For a replay, the page polls a PageSource for changes (sync.h). See docs/page.md.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/server/hosting/room/finished_replays.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// "page-port" and "no-browser", for each command that serves the page.
std::vector<Setting> page_settings();

// Both print the page's URL to stdout, and serve until `stop` is set or the user quits on the page.
// `arguments` must have the page_settings(). play_in_browser() fails without serving if it cannot
// join. `replays` are those of a server in this process, which the page may then show.
Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const Arguments& arguments, const std::atomic<bool>& stop,
                             std::shared_ptr<const server::FinishedReplays> replays = {});
Result<void> view_in_browser(const std::filesystem::path& replay, const Arguments& arguments,
                             const std::atomic<bool>& stop);

}  // namespace tickmarch::tools
