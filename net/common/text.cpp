#include "tickmarch/net/common/text.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tickmarch/net/lobby.h"

namespace tickmarch::net {
namespace {

// The bytes of the first character, or 0 if it is broken or a control character.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  // By length: a smaller code point is an overlong encoding or, for two bytes, a C1 control.
  constexpr std::array<std::uint32_t, 5> kLeast = {0, 0, 0xA0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < kLeast[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

template <std::size_t N, class Enum>
std::string_view name_in(const std::array<std::string_view, N>& names, Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < N ? names[index] : "unknown";
}

}  // namespace

std::string clean_text(std::string_view text, std::size_t max_bytes) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    const std::string_view character = length == 0 ? "?" : text.substr(0, length);
    if (clean.size() + character.size() > max_bytes) break;
    clean += character;
    text.remove_prefix(character.size());
  }
  return clean;
}

std::string on_one_line(std::string json) {
  std::ranges::replace_if(json, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return json;
}

Result<void> check_names(std::string_view player, std::string_view match) {
  const auto is_clean = [](std::string_view name) {
    return clean_text(name, kMaxNameBytes) == name;
  };
  if (is_clean(player) && is_clean(match)) return {};
  return failure(std::string(is_clean(player) ? "the match's name" : "the name") +
                 " must be at most " + std::to_string(kMaxNameBytes) +
                 " bytes of UTF-8, without control characters");
}

std::string_view name_of(Phase phase) {
  return name_in<6>({"lobby", "countdown", "starting", "playing", "paused", "over"}, phase);
}

std::string_view name_of(Channel channel) {
  return name_in<4>({"all", "team", "spectators", "server"}, channel);
}

std::string_view describe(Cause cause) {
  constexpr std::array<std::string_view, 18> kWords = {
      "disconnected",
      "quit",
      "timed out",
      "match ended",
      "server closed",
      "kicked",
      "server full",
      "wrong password",
      "banned",
      "wrong version",
      "expired token",
      "the token was used before, or is for another address",
      "this server needs a connect token",
      "too many wrong passwords; try again later",
      "the server's key is not the pinned one",
      "the seat is no longer held",
      "another client took over the seat",
      "protocol error",
  };
  static_assert(kWords.size() == static_cast<std::size_t>(Cause::ProtocolError) + 1);
  const auto index = static_cast<std::size_t>(cause);
  return kWords[index < kWords.size() ? index : 0];
}

}  // namespace tickmarch::net
