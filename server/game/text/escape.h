// Escapes untrusted text, such as names and chat, for a terminal, a log, CSV or JSON.
#pragma once

#include <string>
#include <string_view>

namespace tickmarch::server {

// Puts `escape` before each character of `text` that is in `special`.
std::string escaped(std::string_view text, std::string_view special, char escape = '\\');

// Writes control characters, line separators and broken UTF-8 as \xNN.
std::string printable(std::string_view text);

// Each returns one printable value, quoted as needed. csv_text() also defuses spreadsheet formulas.
std::string csv_text(std::string_view text);
std::string json_text(std::string_view text);

}  // namespace tickmarch::server
