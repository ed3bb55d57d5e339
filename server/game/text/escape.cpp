#include "tickmarch/server/game/text/escape.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace tickmarch::server {
namespace {

// How many bytes the printable character at the front has; 0 if there is none.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeast = {0, 0, 0xA0, 0x800, 0x10000};
  const bool valid = code >= kLeast[length] && code <= 0x10FFFF && (code & 0x1FF800) != 0xD800;
  const bool breaks_or_reorders =
      (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return valid && !breaks_or_reorders ? length : 0;
}

}  // namespace

std::string escaped(std::string_view text, std::string_view special, char escape) {
  std::string safe;
  for (const char c : text) {
    if (special.find(c) != special.npos) safe += escape;
    safe += c;
  }
  return safe;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      constexpr std::string_view kHex = "0123456789abcdef";
      shown += {'\\', 'x', kHex[(text[0] >> 4) & 15], kHex[text[0] & 15]};
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string csv_text(std::string_view text) {
  std::string value = printable(text);
  const std::size_t first = value.find_first_not_of(' ');
  if (first != value.npos && std::strchr("=+-@", value[first]) != nullptr) value.insert(0, "'");
  return value.find_first_of("\",;") == value.npos ? value : '"' + escaped(value, "\"", '"') + '"';
}

std::string json_text(std::string_view text) {
  return '"' + escaped(printable(text), "\"\\") + '"';
}

}  // namespace tickmarch::server
