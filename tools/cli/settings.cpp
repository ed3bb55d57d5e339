#include "tickmarch/tools/cli/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

std::string upper_case(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

template <class Number>
Result<void> check_range(const Setting& setting, const std::string& text, const char* what) {
  const std::optional<double> value = parse_number<Number>(text);
  if (value && *value >= setting.low && *value <= setting.high) return {};
  return fail(fmt::format("must be {} from {} to {}, not {}", what, setting.low, setting.high,
                          maps::quote(text)));
}

// Also normalises a switch's text to "true" or "false".
Result<void> check_value(const Setting& setting, std::string& text) {
  switch (setting.kind) {
    case Kind::Integer:
      return check_range<std::int64_t>(setting, text, "a whole number");
    case Kind::Number:
      return check_range<double>(setting, text, "a number");
    case Kind::Choice:
      if (std::ranges::count(setting.choices, text) > 0 || names_a_file(setting, text)) return {};
      return fail("cannot be " + maps::quote(text) + maps::suggestion(text, setting.choices));
    case Kind::Switch: {
      const std::string word = upper_case(text);
      const bool yes = word == "1" || word == "TRUE" || word == "YES" || word == "ON";
      if (!yes && word != "0" && word != "FALSE" && word != "NO" && word != "OFF") {
        return fail("must be true or false, not " + maps::quote(text));
      }
      text = yes ? "true" : "false";
      return {};
    }
    case Kind::Path:
      if (text.empty()) return fail("cannot be empty");
      return {};
    case Kind::Text:
      break;
  }
  return {};
}

GivenSettings read_environment(const Command& command) {
  GivenSettings given;
  for (const Setting& setting : command.settings) {
    const std::string variable = variable_of(setting);
    const char* text = setting.positional ? nullptr : std::getenv(variable.c_str());
    if (text != nullptr && *text != '\0') given[setting.name] = {{text}, variable};
  }
  return given;
}

// Checks the values of a weaker source and adds them to `chosen`, except those that `chosen`
// already sets or excludes.
Result<void> merge_weaker(const Command& command, GivenSettings weaker, GivenSettings& chosen) {
  for (const Setting& setting : command.settings) {
    if (chosen.contains(setting.name)) weaker.erase(setting.name);
    for (const auto* others : {&setting.excludes, &setting.joins}) {
      for (const std::string_view other : *others) {
        if (chosen.contains(setting.name)) weaker.erase(other);
        if (chosen.contains(other)) weaker.erase(setting.name);
      }
    }
  }
  for (const Setting& setting : command.settings) {
    const auto found = weaker.find(setting.name);
    if (found == weaker.end()) continue;
    GivenValue& given = found->second;
    for (const std::string_view other : setting.excludes) {
      if (weaker.contains(other)) {
        return fail(given.origin + " cannot be used with " + weaker[other].origin);
      }
    }
    for (std::string& text : given.texts) {
      if (auto checked = check_value(setting, text); !checked) {
        return fail(given.origin + " " + checked.error());
      }
    }
  }
  chosen.merge(weaker);
  return {};
}

Result<Arguments> arguments_from(const Command& command, GivenSettings chosen) {
  Arguments::Values values;
  for (const Setting& setting : command.settings) {
    Arguments::Value& value = values[std::string(setting.name)];
    if (const auto found = chosen.find(setting.name); found != chosen.end()) {
      value = {std::move(found->second.texts), true};
    } else if (setting.required) {
      return fail(flag_of(setting) + " is required");
    } else if (!default_of(setting).empty()) {
      value.texts.emplace_back(default_of(setting));
    }
  }
  return Arguments(std::move(values));
}

}  // namespace

std::string flag_of(const Setting& setting) {
  return setting.positional ? upper_case(key_of(setting)) : "--" + std::string(setting.name);
}

std::string variable_of(const Setting& setting) {
  return "TICKMARCH_" + upper_case(key_of(setting));
}

std::string key_of(const Setting& setting) {
  std::string key(setting.name);
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string_view default_of(const Setting& setting) {
  const bool first_choice =
      setting.fallback.empty() && !setting.choices.empty() && !setting.required;
  return first_choice ? setting.choices.front() : setting.fallback;
}

std::string value_name_of(const Setting& setting) {
  if (setting.kind == Kind::Switch) return "";
  if (!setting.value_name.empty()) return std::string(setting.value_name);
  if (setting.kind == Kind::Choice) {
    return joined(setting.choices, "|") + (setting.file_ending.empty() ? "" : "|FILE");
  }
  if (setting.kind == Kind::Path) return "FILE";
  return setting.kind == Kind::Text ? "TEXT" : "N";
}

std::string range_of(const Setting& setting) {
  const bool is_number = setting.kind == Kind::Integer || setting.kind == Kind::Number;
  return is_number ? fmt::format("{} to {}", setting.low, setting.high) : "";
}

std::string help_of(const Setting& setting) {
  std::vector<std::string> notes;
  if (setting.required && !setting.positional) notes.emplace_back("required");
  if (setting.repeats) notes.emplace_back("may be repeated");
  if (setting.positional && !setting.choices.empty()) notes.push_back(value_name_of(setting));
  if (!range_of(setting).empty()) notes.push_back(range_of(setting));
  if (!default_of(setting).empty()) notes.push_back(fmt::format("default {}", default_of(setting)));
  if (notes.empty()) return std::string(setting.help);
  return fmt::format("{} ({})", setting.help, fmt::join(notes, "; "));
}

bool names_a_file(const Setting& setting, std::string_view text) {
  if (setting.kind == Kind::Path) return !text.empty();
  return !setting.file_ending.empty() && text.ends_with(setting.file_ending);
}

bool is_in_config(const Setting& setting) {
  return !setting.positional && setting.name != "config" && !setting.name.ends_with("-config");
}

Result<Arguments> override_settings(const Command& command, const Arguments& arguments,
                                    GivenSettings stronger) {
  GivenSettings chosen, before;
  for (const Setting& setting : command.settings) {
    if (arguments.has(setting.name)) {
      before[setting.name] = {arguments.all(setting.name), flag_of(setting)};
    }
  }
  return merge_weaker(command, std::move(stronger), chosen)
      .and_then([&] { return merge_weaker(command, std::move(before), chosen); })
      .and_then([&] { return arguments_from(command, std::move(chosen)); });
}

Command serve_declaration() {
  const std::vector<Command> commands = all_commands();
  return *std::ranges::find(commands, "serve", &Command::name);
}

ExitStatus resolve_and_run(const Command& command, GivenSettings flags) {
  GivenSettings chosen;
  if (auto added = merge_weaker(command, std::move(flags), chosen); !added) {
    return usage_error(added.error());
  }
  if (auto added = merge_weaker(command, read_environment(command), chosen); !added) {
    return usage_error(added.error());
  }
  if (const auto config = chosen.find("config"); config != chosen.end()) {
    // `admin` reads the server's own config file, so the keys of `serve` are the valid ones.
    const Command owner = command.name == "admin" ? serve_declaration() : command;
    Result<GivenSettings> file = read_config(owner, config->second.texts.back());
    if (!file) return fail(file.error());
    if (auto added = merge_weaker(command, std::move(*file), chosen); !added) return added;
  }
  if (const auto print = chosen.find("print-config");
      print != chosen.end() && print->second.texts.back() == "true") {
    std::fputs(config_text(command, chosen).c_str(), stdout);
    return {};
  }
  const Result<Arguments> arguments = arguments_from(command, std::move(chosen));
  return arguments ? command.run(*arguments) : usage_error(arguments.error());
}

}  // namespace tickmarch::tools
