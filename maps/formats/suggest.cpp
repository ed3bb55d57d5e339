#include "tickmarch/maps/formats/suggest.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::maps {
namespace {

constexpr std::size_t kMaxCompared = 64;
constexpr std::size_t kMaxListed = 24;

bool alike(char a, char b) {
  const auto fold = [](char c) {
    return c == '-' || c == ' ' ? '_' : std::tolower(static_cast<unsigned char>(c));
  };
  return fold(a) == fold(b);
}

// The restricted Damerau-Levenshtein distance: the fewest insertions, deletions, replacements and
// swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        edits[i][j] = i + j;
        continue;
      }
      edits[i][j] = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                              edits[i - 1][j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits[a.size()][b.size()];
}

}  // namespace

std::string suggestion(std::string_view unknown, std::span<const std::string_view> known) {
  if (known.empty()) return "";
  unknown = unknown.substr(0, kMaxCompared);
  const auto distance = [&](std::string_view name) {
    const std::size_t edits = edit_distance(unknown, name.substr(0, kMaxCompared));
    const bool abbreviates = unknown.size() >= 4 && name.starts_with(unknown);
    return abbreviates ? std::min<std::size_t>(edits, 2) : edits;
  };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= 1 + unknown.size() / 4) return "; did you mean " + quote(nearest) + "?";

  std::string list = "; known are ";
  for (std::size_t i = 0; i < std::min(known.size(), kMaxListed); ++i) {
    list += (i == 0 ? "" : ", ") + quote(known[i]);
  }
  return known.size() > kMaxListed ? list + "..." : list;
}

}  // namespace tickmarch::maps
