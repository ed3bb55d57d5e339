#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::server {
namespace {

using Kind = JsonDocument::Kind;

// toml++ bounds the nesting of values, but recurses once for each part of a dotted key.
constexpr std::ptrdiff_t kMaxDotsInLine = 256;
// It also searches a list of all the tables that such keys made, for each part.
constexpr std::ptrdiff_t kMaxDotsInFile = 16'384;

int line_of(const toml::source_region& source) { return static_cast<int>(source.begin.line); }

void add(JsonDocument& document, const toml::node& value, std::string_view key, int line,
         int depth) {
  if (depth > kMaxJsonDepth) {
    throw JsonError(line, fmt::format("nested more than {} deep", kMaxJsonDepth));
  }
  // A deque keeps this reference valid while the children are added.
  JsonDocument::Node& node = document.nodes.emplace_back();
  node = {.line = line, .key = document.keep(key)};
  if (const toml::table* table = value.as_table()) {
    node.kind = Kind::Object;
    std::vector<const toml::key*> keys;
    for (const auto& entry : *table) keys.push_back(&entry.first);
    std::sort(keys.begin(), keys.end(), [](const toml::key* a, const toml::key* b) {
      return a->source().begin < b->source().begin;
    });
    for (const toml::key* name : keys) {
      add(document, *table->get(name->str()), name->str(), line_of(name->source()), depth + 1);
    }
  } else if (const toml::array* list = value.as_array()) {
    node.kind = Kind::List;
    for (const toml::node& item : *list) add(document, item, {}, line_of(item.source()), depth + 1);
  } else if (const auto* text = value.as_string()) {
    node.kind = Kind::Text;
    node.text = document.keep(text->get());
  } else if (const auto* flag = value.as_boolean()) {
    node.kind = Kind::Boolean;
    node.number = flag->get() ? 1 : 0;
  } else if (const auto* whole = value.as_integer()) {
    node.kind = Kind::Number;
    node.number = static_cast<double>(whole->get());
  } else if (const auto* real = value.as_floating_point(); real && std::isfinite(real->get())) {
    node.kind = Kind::Number;
    node.number = real->get();
  } else {
    throw JsonError(line, maps::quote(key) + " cannot hold a date, a time, inf or nan");
  }
  node.end = static_cast<std::uint32_t>(document.nodes.size());
}

}  // namespace

JsonDocument JsonDocument::from_toml(std::string_view toml) {
  std::ptrdiff_t all_dots = 0;
  for (maps::LineReader lines(toml); const auto line = lines.next();) {
    const std::ptrdiff_t dots = std::ranges::count(*line, '.');
    if (dots > kMaxDotsInLine) {
      throw JsonError(lines.number(), fmt::format("more than {} dots in one line", kMaxDotsInLine));
    }
    if (all_dots += dots; all_dots > kMaxDotsInFile) {
      throw JsonError(lines.number(), fmt::format("more than {} dots in all", kMaxDotsInFile));
    }
  }
  JsonDocument document;
  document.an_object = "a table";
  try {
    add(document, toml::parse(toml), {}, 1, 0);
  } catch (const toml::parse_error& error) {
    throw JsonError(line_of(error.source()), "not valid TOML: " + printable(error.description()));
  }
  return document;
}

}  // namespace tickmarch::server
