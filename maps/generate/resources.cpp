#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <tuple>

#include "tickmarch/maps/generate/placement.h"
#include "tickmarch/maps/generate/symmetry.h"

namespace tickmarch::maps {
namespace {

constexpr int kStraight = 5, kDiagonal = 7;  // the length of a step
constexpr int kSitesInRing = 2;
constexpr int kWideMargin = 2;  // open cells all round a site, so that it blocks no way
constexpr int kBaseRadius = 4;  // no site covers a cell this near to a start
constexpr std::uint8_t kNobody = 255;

// For each cell, the start that is nearest on foot and how far that is: a Voronoi partition, by
// Dijkstra's algorithm from all starts at once with a bucket queue.
class Territories {
 public:
  Territories(const Terrain& terrain, const Costs& costs, std::span<const Cell> starts)
      : width_(terrain.width()),
        walks_(terrain.cells().size(), std::numeric_limits<int>::max()),
        owners_(walks_.size(), kNobody) {
    std::array<std::vector<Cell>, kDiagonal + 1> due;
    std::size_t waiting = 0;
    const auto reach = [&](Cell cell, int walk, std::uint8_t owner) {
      if (walk >= walks_[index(cell)]) return;
      walks_[index(cell)] = walk;
      owners_[index(cell)] = owner;
      due[walk % due.size()].push_back(cell);
      ++waiting;
    };
    const auto open = [&](int x, int y) { return terrain.factor(costs, {x, y}) != 0; };
    for (std::uint8_t i = 0; i < std::min<std::size_t>(starts.size(), kNobody); ++i) {
      if (terrain.contains(starts[i])) reach(starts[i], 0, i);
    }
    for (int walk = 0; waiting > 0; ++walk) {
      std::vector<Cell>& now = due[walk % due.size()];
      for (const auto [x, y] : now) {
        if (walks_[index({x, y})] != walk) continue;
        const std::uint8_t mine = owners_[index({x, y})];
        for (const int way : {0, 1, 2, 3, 5, 6, 7, 8}) {
          const Cell next{x + way % 3 - 1, y + way / 3 - 1};
          if (!open(next.x, next.y) || !open(next.x, y) || !open(x, next.y)) continue;
          if (owner(next) != mine && owner(next) != kNobody && border_ == 0) border_ = walk;
          reach(next, walk + (way % 2 == 0 ? kDiagonal : kStraight), mine);
        }
        farthest_ = walk;
      }
      waiting -= now.size();
      now.clear();
    }
  }

  std::uint8_t owner(Cell cell) const { return owners_[index(cell)]; }
  int walk(Cell cell) const { return walks_[index(cell)]; }
  // Half the walk between the two starts that are nearest to each other, in cells.
  int radius() const { return (border_ > 0 ? border_ : farthest_) / kStraight; }

 private:
  std::size_t index(Cell cell) const { return static_cast<std::size_t>(cell.y) * width_ + cell.x; }

  int width_;
  std::vector<int> walks_;
  std::vector<std::uint8_t> owners_;
  int border_ = 0, farthest_ = 0;
};

// Where to look for sites: `walk` cells from each start on foot, give or take `slack`.
struct Ring {
  int walk, slack;
  int spacing;       // the least distance from other sites
  int least_margin;  // of open cells around a site
};

// Places sites greedily, ring by ring, each together with its images under the map's symmetries.
class ResourcePlacer {
 public:
  ResourcePlacer(const Terrain& terrain, const Costs& costs, std::span<const Cell> starts)
      : terrain_(terrain),
        costs_(costs),
        starts_(starts),
        territories_(terrain, costs, starts),
        symmetries_(symmetries_of(terrain, costs, starts)) {}

  std::vector<Cell> choose() && {
    // A mine that narrows a way is better than a start with none.
    for (const int margin : {1, 0}) {
      sites_.clear();
      if (add({.walk = 8, .slack = 8, .spacing = 4, .least_margin = margin})) break;
    }
    const int radius = territories_.radius();
    for (const int percent : {45, 80}) {
      const Ring ring{radius * percent / 100, 2 + radius / 50, 10, kWideMargin};
      // An expansion that some start cannot have is given to none.
      const std::size_t before = sites_.size();
      if (ring.walk >= 18 && !add(ring)) sites_.resize(before);
    }
    return std::move(sites_);
  }

 private:
  struct Candidate {
    Cell site;
    std::tuple<int, int, std::int64_t> faults;  // lower is better
  };

