#include "tickmarch/tests/sim/path/mesh/harness.h"

#include <stdexcept>

#include "tickmarch/maps/formats/obj.h"
#include "tickmarch/maps/navmesh/bake.h"

namespace tickmarch::sim {
namespace {

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace

maps::Map baked(maps::Map map, const std::vector<Profile>& profiles) {
  or_throw(maps::bake(map, profiles));
  return map;
}

std::unique_ptr<Navigator> navigator_for(const maps::Map& map,
                                         const std::vector<Profile>& profiles) {
  return or_throw(make_mesh_navigator(baked(map, profiles), profiles));
}

Route find_route(const Navigator& navigator, Place from, Place to, ProfileId profile) {
  const auto search = navigator.make_search();
  search->begin(profile, {&from, 1}, to);
  search->advance(kUnlimitedWork);
  Route route = search->route(0);
  navigator.tighten(profile, route, UINT32_MAX);
  return route;
}

double length_in_cells(const Route& route) {
  double length = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    if (route.points[i].by_link != 0) continue;
    length += distance(route.points[i - 1].place.at, route.points[i].place.at);
  }
  return length / kCell;
}

void apply_and_repair(Navigator& navigator, const maps::Edit& edit) {
  navigator.edit(edit);
  navigator.repair(kUnlimitedWork);
}

maps::Terrain random_terrain(Random& random, int width, int height) {
  maps::Terrain terrain(width, height);
  for (int blots = width * height / random.between(60, 300); blots > 0; --blots) {
    const maps::Ground ground = std::string_view("@@@WHS")[random.below(6)];
    const Cell centre{random.below(width), random.below(height)};
    const int size = random.below(8), kind = random.below(3);
    const Vec2 normal{random.between(-3, 3), random.between(1, 3)};
    for (int y = -size; y <= size; ++y) {
      for (int x = -size; x <= size; ++x) {
        const bool inside = kind == 0   ? x >= 0 && y >= 0
                            : kind == 1 ? 2 * (x * x + y * y) <= size * size
                                        : std::abs(dot(normal, {x, y})) <= 1;
        const Cell cell{centre.x + x, centre.y + y};
        if (inside && terrain.contains(cell)) terrain.set(cell, ground);
      }
    }
  }
  return terrain;
}

maps::Edit random_edit(Random& random, const maps::Terrain& terrain) {
  const Cell low{random.below(terrain.width()), random.below(terrain.height())};
  const int most = random.below(4) == 0 ? 60 : 6;
  const bool wide = random.below(2) == 0;
  const Cell high{std::min(low.x + random.below(wide ? most : 4), terrain.width() - 1),
                  std::min(low.y + random.below(wide ? 4 : most), terrain.height() - 1)};
  return {random.below(2) == 0 ? maps::EditKind::Block : maps::EditKind::Clear, {low, high}};
}

void LevelMaker::add(std::initializer_list<Place> vertices, std::string_view statement) {
  for (const Place& vertex : vertices) {
    text_ += "v";
    for (const Coord value : {vertex.at.x, vertex.height, vertex.at.y}) {
      text_ += " " + std::to_string(static_cast<double>(value) / kCell);
    }
    text_ += "\n";
  }
  text_ += std::string(statement) + "\n";
}

LevelMaker& LevelMaker::floor(Place west, Place east, std::string_view material) {
  add({west, {{west.at.x, east.at.y}, west.height}, east, {{east.at.x, west.at.y}, east.height}},
      "usemtl " + std::string(material) + "\nf -4 -3 -2 -1");
  return *this;
}

LevelMaker& LevelMaker::box(double left, double top, double right, double bottom, double height) {
  floor(at(left, top, height), at(right, bottom, height));
  add({at(left, top), at(left, bottom), at(right, bottom), at(right, top)},
      "f -8 -4 -3 -7\nf -7 -3 -2 -6\nf -6 -2 -1 -5\nf -5 -1 -4 -8");
  return *this;
}

LevelMaker& LevelMaker::drop(Place from, Place to) {
  add({from, to}, "g drop\nl -2 -1\ng");
  return *this;
}

maps::Map LevelMaker::map() const { return or_throw(maps::parse_obj(text_, "made.obj")); }

LevelMaker bridge_level() {
  return LevelMaker()
      .floor(at(0, 0), at(48, 32))
      .floor(at(17, 0), at(20, 32), "water")
      .floor(at(28, 0), at(31, 32), "water")
      .floor(at(8, 14), at(16, 18, 4))
      .floor(at(16, 14, 4), at(32, 18, 4))
      .floor(at(32, 14, 4), at(40, 18));
}

}  // namespace tickmarch::sim
