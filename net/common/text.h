// Text from a peer is untrusted, and ends up in logs and terminals. These make it safe to print.
#pragma once

#include <string>
#include <string_view>

#include "tickmarch/net/result.h"

namespace tickmarch::net {

// Valid UTF-8 of at most `max_bytes`, with '?' for control characters and broken bytes.
std::string clean_text(std::string_view text, std::size_t max_bytes);

// Turns line breaks and tabs into spaces, so that JSON survives clean_text().
std::string on_one_line(std::string json);

// Fails if clean_text() would change a player's name or a match's.
Result<void> check_names(std::string_view player, std::string_view match);

}  // namespace tickmarch::net
