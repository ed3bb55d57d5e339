#include "tickmarch/maps/navmesh/bake.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/navmesh/recast/stages.h"
#include "tickmarch/maps/navmesh/tile_builder.h"

namespace tickmarch::maps {
namespace {

// Adds the number of its polygons, stored or not, to `polygons`.
BakedMesh bake_mesh(const Floors& floors, const Body& body, int threads,
                    std::atomic<std::size_t>& polygons) {
  const Lattice lattice(floors, body.radius);
  BakedMesh mesh{body, std::vector<TileShapes>(lattice.tile_count())};
  in_parallel(lattice.tiles_down(), threads, [&](int y) {
    TileCutter cutter(floors, body);
    for (int x = 0; x < lattice.tiles_across() && polygons <= kMaxPolygons; ++x) {
      cutter.cut({x, y});
      std::size_t count = cutter.shapes().shapes.size();
      // Recast gains on slanted walls. In open ground or rubble it saves little, and its slivers
      // mislead a search more than rectangles do.
      if (count > 2 && count <= kMaxBakedShapesInTile) {
        auto shapes = polygonise(cutter.sheets(), lattice);
        if (shapes && shapes->shapes.size() * 8 <= count * 7) {
          count = shapes->shapes.size();
          mesh.tiles[lattice.index({x, y})] = std::move(*shapes);
        }
      }
      polygons += count;
    }
  });
  return mesh;
}

Result<Baked> baked_so_far(const Map& map, int threads) {
  if (map.level.empty()) return read_baked(map.navmesh, map.terrain).value_or(Baked{});
  return voxelise(map.level, map.terrain, threads).map([](Stacks&& stacks) {
    return Baked{std::move(stacks)};
  });
}

}  // namespace

void in_parallel(int count, int threads, const std::function<void(int)>& job) {
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int index = next++; index < count; index = next++) job(index);
  };
  std::vector<std::jthread> helpers;
  for (int i = 1; i < std::min(threads, count); ++i) helpers.emplace_back(work);
  work();
}

Result<void> bake(Map& map, std::span<const Body> bodies, int threads) {
  if (bodies.size() > kMaxBodies) {
    return fail("a navmesh serves at most " + std::to_string(kMaxBodies) + " profiles");
  }
  for (const Body& body : bodies) {
    if (Result<void> valid = validate(body); !valid) return valid;
  }
  Result<Baked> earlier = baked_so_far(map, threads);
  if (!earlier) return fail(earlier.error());

  const Floors floors(map.terrain, earlier->stacks);
  Baked baked{.stacks = std::move(earlier->stacks)};
  std::atomic<std::size_t> polygons = 0;
  for (const Body& body : bodies) {
    const auto ready = std::ranges::find(earlier->meshes, body, &BakedMesh::body);
    if (ready != earlier->meshes.end()) {
      baked.meshes.push_back(*ready);
      continue;
    }
    baked.meshes.push_back(flies(body.costs) && !floors.flat()
                               ? bake_mesh(Floors(map.terrain), body, threads, polygons)
                               : bake_mesh(floors, body, threads, polygons));
    if (polygons > kMaxPolygons) {
      return fail("the map needs more than " + std::to_string(kMaxPolygons) +
                  " navmesh polygons; use the grid, or fewer unit sizes");
    }
  }
  map.navmesh = write_baked(baked, map.terrain);
  map.level = {};
  return {};
}

}  // namespace tickmarch::maps
