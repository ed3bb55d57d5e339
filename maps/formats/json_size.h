// Refuses JSON that is too large, before a parser spends time and memory on it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tickmarch::maps {

// nlohmann's parser buffers everything since the last number or string, and quotes all of it in an
// error message. This bounds that buffer.
inline constexpr std::size_t kMaxJsonGapBytes = 1 << 20;

struct JsonExcess {
  int line = 1;
  std::string why;
};

// The first limit that the text exceeds, if any. It does not check that the text is valid JSON.
std::optional<JsonExcess> json_excess(std::string_view json, std::size_t max_values,
                                      std::size_t max_text_bytes);

}  // namespace tickmarch::maps
