// A command as plain data. tools/commands/NAME_command.cpp defines `Command NAME_command()`, and
// tools/bench/NAME_suite.cpp defines `Command NAME_suite()`; the build finds both by file name.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickmarch/maps/result.h"

namespace tickmarch::tools {

enum class Kind {
  Text,
  Path,  // in a config file, relative to that file
  Integer,
  Number,
  Choice,  // the first is the default
  Switch,
};

// The name "replay-dir" gives --replay-dir, TICKMARCH_REPLAY_DIR and the key replay_dir, which
// win in that order. A command reads a TOML file if it has a setting named "config".
struct Setting {
  std::string_view name;
  std::string_view help;
  Kind kind = Kind::Text;
  std::string_view value_name;  // for --help, such as "HOST:PORT"
  std::string_view fallback;    // the default, as a user would type it
  double low = 0, high = 0;     // of an Integer or a Number, both included
  std::vector<std::string_view> choices;
  bool positional = false;  // has no flag, variable or key
  bool required = false;
  bool repeats = false;
  // If both are given, the one from the stronger source wins; from the same source, it is an error.
  std::vector<std::string_view> excludes;
};

// The checked values of one call. Asking for a name that was not declared throws.
class Arguments {
 public:
  struct Value {
    std::vector<std::string> texts;
    bool given = false;
  };
  using Values = std::map<std::string, Value, std::less<>>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  bool has(std::string_view name) const { return find(name).given; }  // not just a default
  std::string text(std::string_view name) const;  // empty with no value and no default
  std::int64_t integer(std::string_view name) const;
  double number(std::string_view name) const;
  bool on(std::string_view name) const { return text(name) == "true"; }
  const std::vector<std::string>& all(std::string_view name) const { return find(name).texts; }

 private:
  const Value& find(std::string_view name) const;

  Values values_;
};

// How a command ended: `return {}` exits 0, `return fail(why)` 1 and `return wrong_call(why)` 2.
struct ExitStatus {
  ExitStatus() = default;
  ExitStatus(tl::unexpected<std::string> failure)
      : exit_code(1), message(std::move(failure.value())) {}
  ExitStatus(const Result<void>& result)
      : exit_code(result ? 0 : 1), message(result ? "" : result.error()) {}

  int exit_code = 0;
  std::string message;  // for stderr
};

ExitStatus usage_error(std::string why);

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view details;  // ends its --help: notes and examples
  std::vector<Setting> settings;
  ExitStatus (*run)(const Arguments&) = nullptr;  // without it, a subcommand is required
  std::vector<Command> subcommands;
};

std::vector<Command> all_commands();
// Each also gets the switch "quick", for sizes that take a second or two.
std::vector<Command> all_suites();

}  // namespace tickmarch::tools
