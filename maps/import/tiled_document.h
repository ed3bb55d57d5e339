// A file of the Tiled editor (https://doc.mapeditor.org/), as one tree for both its XML and its
// JSON.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::maps::tiled {

inline constexpr int kMaxDepth = 64;

// The message begins with the file and the line or element. parse_tiled() turns it into a Result.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

// A node of the tree, named as in the XML. <properties> and <data> are merged into their parent,
// whose attribute "data" is the encoded text. A shape such as <ellipse> becomes the attribute
// "ellipse", which holds its points if it has any.
struct Element {
  std::string kind;
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<std::uint32_t> tiles;  // if they were not encoded
  std::vector<Element> children;
  std::shared_ptr<const std::filesystem::path> file;
  int line = 0;  // 0 in JSON

  bool has(std::string_view name) const { return attributes.contains(name); }
  std::string_view text(std::string_view name) const;  // empty if absent
  double number(std::string_view name, double fallback = 0) const;
  int integer(std::string_view name, int low, int high) const;  // 0 if absent
  const Element* child(std::string_view child_kind) const;
  const Element* property(std::string_view name) const;  // in any case; its "value" is text
  std::optional<bool> flag() const;                      // of a property; nothing if it is empty
  std::size_t bytes() const;  // of all its names and values, and its children's
  // Throws an Error that names this element.
  [[noreturn]] void refuse(const std::string& why) const;
};

// Both take decoded text. The first parses XML or JSON, whichever the text is.
Element parse_document(std::string_view text, const std::filesystem::path& file);
Element parse_json(std::string_view text, const std::filesystem::path& file);

// Appends an id, and refuses more tiles than the largest map has.
void add_tile(std::vector<std::uint32_t>& tiles, std::uint32_t id, const Element& layer);
// The decoded tile ids of `part`, a layer or a chunk, row by row and with their flip bits. `layer`
// gives the encoding.
std::vector<std::uint32_t> tiles_of(const Element& part, const Element& layer, std::size_t count);

}  // namespace tickmarch::maps::tiled
