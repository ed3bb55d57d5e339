// Keeps users' text from being taken for anything else.
#pragma once

#include <string>
#include <string_view>

namespace tickmarch::server {

// With control characters, line separators and broken UTF-8 as \xNN.
std::string printable(std::string_view text);

// Each is one printable value. A spreadsheet takes none for a formula.
std::string csv_text(std::string_view text);
std::string json_text(std::string_view text);

}  // namespace tickmarch::server
