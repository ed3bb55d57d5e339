// Small conversions between text and numbers that the commands share.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::tools {

// Converts a fixed-point length for display.
inline double in_cells(std::int64_t length) { return static_cast<double>(length) / kCell; }

std::string joined(const auto& items, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(items, separator));
}

// Joins the texts that `describe` gives for the items, in order.
std::string joined(const auto& items, std::string_view separator, auto describe) {
  std::string text;
  for (bool first = true; const auto& item : items) {
    if (!std::exchange(first, false)) text += separator;
    text += describe(item);
  }
  return text;
}

// Empty unless the whole text is one number that fits the type. An integer may be given a base.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace tickmarch::tools
