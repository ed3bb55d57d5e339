#include "tickmarch/tools/cli/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/tools/cli/settings.h"

namespace tickmarch::tools {
namespace {

void add_command_paths(const Command& command, const std::string& words,
                       std::vector<CommandPath>& paths) {
  paths.push_back({words, &command});
  for (const Command& child : command.subcommands) {
    add_command_paths(child, fmt::format("{} {}", words, child.name), paths);
  }
}

std::string usage_of(const Command& root, const CommandPath& path) {
  std::string usage = fmt::format("{}{}", root.name, path.words);
  for (const Setting& setting : path.command->settings) {
    if (!setting.positional) continue;
    const std::string name = flag_of(setting) + (setting.repeats ? "..." : "");
    usage += setting.required ? " " + name : " [" + name + "]";
  }
  return usage;
}

// Escapes text for roff. The \& stops a line that begins with a dot or a quote from being read as a
// request.
std::string roff(std::string_view text) {
  std::string line_by_line = "\\&";
  for (const char c : escaped(text, "\\-")) line_by_line += c == '\n' ? "\n\\&" : std::string{c};
  return line_by_line;
}

std::string roff_details(const Command& command) {
  return command.details.empty() ? "" : ".PP\n.nf\n" + roff(command.details) + "\n.fi\n";
}

std::string markdown_row(const CommandPath& path, const Setting& setting) {
  const auto code = [](std::string_view text) {
    return text.empty() ? "" : "`" + escaped(text, "|") + "`";
  };
  std::string names = code(flag_of(setting));
  if (!setting.positional) names += "<br>" + code(variable_of(setting));
  if (path.command->name == "serve" && is_in_config(setting))
    names += "<br>" + code(key_of(setting));
  std::string meaning = escaped(setting.help, "|<*");
  if (setting.required) meaning += ". Required";
  if (setting.repeats) meaning += ". May be repeated";
  const std::string range = range_of(setting);
  return fmt::format("| {} | {} | {} | {} |\n", names,
                     range.empty() ? code(value_name_of(setting)) : range,
                     code(default_of(setting)), meaning);
}

}  // namespace

std::vector<CommandPath> all_command_paths(const Command& root) {
  std::vector<CommandPath> paths;
  add_command_paths(root, "", paths);
  return paths;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char c : text) {
    if (special.find(c) != special.npos) safe += '\\';
    safe += c;
  }
  return safe;
}

std::string man_page(const Command& root, std::string_view version) {
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"Tickmarch {2}\"\n.SH NAME\n{0} \\- {1}\n"
      ".SH SYNOPSIS\n.B {0}\n.I COMMAND\n.RI [ FLAG ]...\n.SH DESCRIPTION\n"
      "Results go to standard output, and logs to standard error.\n"
      "A flag beats the environment, which beats the TOML file.\n{3}.SH COMMANDS\n",
      escaped(root.name, "-"), escaped(root.summary, "-"), version, roff_details(root));
  for (const CommandPath& path : all_command_paths(root)) {
    if (path.words.empty()) continue;
    page += fmt::format(".SS {}\n{}.\n", roff(usage_of(root, path)), roff(path.command->summary));
    for (const Setting& setting : path.command->settings) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flag_of(setting)),
                          roff(setting.positional ? "" : value_name_of(setting)),
                          roff(help_of(setting)));
    }
    page += roff_details(*path.command);
  }
  return page + ".SH SEE ALSO\nThe manual, in\n.I share/doc/tickmarch\nunder the same prefix.\n";
}

std::string markdown_reference(const Command& root) {
  std::string page =
      "# Settings\n\n"
      "<!-- Written by `tools/dev docs` from the declarations of the commands. -->\n\n"
      "Each row has a setting's flag and its environment variable, and for `serve` its key in the\n"
      "config file. [Commands](commands.md#conventions) says which of them wins. A setting with\n"
      "no value is a switch.\n";
  for (const CommandPath& path : all_command_paths(root)) {
    if (path.command->settings.empty()) continue;
    page += fmt::format(
        "\n## {}\n\n`{}`: {}.\n\n| Setting | Value | Default | Meaning |\n|---|---|---|---|\n",
        path.words.substr(1), usage_of(root, path), path.command->summary);
    for (const Setting& setting : path.command->settings) page += markdown_row(path, setting);
  }
  return page;
}

}  // namespace tickmarch::tools
