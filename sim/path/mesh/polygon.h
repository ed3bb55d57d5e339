#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::mesh {

using PolygonId = std::uint32_t;
using PortalId = std::uint32_t;
inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

// Within 0.5% of the length, with no root. Rounded up, so that a detour is never free.
inline Coord approximate_length(Vec2 v) {
  const Coord x = std::abs(v.x), y = std::abs(v.y), high = std::max(x, y), low = std::min(x, y);
  return (std::max({255 * high + 34 * low, 238 * high + 98 * low, 204 * high + 156 * low}) >> 8) +
         1;
}

enum class PortalKind : std::uint8_t { Edge, LinkEntrance, LinkExit };

// A portal as one of its two polygons sees it.
struct PortalSide {
  Vec2 at;
  PortalId portal = kNone;
  PolygonId beyond = kNone;
  std::int32_t link_cost = 0;  // of the hop, at a link's exit
  PortalKind kind = PortalKind::Edge;
};

// A point on a shared edge, of which a long edge has several; or the entrance of a link.
struct Portal {
  Vec2 at;
  std::array<PolygonId, 2> sides{kNone, kNone};
  // The whole edge, left end first for one who leaves sides[0]; or the link's entrance and exit.
  std::array<Vec2, 2> ends;
  std::int32_t link_cost = 0;
  std::uint32_t link = kNone;

  PolygonId beyond(PolygonId side) const { return sides[0] ^ sides[1] ^ side; }
};

struct Polygon {
  std::vector<PortalSide> portals;
  std::span<const Vec2> corners;  // clockwise on screen
  maps::Box box;
  std::int16_t band = 0;
  std::uint8_t factor = 1;
  bool connected = false;

  bool contains(Vec2 point) const;
  Vec2 nearest(Vec2 point) const;
  std::int64_t walk(Vec2 from, Vec2 to) const {
    return std::int64_t{approximate_length(to - from)} * factor;
  }
};

std::optional<std::array<Vec2, 2>> shared_edge(const Polygon& first, const Polygon& second);

}  // namespace tickmarch::sim::mesh
