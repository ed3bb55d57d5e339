// Parses the command line, for run_command_line() in program.h.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/tools/cli/program.h"
#include "tickmarch/tools/cli/settings.h"

namespace tickmarch::tools {
namespace {

void declare(CLI::App& app, const Command& command) {
  app.allow_extras();  // unknown_word_error() reports them, with a suggestion
  app.require_subcommand(0, 1);
  app.footer(std::string(command.details));
  for (const Setting& setting : command.settings) {
    if (setting.kind == Kind::Switch) {
      app.add_flag(flag_of(setting))->description(help_of(setting));
      continue;
    }
    CLI::Option* option = app.add_option(flag_of(setting))->description(help_of(setting));
    option->type_name(setting.positional ? "" : value_name_of(setting));
    if (setting.repeats) option->take_all();
    if (setting.repeats && setting.positional) option->expected(1, -1)->allow_extra_args();
    if (setting.positional && setting.required) option->required();
  }
  for (const Command& child : command.subcommands) {
    declare(*app.add_subcommand(std::string(child.name), std::string(child.summary)), child);
  }
}

// Returns an empty string if every word was understood.
std::string unknown_word_error(const CLI::App& app, const Command& command) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return "";
  std::vector<std::string> names;
  std::string word = extras.front();
  const bool is_flag = word.starts_with('-');
  if (is_flag) {
    word = word.substr(0, word.find('='));
    for (const CLI::Option* option : app.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
  } else if (command.subcommands.empty()) {
    return "unexpected argument " + maps::quote(word);
  } else {
    for (const Command& child : command.subcommands) names.emplace_back(child.name);
  }
  return (is_flag ? "unknown flag " : "unknown command ") + maps::quote(word) +
         maps::suggestion(word, std::vector<std::string_view>(names.begin(), names.end()));
}

// Descends to the subcommand that was named, and collects flags on the way. An unknown word is
// reported before `parse_error`, since a misspelt flag is often that error's cause.
ExitStatus dispatch(const CLI::App& app, const Command& command, const std::string& call,
                    const std::string& parse_error, GivenSettings flags) {
  const auto with_hint = [&](ExitStatus status) {
    if (status.exit_code == 2) status.message += "\nTry '" + call + " --help'.";
    return status;
  };
  if (std::string error = unknown_word_error(app, command); !error.empty()) {
    return with_hint(usage_error(std::move(error)));
  }
  for (const Setting& setting : command.settings) {
    const CLI::Option* option = app.get_option(flag_of(setting));
    if (option->count() > 0) flags[setting.name] = {option->results(), flag_of(setting)};
  }
  for (const Command& child : command.subcommands) {
    const std::string name(child.name);
    if (const CLI::App* chosen = app.get_subcommand(name); chosen->parsed()) {
      return dispatch(*chosen, child, fmt::format("{} {}", call, name), parse_error, flags);
    }
  }
  if (!parse_error.empty()) return with_hint(usage_error(parse_error));
  for (const Setting& setting : command.settings) {
    const auto given = flags.find(setting.name);
    if (given != flags.end() && given->second.texts.size() > 1 && !setting.repeats) {
      return with_hint(usage_error(flag_of(setting) + " is given more than once"));
    }
  }
  if (command.run == nullptr) return usage_error("a command is required\n\n" + app.help());
  return with_hint(resolve_and_run(command, std::move(flags)));
}

}  // namespace

ExitStatus run_command_line(const Command& root, std::string_view version, int argc,
                            const char* const* argv) {
  CLI::App app(std::string(root.summary), std::string(root.name));
  app.set_version_flag("--version", std::string(version));
  app.get_formatter()->column_width(32);
  declare(app, root);
  std::string parse_error;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    parse_error = error.what();
  }
  return dispatch(app, root, std::string(root.name), parse_error, {});
}

}  // namespace tickmarch::tools
