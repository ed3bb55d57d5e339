#include "tickmarch/maps/formats/obj.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/maps/navmesh/level.h"

namespace tickmarch::maps {
namespace {

// Statements about appearance and grouping, which do not change where a unit can walk.
constexpr auto kIgnored = std::to_array<std::string_view>(
    {"vt", "vn", "vp", "s", "p", "mg", "mtllib", "maplib", "usemap", "lod", "bevel", "c_interp",
     "d_interp", "shadow_obj", "trace_obj"});

constexpr auto kGroundWords =
    std::to_array<std::pair<std::string_view, Ground>>({{"plain", kPlain},
                                                        {"road", kPlain},
                                                        {"swamp", kSwamp},
                                                        {"hill", kHill},
                                                        {"water", kWater},
                                                        {"tree", kTrees},
                                                        {"forest", kTrees},
                                                        {"cliff", kCliff},
                                                        {"blocked", kCliff}});

std::string_view take_word(std::string_view& rest) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  rest.remove_prefix(std::ranges::find_if_not(rest, is_space) - rest.begin());
  const std::string_view word = rest.substr(0, std::ranges::find_if(rest, is_space) - rest.begin());
  rest.remove_prefix(word.size());
  return word;
}

// Whether a name such as "DeepWater.001" or "hills_2" has the word in it, or its plural.
bool mentions(std::string_view name, std::string_view wanted) {
  std::string words = " ";
  bool after_small = false;
  for (const char c : name) {
    const bool capital = c >= 'A' && c <= 'Z', small = c >= 'a' && c <= 'z';
    if (capital && after_small) words += ' ';
    words += capital ? static_cast<char>(c - 'A' + 'a') : small ? c : ' ';
    after_small = small;
  }
  words += ' ';
  const std::string stem = " " + std::string(wanted);
  return words.find(stem + " ") != words.npos || words.find(stem + "s ") != words.npos;
}

std::optional<Ground> ground_mentioned(std::string_view name) {
  for (const auto& [word, ground] : kGroundWords) {
    if (mentions(name, word)) return ground;
  }
  return std::nullopt;
}

// What kind of link a line is. A walked one costs more the longer it is.
enum class Hop { None, Walked, Teleported };

// What the name in a `usemtl`, `g` or `o` statement means.
struct Name {
  std::optional<Ground> ground;
  Hop hop = Hop::None;

  Name() = default;
  explicit Name(std::string_view text) : ground(ground_mentioned(text)) {
    if (mentions(text, "link") || mentions(text, "drop")) hop = Hop::Walked;
    if (mentions(text, "teleport") || mentions(text, "teleporter")) hop = Hop::Teleported;
  }
};

class ObjParser {
 public:
  Result<void> statement(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") return vertex(rest);
    if (keyword == "f") return face(rest);
    if (keyword == "l") return line(rest);
    if (keyword == "usemtl") {
      material_ = Name(rest);
    } else if (keyword == "g") {
      group_ = Name(rest);
    } else if (keyword == "o") {
      object_ = Name(rest);
      group_ = {};
    } else if (keyword == "cstype") {
      return fail("curves and free-form surfaces are not read; export them as a mesh");
    } else if (!keyword.empty() && std::ranges::find(kIgnored, keyword) == kIgnored.end()) {
      constexpr std::size_t kMaxShown = 8;  // the file may be a secret, named by mistake
      return fail("unknown OBJ statement " + quote(keyword.substr(0, kMaxShown)));
    }
    return {};
  }

  Map& map() { return map_; }

