#include "tickmarch/maps/formats/moving_ai.h"

#include <algorithm>
#include <array>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::maps {
namespace {

Result<Terrain> parse_header(LineReader& lines) {
  int width = 0, height = 0;
  while (const auto line = lines.next()) {
    const auto words = split_words(*line);
    if (*line == "map") {
      if (width == 0) return lines.refuse("the header has no 'width'");
      if (height == 0) return lines.refuse("the header has no 'height'");
      return Terrain(width, height);
    }
    if (words.size() == 2 && words[0] == "type") {
      if (words[1] != "octile") return lines.refuse("the type must be 'octile'");
    } else if (words.size() == 2 && (words[0] == "width" || words[0] == "height")) {
      int& side = words[0] == "width" ? width : height;
      if (side != 0) return lines.refuse(quote(words[0]) + " is given twice");
      side = parse_int(words[1]).value_or(0);
      if (side < 1 || side > kMaxMapSide) {
        return lines.refuse(std::string(words[0]) + " must be from 1 to " +
                            std::to_string(kMaxMapSide) + ", not " + quote(words[1]));
      }
    } else {
      return lines.refuse("expected 'type octile', 'height N', 'width N' or 'map', not " +
                          quote(*line));
    }
  }
  return lines.refuse("the file ends before its 'map' line");
}

}  // namespace

bool looks_like_moving_ai_map(std::string_view text) {
  const auto words = split_words(first_line(text));
  return !words.empty() &&
         (words[0] == "type" || words[0] == "width" || words[0] == "height" || words[0] == "map");
}

Result<Terrain> parse_moving_ai_map(std::string_view text, const std::string& file_name) {
  LineReader lines(text, file_name);
  Result<Terrain> terrain = parse_header(lines);
  if (!terrain) return terrain;
  const std::string height = std::to_string(terrain->height());
  for (int y = 0; y < terrain->height(); ++y) {
    const auto row = lines.next();
    if (!row) {
      return lines.refuse("the file ends after " + std::to_string(y) + " of " + height + " rows");
    }
    if (const std::size_t x = row->find_first_not_of(kGroundSymbols); x != row->npos) {
      return lines.refuse("unknown terrain " + quote(row->substr(x, 1)) + " in column " +
                          std::to_string(x + 1) + "; known are " + std::string(kGroundSymbols));
    }
    if (std::ssize(*row) != terrain->width()) {
      return lines.refuse("the row has " + std::to_string(row->size()) +
                          " cells, but the width is " + std::to_string(terrain->width()));
    }
    std::ranges::copy(*row, terrain->cells().begin() + y * std::ssize(*row));
  }
  if (lines.next()) return lines.refuse("more rows than the height of " + height);
  return terrain;
}

Result<std::vector<BenchmarkQuery>> parse_moving_ai_queries(std::string_view text,
                                                            const std::string& file_name,
                                                            const Terrain& terrain) {
  LineReader lines(text, file_name);
  if (!lines.next().value_or("").starts_with("version")) {
    return lines.refuse("expected a 'version' line first");
  }
  std::vector<BenchmarkQuery> queries;
  while (const auto line = lines.next()) {
    const auto words = split_words(*line);
    if (words.size() < 9) {
      return lines.refuse("expected 9 columns, found " + std::to_string(words.size()));
    }
    // Counted from the end, since the map's name may have spaces in it.
    std::array<int, 6> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::string_view word = words[words.size() - 7 + i];
      const auto number = parse_int(word);
      if (!number) return lines.refuse("expected a whole number, not " + quote(word));
      numbers[i] = *number;
    }
    const auto [width, height, x, y, goal_x, goal_y] = numbers;
    if (width != terrain.width() || height != terrain.height()) {
      return lines.refuse("the query is for a " + std::to_string(width) + "x" +
                          std::to_string(height) + " map, but this one is " +
                          std::to_string(terrain.width()) + "x" + std::to_string(terrain.height()));
    }
    const BenchmarkQuery query{{x, y}, {goal_x, goal_y}};
    if (!terrain.contains(query.from) || !terrain.contains(query.to)) {
      return lines.refuse("the query lies outside the map");
    }
    queries.push_back(query);
  }
  return queries;
}

std::string to_moving_ai_map(const Terrain& terrain) {
  std::string text = "type octile\nheight " + std::to_string(terrain.height()) + "\nwidth " +
                     std::to_string(terrain.width()) + "\nmap\n";
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      const Ground ground = terrain.at({x, y});
      text += static_cast<char>((ground & kBuiltOn) != 0 ? kCliff : ground);
    }
    text += '\n';
  }
  return text;
}

}  // namespace tickmarch::maps
