#include "tickmarch/maps/formats/json_size.h"

#include <algorithm>

namespace tickmarch::maps {

std::optional<JsonExcess> json_excess(std::string_view json, std::size_t max_values,
                                      std::size_t max_text_bytes) {
  if (json.size() <= std::min({max_values, max_text_bytes, kMaxJsonGapBytes})) return std::nullopt;
  const auto excess = [&](std::size_t at, std::size_t limit, const char* what) {
    return JsonExcess{1 + static_cast<int>(std::ranges::count(json.substr(0, at), '\n')),
                      "more than " + std::to_string(limit) + what};
  };
  std::size_t values = 1, gap_start = 0;
  char last = ':';  // the previous character that was not a space
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (i - gap_start >= kMaxJsonGapBytes && c != '"') {
      return excess(i, kMaxJsonGapBytes, " bytes in which no number or text begins");
    }
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') continue;
    const bool begins_entry = (last == ',' || last == '[' || last == '{') && c != ']' && c != '}';
    if (begins_entry && ++values > max_values) return excess(i, max_values, " values");
    if (c == '"') {
      const std::size_t start = ++i;
      while (i < json.size() && json[i] != '"') i += json[i] == '\\' ? 2 : 1;
      if (i - start > max_text_bytes) return excess(start, max_text_bytes, " bytes in one text");
      gap_start = i + 1;
    } else if ((begins_entry || last == ':') && (c == '-' || (c >= '0' && c <= '9'))) {
      gap_start = i + 1;
    }
    last = c;
  }
  return std::nullopt;
}

}  // namespace tickmarch::maps
