#include "tickmarch/tools/bridge/bridge.h"

#include <cstdio>
#include <mutex>
#include <thread>

#include "tickmarch/server/game/scenario/json.h"
#include "tickmarch/tools/bridge/browser.h"
#include "tickmarch/tools/bridge/page_server.h"
#include "tickmarch/tools/bridge/source.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr auto kPumpEvery = std::chrono::milliseconds(10);

Result<std::string> answer(Source& source, std::string_view name, std::string_view text) {
  try {
    const server::JsonDocument document(text);
    const server::Json json(document);
    if (name != "sync") return source.command(name, json).map([] { return std::string(); });
    const Ask ask = read_ask(json);
    Packet packet(ask);
    source.write(packet, ask);
    return packet.take();
  } catch (const server::JsonError& error) {
    return fail(error.what());
  }
}

Result<void> serve(const Result<std::unique_ptr<Source>>& source, const PageOptions& options,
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
    std::this_thread::sleep_for(kPumpEvery);
    const std::lock_guard lock(mutex);
    (*source)->pump();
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
  return {static_cast<int>(arguments.integer("page-port")), !arguments.on("no-browser")};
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
