// What Tiled's names and properties mean, and the tilesets and templates that a map refers to.
#pragma once

#include <optional>

#include "tickmarch/maps/import/tiled_document.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps::tiled {

// What an object marks, other than ground. A start may have a number.
struct Role {
  enum Kind : std::uint8_t { None, Start, Resource, Link } kind = None;
  std::optional<int> number;
};

// From a name such as "Start 2" or "mines".
Role role_named(std::string_view name);
// The element's class in lower case. Tiled has called the attribute both "type" and "class".
std::string class_of(const Element& element);
// From its properties, else its class, else its name.
std::optional<Ground> ground_of(const Element& element);

// Reads each tileset and template once.
class TilesetCache {
 public:
  struct Tile {
    const Element* tileset = nullptr;
    const Element* element = nullptr;  // if the tileset says anything of it
    std::optional<Ground> ground;
  };

  // The file that an attribute of `from` names.
  const Element& file_named(const Element& from, std::string_view attribute);
  // Looks up a global tile id in the tilesets of `owner`, a map or a template. Flip bits are
  // ignored.
  Tile tile(const Element& owner, std::uint32_t id);
  // Counts one use of a shared element against a limit. Each use searches the element again, so two
  // small files could otherwise ask for almost unlimited work.
  void use(const Element& shared, const Element& user);

 private:
  struct Numbering {
    std::map<std::uint32_t, const Element*> tilesets;  // by first id
    std::map<std::uint32_t, Tile> tiles;
  };

  const Numbering& numbering_of(const Element& owner);

  std::map<std::filesystem::path, Element> files_;
  std::size_t bytes_read_ = 0, bytes_used_ = 0;
  std::map<const Element*, Numbering> numberings_;
};

}  // namespace tickmarch::maps::tiled
