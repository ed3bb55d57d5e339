#include "tickmarch/tools/operate/console.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/tools/client/line_input.h"

namespace tickmarch::tools {
namespace {

constexpr int kBackgroundPollMs = 500;

bool in_background() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

AdminConsole::AdminConsole(std::string greeting, server::Admin* admin) {
  // By default, touching the terminal from the background stops the whole process.
  std::signal(SIGTTIN, SIG_IGN);
  std::signal(SIGTTOU, SIG_IGN);
  if (pipe2(closing_.data(), O_CLOEXEC) != 0) return;
  thread_ = std::thread([this, admin, greeting = std::move(greeting)] {
    print(greeting);
    if (admin != nullptr) serve(*admin);
  });
}

AdminConsole::~AdminConsole() {
  if (!thread_.joinable()) return;
  close(closing_[1]);
  thread_.join();
  close(closing_[0]);
}

bool AdminConsole::wait_for(int descriptor, short event) const {
  std::array<pollfd, 2> awaited{{{closing_[0], POLLIN, 0}, {descriptor, event, 0}}};
  while (poll(awaited.data(), awaited.size(), descriptor < 0 ? kBackgroundPollMs : -1) < 0) {
    if (errno != EINTR) return false;
  }
  // The answer to the command that stops the server is still written.
  return event == POLLOUT ? awaited[1].revents != 0 : awaited[0].revents == 0;
}

// A writable pipe takes PIPE_BUF bytes without blocking, so a stuck reader cannot hold up exit.
void AdminConsole::print(std::string_view text) const {
  while (!text.empty() && wait_for(STDOUT_FILENO, POLLOUT)) {
    const auto written =
        write(STDOUT_FILENO, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

void AdminConsole::serve(server::Admin& admin) const {
  for (LineInput input(STDIN_FILENO); !input.ended() && wait_for(STDIN_FILENO, POLLIN);) {
    if (in_background() && !wait_for(-1, 0)) return;
    while (!in_background()) {
      const std::optional<Result<std::string>> line = input.next();
      if (!line) break;
      if (*line && (*line)->find_first_not_of(" \t") == std::string::npos) continue;
      const Result<std::string> answer = line->and_then(
          [&](const std::string& text) { return admin.run(text, {"the console", true}); });
      print(answer ? *answer : "error: " + server::printable(answer.error()) + "\n");
      if (pollfd closed{closing_[0], POLLIN, 0}; poll(&closed, 1, 0) > 0) return;
    }
  }
}

}  // namespace tickmarch::tools
