#include "tickmarch/tools/cli/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/cli/settings.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

using server::escaped;

// A command, with the words that lead to it.
struct CommandPath {
  std::string words;  // after the program's name, each with a space before it: " replay info"
  const Command* command;
};

// Lists the command first, and each command before its subcommands.
std::vector<CommandPath> all_command_paths(const Command& command, const std::string& words = "") {
  std::vector<CommandPath> paths = {{words, &command}};
  for (const Command& child : command.subcommands) {
    std::ranges::move(all_command_paths(child, fmt::format("{} {}", words, child.name)),
                      std::back_inserter(paths));
  }
  return paths;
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

std::string shell_function(const Command& root, const std::string& words = "") {
  std::string name = fmt::format("_{}{}", root.name, words);
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::string choices_of(const Setting& setting) { return joined(setting.choices, " "); }

bool takes_value(const Setting& setting) {
  return !setting.positional && setting.kind != Kind::Switch;
}

// The subcommands and positional choices that can follow the command.
std::string words_after(const Command& command) {
  std::vector<std::string_view> words;
  words.reserve(command.subcommands.size());
  for (const Command& child : command.subcommands) words.push_back(child.name);
  for (const Setting& setting : command.settings) {
    if (setting.positional)
      words.insert(words.end(), setting.choices.begin(), setting.choices.end());
  }
  return joined(words, " ");
}

bool takes_file(const Command& command) {
  return std::ranges::any_of(command.settings, [](const Setting& setting) {
    return setting.positional && setting.kind == Kind::Path;
  });
}

std::string zsh_quoted(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string{c};
  return word + "'";
}

std::string zsh_argument(const Setting& setting) {
  const std::string action = setting.kind == Kind::Path ? "_files"
                             : setting.choices.empty()  ? " "
                                                        : "(" + choices_of(setting) + ")";
  std::string spec = setting.repeats ? "*" : "";
  if (setting.positional) return zsh_quoted(spec + ":" + flag_of(setting) + ":" + action);
  spec += fmt::format("{}{}[{}]", flag_of(setting), takes_value(setting) ? "=" : "",
                      escaped(setting.help, "[]:\\"));
  if (takes_value(setting)) spec += ":" + escaped(value_name_of(setting), ":") + ":" + action;
  return zsh_quoted(spec);
}

}  // namespace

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

std::string bash_completions(const Command& root) {
  std::string calls = "''", values, flags;
  for (const auto& [words, command] : all_command_paths(root)) {
    if (!words.empty()) calls += " | '" + words + "'";
    std::string names = "--help";
    for (const Setting& setting : command->settings) {
      if (!setting.positional) names += " " + flag_of(setting);
      if (!takes_value(setting)) continue;
      values += fmt::format("    '{} {}') {} ;;\n", words, flag_of(setting),
                            setting.kind == Kind::Path ? "compopt -o default"
                                                       : "words='" + choices_of(setting) + "'");
    }
    flags += fmt::format("      '{}') flags='{}' words='{}' files={} ;;\n", words, names,
                         words_after(*command), takes_file(*command));
  }
  return fmt::format(R"({0}() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} call='' word words='' flags='' files=false
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$call $word" in {1}) call+=" $word" ;; esac
  done
  case "$call ${{COMP_WORDS[COMP_CWORD-1]}}" in
{2}    *) case $call in
{3}      esac
      if [[ $typed == -* ]] || {{ [[ -z $words ]] && ! $files; }}; then
        words=$flags
      elif $files; then
        compopt -o default
      fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -F {0} {4}
)",
                     shell_function(root), calls, values, flags, root.name);
}

std::string zsh_completions(const Command& root) {
  std::string script = fmt::format("#compdef {}\n", root.name);
  for (const auto& [words, command] : all_command_paths(root)) {
    std::string arguments = "'--help[Print the help]'", children;
    for (const Setting& setting : command->settings)
      arguments += " \\\n    " + zsh_argument(setting);
    for (const Command& child : command->subcommands) {
      children += "\n    " + zsh_quoted(fmt::format("{}:{}", child.name, child.summary));
    }
    const char* const leaf = "\n{0}() {{\n  _arguments -S {1}\n}}\n";
    const char* const branch = R"(
{0}() {{
  local curcontext=$curcontext state line children=({2})
  _arguments -C {1} '1: :->command' '*:: :->rest' && return
  case $state in
    command) _describe command children ;;
    rest) (($+functions[{0}_$line[1]])) && {0}_$line[1] ;;
  esac
}}
)";
    script += fmt::format(fmt::runtime(children.empty() ? leaf : branch),
                          shell_function(root, words), arguments, children);
  }
  return script + fmt::format("\n{} \"$@\"\n", shell_function(root));
}

std::string fish_completions(const Command& root) {
  std::string calls, rules;
  for (const auto& [words, command] : all_command_paths(root)) {
    calls += " '" + words + "'";
    const std::string rule =
        fmt::format("complete -c {} -n '{} \"{}\"'", root.name, shell_function(root), words);
    rules += rule + (takes_file(*command) ? " -F\n" : "\n");
    for (const Command& child : command->subcommands) {
      rules += fmt::format("{} -a {} -d '{}'\n", rule, child.name, escaped(child.summary, "'\\"));
    }
    for (const Setting& setting : command->settings) {
      std::string options = setting.positional ? "" : fmt::format(" -l {}", setting.name);
      if (takes_value(setting)) options += setting.kind == Kind::Path ? " -r -F" : " -x";
      if (!setting.choices.empty()) options += " -a '" + choices_of(setting) + "'";
      if (options.empty()) continue;
      rules += fmt::format("{}{} -d '{}'\n", rule, options, escaped(setting.help, "'\\"));
    }
  }
  return fmt::format(R"(function {0}
    set -l call ''
    for word in (commandline -opc)[2..-1]
        contains -- "$call $word"{1}; and set call "$call $word"
    end
    test "$call" = "$argv[1]"
end
complete -c {2} -f -l help -d 'Print the help'
complete -c {2} -f
{3})",
                     shell_function(root), calls, root.name, rules);
}

}  // namespace tickmarch::tools