  // Adds the ring's sites. Returns whether every start got its share.
  bool add(const Ring& ring) {
    std::vector<int> shares(starts_.size());
    for (const Candidate& candidate : candidates(ring)) {
      if (shares[territories_.owner(candidate.site)] >= kSitesInRing) continue;
      const std::size_t before = sites_.size();
      for (const Symmetry symmetry : symmetries_) {
        const Cell image = symmetry.image(terrain_, candidate.site, kResourceSide);
        const auto crowds = [&](Cell other) {
          return std::max(std::abs(other.x - image.x), std::abs(other.y - image.y)) < ring.spacing;
        };
        if (std::ranges::any_of(sites_, crowds)) break;
        sites_.push_back(image);
      }
      if (sites_.size() != before + symmetries_.size()) sites_.resize(before);
      for (std::size_t i = before; i < sites_.size(); ++i) ++shares[territories_.owner(sites_[i])];
    }
    return std::ranges::min(shares) >= kSitesInRing;
  }

  // Sorted best first: with room all around, at the right distance, and far from the map's middle.
  std::vector<Candidate> candidates(const Ring& ring) const {
    std::vector<Candidate> found;
    for (int y = 0; y + kResourceSide <= terrain_.height(); ++y) {
      for (int x = 0; x + kResourceSide <= terrain_.width(); ++x) {
        const std::uint8_t owner = territories_.owner({x, y});
        std::int64_t walks = 0;
        bool shared = owner == kNobody;
        for (const Cell cell : {Cell{x, y}, Cell{x + 1, y}, Cell{x, y + 1}, Cell{x + 1, y + 1}}) {
          walks += territories_.walk(cell);
          shared |= territories_.owner(cell) != owner;
        }
        const std::int64_t half_cells_off =
            std::abs(walks / 2 - 2 * ring.walk * kStraight) / kStraight;
        if (shared || half_cells_off > 2 * ring.slack || in_a_base({x, y})) continue;
        const int margin = margin_of({x, y});
        if (margin < ring.least_margin || (margin == 0 && cuts_a_way({x, y}))) continue;
        const Vec2 from_middle{2 * x + kResourceSide - terrain_.width(),
                               2 * y + kResourceSide - terrain_.height()};
        const auto off = static_cast<int>(half_cells_off);
        found.push_back(
            {{x, y}, {off / 3 + kWideMargin - margin, off, -length_squared(from_middle)}});
      }
    }
    std::ranges::stable_sort(found, {}, &Candidate::faults);
    return found;
  }

  bool in_a_base(Cell site) const {
    const auto near = [](int low, int start) {
      return low <= start + kBaseRadius && low + kResourceSide > start - kBaseRadius;
    };
    return std::ranges::any_of(
        starts_, [&](Cell start) { return near(site.x, start.x) && near(site.y, start.y); });
  }

  // Whether the open cells around the site form more than one run, so that a mine could block a
  // path.
  bool cuts_a_way(Cell site) const {
    Cell cell{site.x - 1, site.y - 1};
    int stretches = 0;
    for (const Cell way : {Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}}) {
      for (int step = 0; step <= kResourceSide; ++step) {
        const bool was_open = terrain_.factor(costs_, cell) != 0;
        cell = {cell.x + way.x, cell.y + way.y};
        if (!was_open && terrain_.factor(costs_, cell) != 0) ++stretches;
      }
    }
    return stretches > 1;
  }

  // How many rings of open cells surround the site, up to kWideMargin; negative if it is blocked.
  int margin_of(Cell site) const {
    int margin = kWideMargin;
    for (int y = -kWideMargin; y < kResourceSide + kWideMargin; ++y) {
      for (int x = -kWideMargin; x < kResourceSide + kWideMargin; ++x) {
        if (terrain_.factor(costs_, {site.x + x, site.y + y}) != 0) continue;
        margin =
            std::min(margin, std::max({-x, -y, x + 1 - kResourceSide, y + 1 - kResourceSide}) - 1);
      }
    }
    return margin;
  }

  const Terrain& terrain_;
  const Costs& costs_;
  std::span<const Cell> starts_;
  Territories territories_;
  std::vector<Symmetry> symmetries_;
  std::vector<Cell> sites_;
};

}  // namespace

std::vector<Cell> choose_resources(const Terrain& terrain, std::span<const Cell> starts,
                                   const Costs& costs) {
  if (starts.empty()) return {};
  return ResourcePlacer(terrain, costs, starts).choose();
}

}  // namespace tickmarch::maps
