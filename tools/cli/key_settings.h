// What the commands that deal in keys and tokens share.
#pragma once

#include <charconv>
#include <optional>

#include "tickmarch/net/keys.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {

inline Result<net::Key> read_key(const std::string& file) {
  const Result<std::string> text = read_secret(file);
  if (!text) return fail(text.error());
  return net::parse_key(*text).map_error([&](const auto& why) { return file + ": " + why; });
}

// A 64-bit number, in decimal or after 0x.
inline std::optional<std::uint64_t> parse_id(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(is_hex ? 2 : 0);
  std::uint64_t id = 0;
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), id, is_hex ? 16 : 10);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(id)
                                                                   : std::nullopt;
}

}  // namespace tickmarch::tools
