// Reads and writes the TOML config file. The functions are declared in settings.h.
#include <fmt/core.h>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/game/text/json.h"
#include "tickmarch/tools/cli/settings.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;
constexpr std::size_t kMaxConfigEntries = 1024;  // limits the keys, and the values of one key

using server::Json;
using ValueKind = server::JsonDocument::Kind;

std::string text_of(const Setting& setting, const Json& value,
                    const std::filesystem::path& folder) {
  if (setting.kind == Kind::Switch) {
    if (value.kind() != ValueKind::Boolean) value.refuse(" must be true or false, without quotes");
    return value.boolean() ? "true" : "false";
  }
  if (setting.kind == Kind::Integer || setting.kind == Kind::Number) {
    if (value.kind() != ValueKind::Number) value.refuse(" must be a number, without quotes");
    return value.dump();
  }
  const std::string text(value.text());
  return names_a_file(setting, text) ? (folder / text).string() : text;
}

GivenSettings settings_in(const Json& root, const Command& command,
                          const std::filesystem::path& file) {
  std::map<std::string, const Setting*, std::less<>> by_key;
  for (const Setting& setting : command.settings) {
    if (is_in_config(setting)) by_key[key_of(setting)] = &setting;
  }
  GivenSettings settings;
  for (const Json& entry : root.members(kMaxConfigEntries)) {
    const auto found = by_key.find(entry.key());
    if (found == by_key.end()) {
      std::vector<std::string_view> keys;
      keys.reserve(by_key.size());
      for (const auto& known : by_key) keys.emplace_back(known.first);
      throw server::JsonError(entry.line(), "unknown key " + maps::quote(entry.key()) +
                                                maps::suggestion(entry.key(), keys));
    }
    const Setting& setting = *found->second;
    GivenValue& given = settings[setting.name];
    given.origin = fmt::format("{}:{}: {}", file.string(), entry.line(), found->first);
    const bool is_list = setting.repeats && entry.kind() == ValueKind::List;
    for (const Json& value : is_list ? entry.items(kMaxConfigEntries) : std::vector{entry}) {
      given.texts.push_back(text_of(setting, value, file.parent_path()));
    }
  }
  return settings;
}

std::string toml_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7F';
    quoted += is_control ? fmt::format("\\u{:04X}", int{c}) : std::string(1, c);
  }
  return quoted + '"';
}

std::string toml_value(const Setting& setting, const std::string& text) {
  if (setting.kind == Kind::Switch) return text;
  if (setting.kind == Kind::Integer) return std::to_string(std::stoll(text));
  if (setting.kind == Kind::Number) return fmt::format("{}", std::stod(text));
  // Paths are made absolute, because the printed file may be saved in any folder.
  return toml_text(names_a_file(setting, text) ? std::filesystem::absolute(text).string() : text);
}

std::string toml_line(const Setting& setting, const std::vector<std::string>& texts) {
  const std::string values =
      joined(texts, ", ", [&](const std::string& text) { return toml_value(setting, text); });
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
    // A default is written as a comment, because an explicit value could exclude another setting.
    std::vector<std::string> fallback;
    if (!default_of(setting).empty()) fallback.emplace_back(default_of(setting));
    if (fallback.empty() && setting.kind == Kind::Switch) fallback.emplace_back("false");
    text += "# " + toml_line(setting, fallback) + "\n";
  }
  return text;
}

Result<GivenSettings> read_config(const Command& command, const std::filesystem::path& file) {
  const Result<std::string> text = maps::read_text_file(file, kMaxConfigBytes);
  if (!text) return fail(text.error());
  try {
    const auto document = server::JsonDocument::from_toml(*text);
    return settings_in(Json(document), command, file);
  } catch (const server::JsonError& error) {
    return fail(fmt::format("{}:{}: {}", file.string(), error.line, error.what()));
  }
}

}  // namespace tickmarch::tools
