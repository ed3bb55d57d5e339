#include "tickmarch/server/modes/script/sandbox/source.h"

#include <fmt/core.h>

#include <algorithm>

namespace tickmarch::script {
namespace {

// Each of these gives the size of what `text` begins with. If that is not closed, it takes the
// rest, and the compiler reports it.

// 0 unless it is in long brackets, such as [==[ and ]==].
std::size_t long_bracket_size(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t second = text.find_first_not_of('=', 1);
  if (second == std::string_view::npos || text[second] != '[') return 0;
  const std::string closing = "]" + std::string(second - 1, '=') + "]";
  const std::size_t end = text.find(closing, second + 1);
  return end == std::string_view::npos ? text.size() : end + closing.size();
}

std::size_t quoted_size(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

bool is_in_word(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t token_size(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t size = long_bracket_size(text.substr(2));
    return size > 0 ? size + 2 : std::min(text.find_first_of("\r\n"), text.size());
  }
  if (text[0] == '"' || text[0] == '\'') return quoted_size(text);
  if (is_in_word(text[0])) return std::ranges::find_if_not(text, is_in_word) - text.begin();
  return std::max<std::size_t>(long_bracket_size(text), 1);
}

}  // namespace

Result<std::string> rewrite_source(std::string_view source) {
  std::string rewritten;
  const auto refuse = [&](std::string_view why) {
    return fail(fmt::format("{}: {}", std::ranges::count(rewritten, '\n') + 1, why));
  };
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_size(source));
    if (token == "^") {
      return refuse("'^' differs between computers; use x * x, math.pow or math.sqrt");
    }
    if (token == "_ENV") return refuse("a mode cannot use _ENV");
    rewritten += token == "#" ? " false^" : token;
    source.remove_prefix(token.size());
  }
  return rewritten;
}

}  // namespace tickmarch::script
