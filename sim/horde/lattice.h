// The places that a flow field has values for, and the steps between them, for one profile.
//
// A flat map has one node for each cell, where the grid's searches have theirs. A level has one for
// each floor in each square of half a cell, moved off any wall that it is too near to. Nodes keep
// their ids through every edit, which is what lets units follow a field that is out of date.
//
// It asks the Navigator only about straight lines, so it serves the grid and the navmesh alike. It
// asks about a node when a search first comes there, and remembers the answer until forget().
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/path/grid/steps.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

class Lattice {
 public:
  using Node = std::uint32_t;

  // What a search needs of a node.
  struct Ways {
    std::uint16_t steps : 8;     // bit i: a unit can walk here from the neighbour at kSteps[i]
    std::uint16_t factor : 5;    // of the ground; 0 if the unit does not fit
    std::uint16_t probed : 1;    // `factor` is known
    std::uint16_t surveyed : 1;  // so is `steps`
    std::uint16_t link_exit : 1;
  };

  // How many nodes a lattice for that profile has. For a level, it is an estimate.
  static std::size_t size_for(const Setup& setup, const Navigator& navigator, ProfileId profile);

  // Must come before any other call, and again after the fields were loaded. It makes no nodes.
  void attach(const Setup& setup, const Navigator& navigator, ProfileId profile);
  // Makes the nodes of one more row. Nothing may be asked about nodes until all are made.
  void add_row(Work& work);
  bool is_complete() const { return rows_made_ == down_; }

  const Navigator& navigator() const { return *navigator_; }
  ProfileId profile() const { return profile_; }
  Coord radius() const { return radius_; }
  bool has_floors() const { return shift_ != kCellShift; }
  // The distance between neighbours.
  Coord pitch() const { return 1 << shift_; }
  std::size_t reserved_size() const { return ways_.capacity(); }
  Node size() const { return static_cast<Node>(ways_.size()); }

  Place place(Node node) const { return has_floors() ? places_[node] : Place{centre_of(node)}; }
  // The node one step away, on the nearest floor. On a level, only for a step that survey() has
  // allowed.
  Node neighbour(Node node, int step) const {
    return has_floors() ? on_floor(square_of_[node] + strides_[step], places_[node].height)
                        : node + strides_[step];
  }
  // The node whose square holds the place, on the nearest floor, or kNone. It may be closed.
  Node under(Place place) const;
  // The nearest open node that a unit at that place can walk to, or kNone.
  Node entry(Place place, Work& work) const;
  // The cost factor of its ground, or 0 if the unit does not fit there.
  int factor(Node node, Work& work) const {
    return ways_[node].probed != 0 ? ways_[node].factor : measure(node, work).factor;
  }
  // Replaces `found` with the nodes, on all floors, whose squares touch the square round `at`.
  void find(Vec2 at, Coord half_side, std::vector<Node>& found) const;

  // Both remember their answer. After them, place() has the node's final position.
  int probe(Node node, Work& work);
  Ways survey(Node node, Work& work) {
    return ways_[node].surveyed != 0 ? ways_[node] : survey_now(node, work);
  }
  void mark_link_exit(Node node) { ways_[node].link_exit = 1; }
  // Drops what it knows of the nodes that an edit of these cells can affect. False if none was.
  bool forget(CellRect cells);

  static void fields(auto& self, auto& archive) {
    archive(self.rows_made_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive(self.ways_, self.places_);
    }
  }

 private:
  // Squares are numbered row by row, with a border of closed ones round the map.
  using Square = std::uint32_t;
  struct Measured {
    Place place;
    int factor = 0;
  };

  Cell square_at(Vec2 at) const {
    const Coord to_corner = pitch() / 2 - offset_;
    return {((at.x + to_corner) >> shift_) + 1, ((at.y + to_corner) >> shift_) + 1};
  }
  Vec2 centre_of(Square square) const {
    const auto across = static_cast<Square>(across_);
    return {(static_cast<Coord>(square % across) - 1) * pitch() + offset_,
            (static_cast<Coord>(square / across) - 1) * pitch() + offset_};
  }
  Node first_in(Square square) const { return has_floors() ? first_[square] : square; }
  void index_row(int y);
  Node on_floor(Square square, Coord height) const;
  void for_nodes(Vec2 low, Vec2 high, auto visit) const;
  Measured measure(Node node, Work& work) const;
  Ways survey_now(Node node, Work& work);
  bool can_step(Node from, Node to, Work& work) const;

  const Navigator* navigator_ = nullptr;
  ProfileId profile_ = 0;
  Coord radius_ = 0;
  Coord offset_ = 0;  // of a node within its square, along both axes
  int shift_ = kCellShift, across_ = 0, down_ = 0;
  int rows_made_ = 0;
  std::array<int, 8> strides_{};
  std::vector<Ways> ways_;

  // Only on a level.
  std::vector<Node> first_;  // by square, and one more
  std::vector<Square> square_of_;
  std::vector<Place> places_;
};

}  // namespace tickmarch::sim
