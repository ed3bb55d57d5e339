#include "tickmarch/tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace tickmarch::testing {
namespace {

using namespace std::chrono_literals;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

std::vector<std::string> serve_words(std::vector<std::string> flags, const ScratchFolder& replays) {
  flags.insert(flags.begin(), {"serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0",
                               "--replay-dir", replays.path().string()});
  return flags;
}

}  // namespace

Process::Process(std::vector<std::string> words, std::vector<std::string> environment) {
  words.insert(words.begin(), TICKMARCH_BINARY);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("TICKMARCH_")) environment.emplace_back(*entry);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> pipe_ends{};
  if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  input_ = pipe_ends[1];

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe_ends[0], STDIN_FILENO);
  const std::string out_file = folder_.write("out", ""), err_file = folder_.write("err", "");
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_file.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_file.c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&id_, TICKMARCH_BINARY, &actions, nullptr,
                                pointers_to(words).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(pipe_ends[0]);
  if (error != 0) throw std::runtime_error("cannot start " TICKMARCH_BINARY);
}

Process::~Process() {
  close_input();
  if (ended()) return;
  send_signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view input) const {
  while (!input.empty()) {
    const auto written = ::write(input_, input.data(), input.size());
    if (written <= 0) throw std::runtime_error("the process takes no more input: " + err());
    input.remove_prefix(written);
  }
}

void Process::close_input() {
  if (input_ >= 0) close(input_);
  input_ = -1;
}

void Process::send_signal(int number) const {
  if (exit_code_ < 0) kill(id_, number);
}

std::string Process::out() const { return read_bytes(folder_.path() / "out"); }
std::string Process::err() const { return read_bytes(folder_.path() / "err"); }

std::string Process::line_with(std::string_view text) {
  std::string line;
  const auto found = [&] {
    const bool last_look = ended();
    const std::string printed = out();
    for (std::size_t end = 0; (end = printed.find('\n', lines_end_)) != printed.npos;) {
      line = printed.substr(lines_end_, end - lines_end_);
      lines_end_ = end + 1;
      if (line.find(text) != line.npos) return true;
    }
    if (!last_look) return false;
    throw std::runtime_error("ended without printing " + std::string(text) + ": " + line + err());
  };
  wait_until(found, text);
  return line;
}

Finished Process::finish() {
  close_input();
  wait_until([&] { return ended(); }, "the end of the process");
  return {exit_code_, out(), err()};
}

bool Process::ended() {
  if (int status = 0; exit_code_ < 0 && waitpid(id_, &status, WNOHANG) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_code_ >= 0;
}

void Process::wait_until(const std::function<bool()>& done, std::string_view what) const {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("waited in vain for " + std::string(what) + ": " + err());
    }
    std::this_thread::sleep_for(5ms);
  }
}

Finished run_tickmarch(std::vector<std::string> words, std::vector<std::string> environment) {
  return Process(std::move(words), std::move(environment)).finish();
}

ServerProcess::ServerProcess(std::vector<std::string> flags)
    : process(serve_words(std::move(flags), replays)) {
  std::istringstream line(process.line_with("ready udp="));
  std::string ready;
  line >> ready >> udp >> http;
  udp.erase(0, udp.find('=') + 1);
  http.erase(0, http.find('=') + 1);
}

}  // namespace tickmarch::testing