 private:
  Result<void> vertex(std::string_view rest) {
    if (map_.level.vertices.size() == kMaxObjVertices) {
      return fail("more than " + std::to_string(kMaxObjVertices) + " vertices");
    }
    std::array<Coord, 3> numbers{};  // a weight or a colour may follow them
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(rest);
      if (word.empty()) return fail("a vertex needs three numbers");
      double value = 0;
      const char* const end = word.data() + word.size();
      const auto parsed = std::from_chars(word.data() + word.starts_with('+'), end, value);
      if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) {
        return fail("expected a number such as 1.5, not " + quote(word));
      }
      const int limit = axis == 1 ? kMaxHeight / kCell : kMaxMapSide;
      if (std::abs(value) > limit) {
        return fail(std::string{"xyz"[axis]} + " must be from -" + std::to_string(limit) + " to " +
                    std::to_string(limit) + ", not " + quote(word) +
                    "; one unit is one cell, and y is up");
      }
      numbers[axis] = static_cast<Coord>(std::lround(value * kCell));
    }
    map_.level.vertices.push_back({{numbers[0], numbers[2]}, numbers[1]});
    return {};
  }

  // Each corner is v, v/vt, v//vn or v/vt/vn. v counts from 1, or back from the latest if negative.
  Result<void> read_corners(std::string_view rest, std::size_t at_least) {
    corners_.clear();
    const auto known = static_cast<int>(map_.level.vertices.size());
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
      const auto number = parse_int(word.substr(0, word.find('/')));
      if (!number) return fail("expected a vertex number, not " + quote(word));
      if (*number == 0 || *number > known || *number < -known) {
        return fail("there is no vertex " + std::to_string(*number) + "; " + std::to_string(known) +
                    " come before this line");
      }
      if (corners_.size() == kMaxObjFaceCorners) {
        return fail("more than " + std::to_string(kMaxObjFaceCorners) + " corners");
      }
      corners_.push_back(*number > 0 ? *number - 1 : known + *number);
    }
    if (corners_.size() < at_least) {
      return fail("expected at least " + std::to_string(at_least) + " vertices");
    }
    return {};
  }

  Result<void> face(std::string_view rest) {
    if (Result<void> read = read_corners(rest, 3); !read) return read;
    add_face(map_.level, corners_,
             material_.ground.value_or(group_.ground.value_or(object_.ground.value_or(kPlain))));
    if (map_.level.triangles.size() > kMaxObjTriangles) {
      return fail("more than " + std::to_string(kMaxObjTriangles) + " triangles");
    }
    return {};
  }

  Result<void> line(std::string_view rest) {
    const Hop hop = std::max(group_.hop, object_.hop);
    if (hop == Hop::None) return {};
    if (Result<void> read = read_corners(rest, 2); !read) return read;
    if (map_.links.size() == kMaxLinks) {
      return fail("more than " + std::to_string(kMaxLinks) + " links");
    }
    Link link{map_.level.vertices[corners_.front()], map_.level.vertices[corners_.back()]};
    if (hop == Hop::Walked) link.cost += 10 * distance(link.from.at, link.to.at) / kCell;
    link.cost = std::min(link.cost, kMaxLinkCost);
    map_.links.push_back(link);
    return {};
  }

  Map map_;
  Name material_, group_, object_;
  std::vector<std::uint32_t> corners_;
};

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('#')); }

}  // namespace

Result<Map> parse_obj(std::string_view text, const std::string& file_name) {
  LineReader lines(text, file_name);
  ObjParser parser;
  std::string statement;
  while (const auto line = lines.next()) {
    statement += without_comment(*line);
    if (statement.ends_with('\\')) {
      statement.back() = ' ';
      continue;
    }
    if (const Result<void> read = parser.statement(statement); !read)
      return lines.refuse(read.error());
    statement.clear();
  }
  if (!statement.empty()) return lines.refuse("the file ends after a '\\'");
  if (parser.map().level.empty()) return lines.refuse("the file has no faces");
  if (const Result<void> laid = lay_on_terrain(parser.map()); !laid)
    return lines.refuse(laid.error());
  return std::move(parser.map());
}

bool looks_like_obj(std::string_view text) {
  LineReader lines(text);
  while (const auto line = lines.next()) {
    std::string_view rest = without_comment(*line);
    const std::string_view word = take_word(rest);
    if (word.empty()) continue;
    return word == "v" || word == "o" || word == "g" || word == "mtllib" || word == "usemtl";
  }
  return false;
}

}  // namespace tickmarch::maps
