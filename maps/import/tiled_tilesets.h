// What tiles, layers and objects mean, and the files that a map refers to.
#pragma once

#include <optional>

#include "tickmarch/maps/import/tiled_document.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps::tiled {

struct Role {
  enum Kind : std::uint8_t { None, Start, Resource, Link } kind = None;
  std::optional<int> number;
};

// From a name such as "Start 2" or "mines".
Role role_named(std::string_view name);
// Tiled has called it both "type" and "class". In lower case.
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
  // `owner` is the map or template whose tilesets number it. Flip bits are ignored.
  Tile tile(const Element& owner, std::uint32_t id);
  // What is shared is searched again for each user, so two small files could ask for endless work.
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

Element parse_document(std::string_view text, const std::filesystem::path& file);

}  // namespace tickmarch::maps::tiled
