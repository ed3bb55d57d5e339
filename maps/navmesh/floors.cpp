#include "tickmarch/maps/navmesh/floors.h"

#include <array>
#include <numeric>

#include "tickmarch/maps/ground_edit.h"

namespace tickmarch::maps {
namespace {

constexpr int kMaxUniformRadius = 24;

}  // namespace

Floors::Floors(const Terrain& terrain, FloorData floor_data)
    : shift_(floor_data.column_shift),
      area_(floor_data.counts.empty() ? area_of(terrain) : floor_data.area),
      corner_(columns().low),
      width_(width_of(columns())),
      height_(maps::height_of(columns())),
      climb_(climb_for(shift_, floor_data.max_step)) {
  std::vector<Surface> surfaces;
  for (const Ground ground :
       floor_data.counts.empty() ? terrain.cells() : std::span<const Ground>(floor_data.grounds)) {
    surfaces.push_back({ground, kMaxUniformRadius});
  }
  if (!floor_data.counts.empty()) {
    Shape shape{std::vector<FloorId>(floor_data.counts.size() + 1), std::move(floor_data.heights)};
    std::inclusive_scan(floor_data.counts.begin(), floor_data.counts.end(), shape.first.begin() + 1,
                        std::plus{}, FloorId{0});
    shape_ = std::make_shared<const Shape>(std::move(shape));
    first_ = shape_->first.data();
    heights_ = shape_->heights.data();
    for (int y = corner_.y; y < corner_.y + height_; ++y) {
      for (int x = corner_.x; x < corner_.x + width_; ++x) {
        const int built = terrain.at(cell_of({x << shift_, y << shift_})) & kBuiltOn;
        for (FloorId floor = first({x, y}); built != 0 && floor < end({x, y}); ++floor) {
          surfaces[floor].ground |= kBuiltOn;
        }
      }
    }
  }
  sweep_uniform_radius(surfaces, 1);
  sweep_uniform_radius(surfaces, -1);
  surfaces_.grow_to(surfaces.size());
  for (FloorId floor = 0; floor < surfaces.size(); ++floor)
    surfaces_.write(floor) = surfaces[floor];
  surfaces_.share();
}

// One of the two sweeps of a chessboard distance transform.
void Floors::sweep_uniform_radius(std::vector<Surface>& surfaces, int direction) const {
  const std::array<Cell, 4> swept = {
      {{-direction, 0}, {-1, -direction}, {0, -direction}, {1, -direction}}};
  const Column start = direction > 0 ? columns().low : columns().high;
  for (int y = start.y; y != start.y + direction * height_; y += direction) {
    for (int x = start.x; x != start.x + direction * width_; x += direction) {
      for (FloorId floor = first({x, y}), last = end({x, y}); floor < last; ++floor) {
        int uniform_radius = surfaces[floor].uniform_radius;
        for (const Cell offset : swept) {
          const FloorId next = step_to({x + offset.x, y + offset.y}, height_of(floor));
          const bool same = next != kNoFloor && surfaces[next].ground == surfaces[floor].ground;
          uniform_radius = std::min(uniform_radius, same ? surfaces[next].uniform_radius + 1 : 1);
        }
        surfaces[floor].uniform_radius = static_cast<std::uint8_t>(uniform_radius);
      }
    }
  }
}

CellRect Floors::columns_of(CellRect cells) const {
  const int across = kCell >> shift_;
  return {{cells.low.x * across, cells.low.y * across},
          {(cells.high.x + 1) * across - 1, (cells.high.y + 1) * across - 1}};
}

FloorId Floors::nearest(Column column, Coord height) const {
  if (!contains(column) || first(column) == end(column)) return kNoFloor;
  FloorId floor = first(column);
  while (floor + 1 < end(column) && height > (heights_[floor] + heights_[floor + 1]) / 2) ++floor;
  return floor;
}

void Floors::apply(const Edit& edit) {
  const Costs land = land_costs();
  const auto [low, high] = columns_of(edit.cells);
  const CellRect all = columns(), near = grown({low, high}, kMaxUniformRadius);
  for (int y = std::max(all.low.y, near.low.y); y <= std::min(all.high.y, near.high.y); ++y) {
    for (int x = std::max(all.low.x, near.low.x); x <= std::min(all.high.x, near.high.x); ++x) {
      const int away = std::max({low.x - x, x - high.x, low.y - y, y - high.y});
      for (FloorId floor = first({x, y}), last = end({x, y}); floor < last; ++floor) {
        // The radius only saves time, so it is safe never to raise it again.
        Surface surface = surfaces_[floor];
        surface.uniform_radius =
            static_cast<std::uint8_t>(std::min<int>(surface.uniform_radius, std::max(1, away)));
        if (away <= 0) surface.ground = edited_ground(surface.ground, edit, land);
        surfaces_.set(floor, surface);
      }
    }
  }
}

bool flies(const Costs& costs) { return costs[kCliff] != 0 && costs[kPlain | kBuiltOn] != 0; }

}  // namespace tickmarch::maps
