#include "tickmarch/tools/path/path_input.h"

#include <fmt/format.h>

#include <cmath>

#include "tickmarch/maps/formats/moving_ai.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

constexpr double kLargestCoordinate = 1e6;

// Splits the text, and trims the spaces around each piece.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(maps::LineReader(text.substr(begin, end - begin)).next().value_or(""));
    begin = end + 1;
  }
  return pieces;
}

std::optional<Coord> parse_coord(std::string_view word, bool whole_means_centre) {
  const std::optional<double> cells = parse_number<double>(word);
  if (!cells || !(std::abs(*cells) <= kLargestCoordinate)) return std::nullopt;  // or NaN
  const double offset = whole_means_centre && maps::parse_int(word) ? 0.5 : 0;
  return static_cast<Coord>(std::lround((*cells + offset) * kCell));
}

}  // namespace

Result<Place> parse_place(std::string_view flag, std::string_view text) {
  const std::vector<std::string_view> words = split(text, ',');
  if (words.size() == 2 || words.size() == 3) {
    const auto x = parse_coord(words[0], true), y = parse_coord(words[1], true);
    const auto height = words.size() == 3 ? parse_coord(words[2], false) : 0;
    if (x && y && height) return Place{{*x, *y}, *height};
  }
  return fail(fmt::format("{}: expected X,Y or X,Y,HEIGHT in cells, such as 3,4, not {}", flag,
                          maps::quote(text)));
}

Result<maps::Link> parse_link(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ':');
  if (words.size() != 2 && words.size() != 3) {
    return fail("--link: expected X,Y:X,Y or X,Y:X,Y:COST, not " + maps::quote(text));
  }
  const auto from = parse_place("--link", words[0]), to = parse_place("--link", words[1]);
  if (!from || !to) return fail(from ? to.error() : from.error());
  maps::Link link{*from, *to};
  if (words.size() == 3) link.cost = maps::parse_int(words[2]).value_or(-1);
  if (link.cost < 0 || link.cost > maps::kMaxLinkCost) {
    return fail(fmt::format("--link: the cost must be a whole number from 0 to {}, not {}",
                            maps::kMaxLinkCost, maps::quote(words[2])));
  }
  return link;
}

Result<void> apply_cost(std::string_view text, maps::Costs& costs) {
  const std::vector<std::string_view> words = split(text, '=');
  const int factor = words.size() == 2 ? maps::parse_int(words[1]).value_or(-1) : -1;
  if (factor < 0 || factor > maps::kMaxFactor || words[0].size() != 1 ||
      static_cast<maps::Ground>(words[0][0]) >= maps::kBuiltOn) {
    return fail(fmt::format(
        "--cost: expected a terrain symbol and a whole factor from 0 (impassable) to {}, such as "
        "S=2, not {}",
        maps::kMaxFactor, maps::quote(text)));
  }
  costs[static_cast<maps::Ground>(words[0][0])] = static_cast<std::uint8_t>(factor);
  return {};
}

Result<void> check_on_map(std::string_view flag, Place place, const maps::Terrain& terrain) {
  if (terrain.contains(cell_of(place.at))) return {};
  return fail(fmt::format("{}: ({:g}, {:g}) is outside the map, which is {} by {} cells", flag,
                          in_cells(place.at.x), in_cells(place.at.y), terrain.width(),
                          terrain.height()));
}

Result<std::vector<PathQuery>> load_queries(const std::filesystem::path& file,
                                            const maps::Terrain& terrain) {
  const auto text = maps::read_text_file(file);
  if (!text) return fail(text.error());
  const auto listed = maps::parse_moving_ai_queries(*text, file.string(), terrain);
  if (!listed) return fail(listed.error());
  std::vector<PathQuery> queries;
  for (const maps::BenchmarkQuery& query : *listed) {
    queries.push_back({{centre_of(query.from)}, {centre_of(query.to)}});
  }
  return queries;
}

}  // namespace tickmarch::tools
