#include "tickmarch/tools/bridge/bridge.h"

#include <cstdio>
#include <mutex>
#include <thread>

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/tools/bridge/browser.h"
#include "tickmarch/tools/bridge/page_server.h"
#include "tickmarch/tools/bridge/page_source.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(10);

Result<std::string> answer(PageSource& source, std::string_view name, std::string_view text) {
  try {
    const server::JsonDocument document(text);
    const server::Json json(document);
    if (name != "sync") return source.command(name, json).map([] { return std::string(); });
    const SyncRequest sync = read_sync_request(json);
    SyncResponse response(sync);
    source.write(response, sync);
    return response.take();
  } catch (const server::JsonError& error) {
    return fail(error.what());
  }
}

Result<void> serve(const Result<std::unique_ptr<PageSource>>& source, const PageOptions& options,
                   const std::atomic<bool>& stop) {
  if (!source) return fail(source.error());
  std::mutex mutex;
  std::atomic<bool> quit = false;
  const auto server = PageServer::open(
      options.port, [&](std::string_view name, std::string_view text) -> Result<std::string> {
        if (name == "quit") {
          quit = true;
          return {};
        }
        const std::lock_guard lock(mutex);
        return answer(**source, name, text);
      });
  if (!server) return fail(server.error());

  std::puts((*server)->url().c_str());
  std::fflush(stdout);
  std::fputs("The page is at that address until you quit there or press Ctrl-C.\n", stderr);
  if (options.open_browser && !stop) open_browser((*server)->url());
  while (!stop && !quit) {
    std::this_thread::sleep_for(kPollInterval);
    const std::lock_guard lock(mutex);
    (*source)->poll();
  }
  return {};
}

}  // namespace

std::vector<Setting> page_settings() {
  return {integer_setting("page-port", "The page's port on localhost; 0 picks a free one", "0", 0,
                          65535),
          {"no-browser", "Print the page's URL, but open no browser", Kind::Switch}};
}

PageOptions page_options_from(const Arguments& arguments) {
  return {arguments.integer<int>("page-port"), !arguments.on("no-browser")};
}

Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const PageOptions& page, const std::atomic<bool>& stop) {
  return serve(live_source(address, client, stop), page, stop);
}

Result<void> view_in_browser(const std::filesystem::path& replay, const PageOptions& page,
                             const std::atomic<bool>& stop) {
  return serve(replay_source(replay), page, stop);
}

}  // namespace tickmarch::tools
