// Refuses JSON that is too large, before a parser spends time and memory on it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tickmarch::maps {

// nlohmann's parser keeps all since the last number or text, and spells it out in an error.
inline constexpr std::size_t kMaxJsonGapBytes = 1 << 20;

struct JsonExcess {
  int line = 1;
  std::string why;
};

// The first limit that it passes. Whether it is valid is left to the parser.
std::optional<JsonExcess> json_excess(std::string_view json, std::size_t max_values,
                                      std::size_t max_text_bytes);

}  // namespace tickmarch::maps
