#include "tickmarch/maps/import/tiled_tilesets.h"

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/import/ground_names.h"

namespace tickmarch::maps::tiled {
namespace {

constexpr int kIdMask = 0x0FFFFFFF;
constexpr std::size_t kMaxReferredBytes = std::size_t{16} << 20;  // all files together
constexpr std::size_t kMaxUsedBytes = std::size_t{128} << 20;

}  // namespace

std::string class_of(const Element& element) {
  return lower_case(element.text(element.text("class").empty() ? "type" : "class"));
}

Role role_named(std::string_view name) {
  std::string word = lower_case(first_line(name));
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  const std::optional<int> number = parse_int(std::string_view(word).substr(digits));
  word.resize(std::string_view(word).substr(0, digits).find_last_not_of(" _-#") + 1);
  if (word.ends_with('s')) word.pop_back();
  if (word == "start") return {Role::Start, number};
  if (word == "resource" || word == "mine") return {Role::Resource};
  return {word == "link" ? Role::Link : Role::None};
}

std::optional<Ground> ground_of(const Element& element) {
  std::optional<Ground> ground = ground_named(class_of(element));
  if (!ground) ground = ground_named(element.text("name"));
  if (const Element* terrain = element.property("terrain")) {
    ground = parse_ground(terrain->text("value"));
    if (!ground) terrain->refuse(unknown_terrain(terrain->text("value")));
  }
  const bool is_land = !ground || land_costs()[*ground] != 0;
  const auto says = [&](std::string_view name, bool value) {
    return element.property(name) != nullptr && element.property(name)->flag() == value;
  };
  if (is_land && (says("walkable", false) || says("collides", true))) return kCliff;
  if (const Element* cost = element.property("cost"); cost != nullptr && is_land) {
    return ground_with_factor(cost->integer("value", 0, kMaxNumberedFactor));
  }
  return !ground && says("walkable", true) ? kPlain : ground;
}

const Element& TilesetCache::file_named(const Element& from, std::string_view attribute) {
  const std::filesystem::path file = from.file->parent_path() / from.text(attribute);
  if (const auto known = files_.find(file); known != files_.end()) return known->second;
  // A map may come from anyone, and could otherwise have the server wait on a pipe for ever.
  if (std::error_code error; is_other(file, error)) {
    from.refuse(quote(from.text(attribute)) + " is not a plain file");
  }
  const Result<std::string> text = read_text_file(file, kMaxReferredBytes);
  if (!text) from.refuse(text.error());
  bytes_read_ += text->size();
  if (bytes_read_ > kMaxReferredBytes) {
    from.refuse("the map's tilesets and templates are more than " +
                std::to_string(kMaxReferredBytes) + " bytes in all");
  }
  return files_[file] = parse_document(*text, file);
}

void TilesetCache::use(const Element& shared, const Element& user) {
  bytes_used_ += shared.bytes();
  if (bytes_used_ > kMaxUsedBytes) {
    user.refuse("the map's tilesets, tiles and templates, counted at each use, are more than " +
                std::to_string(kMaxUsedBytes) + " bytes");
  }
}

const TilesetCache::Numbering& TilesetCache::numbering_of(const Element& owner) {
  const auto [entry, is_new] = numberings_.try_emplace(&owner);
  Numbering& numbering = entry->second;
  if (!is_new) return numbering;
  for (const Element& listed : owner.children) {
    if (listed.kind != "tileset") continue;
    const std::uint32_t first = listed.integer("firstgid", 1, kIdMask);
    const Element& tileset = listed.has("source") ? file_named(listed, "source") : listed;
    if (tileset.kind != "tileset") listed.refuse(quote(listed.text("source")) + " is no tileset");
    use(tileset, listed);
    numbering.tilesets[first] = &tileset;
    for (const Element& tile : tileset.children) {
      if (tile.kind != "tile") continue;
      numbering.tiles[first + tile.integer("id", 0, kIdMask)] = {&tileset, &tile, ground_of(tile)};
    }
  }
  return numbering;
}

TilesetCache::Tile TilesetCache::tile(const Element& owner, std::uint32_t id) {
  id &= kIdMask;
  const Numbering& numbering = numbering_of(owner);
  const auto after = numbering.tilesets.upper_bound(id);
  if (after == numbering.tilesets.begin()) return {};
  const Element* tileset = std::prev(after)->second;
  const auto found = numbering.tiles.find(id);
  const bool described = found != numbering.tiles.end() && found->second.tileset == tileset;
  return described ? found->second : Tile{tileset};
}

}  // namespace tickmarch::maps::tiled
