// The names that a mode and its rules define, which become flags' values, JSON keys and CSV
// headers.
#pragma once

#include <string_view>

namespace tickmarch::server {

inline constexpr std::size_t kMaxNameBytes = 64;
inline constexpr std::string_view kPlainNameRule =
    "a small letter and then up to 63 of a-z, 0-9, _ and -";

constexpr bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes && name[0] >= 'a' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

}  // namespace tickmarch::server
