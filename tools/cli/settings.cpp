#include "tickmarch/tools/cli/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"

namespace tickmarch::tools {
namespace {

std::string upper_case(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

template <class Number>
Result<void> check_range(const Setting& setting, const std::string& text, const char* what) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const auto real = static_cast<double>(value);
  const bool whole_text = error == std::errc{} && end == text.data() + text.size();
  if (whole_text && real >= setting.low && real <= setting.high) return {};
  return fail(fmt::format("must be {} from {} to {}, not {}", what, setting.low, setting.high,
                          maps::quote(text)));
}

// Also brings a switch to "true" or "false".
Result<void> check_value(const Setting& setting, std::string& text) {
  switch (setting.kind) {
    case Kind::Integer:
      return check_range<std::int64_t>(setting, text, "a whole number");
    case Kind::Number:
      return check_range<double>(setting, text, "a number");
    case Kind::Choice:
      if (std::ranges::count(setting.choices, text) > 0) return {};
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

// Moves into `chosen` what it does not yet settle.
Result<void> add_weaker(const Command& command, GivenSettings weaker, GivenSettings& chosen) {
  for (const Setting& setting : command.settings) {
    if (chosen.contains(setting.name)) weaker.erase(setting.name);
    for (const std::string_view other : setting.excludes) {
      if (chosen.contains(setting.name)) weaker.erase(other);
      if (chosen.contains(other)) weaker.erase(setting.name);
    }
  }
  for (const Setting& setting : command.settings) {
    const auto found = weaker.find(setting.name);
    if (found == weaker.end()) continue;
    Given& given = found->second;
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
  const bool first_choice = setting.fallback.empty() && !setting.choices.empty();
  return first_choice ? setting.choices.front() : setting.fallback;
}

Outcome run_with(const Command& command, GivenSettings flags) {
  GivenSettings chosen;
  if (auto added = add_weaker(command, std::move(flags), chosen); !added) {
    return wrong_call(added.error());
  }
  if (auto added = add_weaker(command, read_environment(command), chosen); !added) {
    return wrong_call(added.error());
  }
  if (const auto config = chosen.find("config"); config != chosen.end()) {
    Result<GivenSettings> file = read_config(command, config->second.texts.back());
    if (!file) return fail(file.error());
    if (auto added = add_weaker(command, std::move(*file), chosen); !added) return added;
  }

  Arguments::Values values;
  for (const Setting& setting : command.settings) {
    Arguments::Value& value = values[std::string(setting.name)];
    if (const auto found = chosen.find(setting.name); found != chosen.end()) {
      value = {std::move(found->second.texts), true};
    } else if (setting.required) {
      return wrong_call(flag_of(setting) + " is required");
    } else if (!default_of(setting).empty()) {
      value.texts.emplace_back(default_of(setting));
    }
  }
  return command.run(Arguments(std::move(values)));
}

}  // namespace tickmarch::tools
