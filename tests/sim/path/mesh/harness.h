#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/maps/random.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"

namespace tickmarch::sim {

inline Coord cells(double count) { return static_cast<Coord>(count * kCell); }
inline Place at(double x, double y, double height = 0) {
  return {{cells(x), cells(y)}, cells(height)};
}
inline Profile land(double radius = 0.4) { return {maps::land_costs(), cells(radius)}; }

// Each throws what its Result would say.
maps::Map baked(maps::Map map, const std::vector<Profile>& profiles);
std::unique_ptr<Navigator> navigator_for(const maps::Map& map,
                                         const std::vector<Profile>& profiles);

// Fully tightened; empty if there is none.
Route find_route(const Navigator& navigator, Place from, Place to, ProfileId profile = 0);
double length_in_cells(const Route& route);
void apply_and_repair(Navigator& navigator, const maps::Edit& edit);

// Blocks, discs and slanted walls of cliff, water and hill.
maps::Terrain random_terrain(Random& random, int width, int height);
maps::Edit random_edit(Random& random, const maps::Terrain& terrain);

// Writes a level as OBJ text.
class LevelMaker {
 public:
  // A floor from one corner to the opposite one, whose height changes along x.
  LevelMaker& floor(Place west, Place east, std::string_view material = "plain");
  // Four walls from height 0, and a top.
  LevelMaker& box(double left, double top, double right, double bottom, double height);
  LevelMaker& drop(Place from, Place to);
  maps::Map map() const;

 private:
  void add(std::initializer_list<Place> vertices, std::string_view statement);

  std::string text_;
};

// 48x32. A bridge 4 high runs along y = 14..18, up from x = 8 and down to x = 40. The ground under
// it is open from x = 20 to 28, between two rivers that cut the map in three.
LevelMaker bridge_level();

}  // namespace tickmarch::sim
