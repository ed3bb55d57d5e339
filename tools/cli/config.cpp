#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/log/escape.h"
#include "tickmarch/tools/cli/settings.h"

namespace tickmarch::tools {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;
// toml++ bounds the nesting of values, but recurses once for each part of a dotted key.
constexpr std::ptrdiff_t kMaxDotsInLine = 256;

Result<std::string> text_of(const Setting& setting, const toml::node& node,
                            const std::filesystem::path& folder) {
  switch (setting.kind) {
    case Kind::Switch:
      if (!node.is_boolean()) return fail("must be true or false, without quotes");
      return std::string(node.value_or(false) ? "true" : "false");
    case Kind::Integer:
    case Kind::Number:
      if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
      if (node.is_floating_point()) return fmt::format("{}", node.value_or(0.0));
      return fail("must be a number, without quotes");
    default:
      if (!node.is_string()) return fail("must be text in quotes");
      const std::string text = node.value_or(std::string());
      return setting.kind == Kind::Path && !text.empty() ? (folder / text).string() : text;
  }
}

Result<toml::table> parse_file(const std::filesystem::path& file) {
  const Result<std::string> text = maps::read_text_file(file, kMaxConfigBytes);
  if (!text) return fail(text.error());
  for (maps::LineReader lines(*text); const auto line = lines.next();) {
    if (std::ranges::count(*line, '.') > kMaxDotsInLine) {
      return fail(fmt::format("{}:{}: more than {} dots in one line", file.string(), lines.number(),
                              kMaxDotsInLine));
    }
  }
  try {
    return toml::parse(*text);
  } catch (const toml::parse_error& error) {
    return fail(
        fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
}

std::string toml_value(const Setting& setting, const std::string& text) {
  if (setting.kind == Kind::Switch) return text;
  if (setting.kind == Kind::Integer) return std::to_string(std::stoll(text));
  if (setting.kind == Kind::Number) return fmt::format("{}", std::stod(text));
  // The file that is printed may be saved in any folder.
  const toml::value<std::string> value(
      setting.kind == Kind::Path ? std::filesystem::absolute(text).string() : text);
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_line(const Setting& setting, const std::vector<std::string>& texts) {
  std::string values;
  for (const std::string& text : texts) {
    values += (values.empty() ? "" : ", ") + toml_value(setting, text);
  }
  return key_of(setting) + " = " + (setting.repeats ? "[" + values + "]" : values);
}

}  // namespace

std::string config_text(const Command& command, const GivenSettings& chosen) {
  std::string text;
  for (const Setting& setting : command.settings) {
    if (!is_in_config(setting)) continue;
    text += fmt::format("{}# {}\n", text.empty() ? "" : "\n", help_of(setting));
    if (const auto given = chosen.find(setting.name); given != chosen.end()) {
      text += fmt::format("{}  # from {}\n", toml_line(setting, given->second.texts),
                          server::printable(given->second.origin));
      continue;
    }
    // A default stays a comment, since a value that is given may exclude another setting.
    std::vector<std::string> fallback;
    if (!default_of(setting).empty()) fallback.emplace_back(default_of(setting));
    if (fallback.empty() && setting.kind == Kind::Switch) fallback.emplace_back("false");
    text += "# " + toml_line(setting, fallback) + "\n";
  }
  return text;
}

Result<GivenSettings> read_config(const Command& command, const std::filesystem::path& file) {
  const Result<toml::table> table = parse_file(file);
  if (!table) return fail(table.error());
  std::map<std::string, const Setting*, std::less<>> by_key;
  for (const Setting& setting : command.settings) {
    if (is_in_config(setting)) by_key[key_of(setting)] = &setting;
  }

  GivenSettings settings;
  for (const auto& [key, node] : *table) {
    const std::string place = fmt::format("{}:{}: ", file.string(), key.source().begin.line);
    const auto found = by_key.find(key.str());
    if (found == by_key.end()) {
      std::vector<std::string_view> keys;
      keys.reserve(by_key.size());
      for (const auto& entry : by_key) keys.emplace_back(entry.first);
      return fail(place + "unknown key " + maps::quote(key.str()) +
                  maps::suggestion(key.str(), keys));
    }
    const Setting& setting = *found->second;
    Given& given = settings[setting.name];
    given.origin = place + found->first;
    const toml::array* list = setting.repeats ? node.as_array() : nullptr;
    for (std::size_t i = 0; i < (list != nullptr ? list->size() : 1); ++i) {
      auto text = text_of(setting, list != nullptr ? (*list)[i] : node, file.parent_path());
      if (!text) return fail(given.origin + " " + text.error());
      given.texts.push_back(std::move(*text));
    }
  }
  return settings;
}

}  // namespace tickmarch::tools
