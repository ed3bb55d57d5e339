#include "tickmarch/tools/bridge/bridge.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/tools/bridge/page_server.h"
#include "tickmarch/tools/bridge/page_source.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(10);

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string find_opener() {
  // By convention, $BROWSER is a colon-separated list.
  const std::string chosen = variable("BROWSER");
  if (!chosen.empty()) return chosen.substr(0, chosen.find(':'));
  if (!variable("WSL_DISTRO_NAME").empty()) return "explorer.exe";
  // With no display, xdg-open would start a text browser in this terminal.
  return variable("DISPLAY").empty() && variable("WAYLAND_DISPLAY").empty() ? "" : "xdg-open";
}

// Opens the URL in $BROWSER, or else in the desktop's browser if there is a display. It does not
// wait.
void open_browser(const std::string& url) {
  std::string program = find_opener(), argument = url;
  if (program.empty()) return;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  // The browser may outlive this program, so it gets neither our sockets nor our Ctrl-C.
#if __GLIBC__ > 2 || __GLIBC_MINOR__ >= 34
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  const std::array<char*, 3> words = {program.data(), argument.data(), nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, words[0], &files, &attributes, words.data(), environ) == 0) {
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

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

Result<void> serve(const Result<std::unique_ptr<PageSource>>& source, const Arguments& arguments,
                   const std::atomic<bool>& stop) {
  if (!source) return fail(source.error());
  std::mutex mutex;
  std::atomic<bool> quit = false;
  const auto api = [&](std::string_view name, std::string_view text) -> Result<std::string> {
    if (name == "quit") {
      quit = true;
      return {};
    }
    const std::lock_guard lock(mutex);
    return answer(**source, name, text);
  };
  const auto server = PageServer::open(arguments.integer<int>("page-port"), api);
  if (!server) return fail(server.error());

  std::puts((*server)->url().c_str());
  std::fflush(stdout);
  std::fputs("The page is at that address until you quit there or press Ctrl-C.\n", stderr);
  if (!arguments.on("no-browser") && !stop) open_browser((*server)->url());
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

Result<void> play_in_browser(const std::string& address, const net::ClientOptions& client,
                             const Arguments& arguments, const std::atomic<bool>& stop) {
  return serve(live_source(address, client, stop), arguments, stop);
}

Result<void> view_in_browser(const std::filesystem::path& replay, const Arguments& arguments,
                             const std::atomic<bool>& stop) {
  return serve(replay_source(replay), arguments, stop);
}

}  // namespace tickmarch::tools
