// Makes a graph from its baked form, and keeps it up to date with edits, in small steps.
#pragma once

#include <deque>
#include <vector>

#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/navmesh/tile_builder.h"
#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

class Builder {
 public:
  Builder(Graph& graph, const maps::Floors& floors, const maps::Body& body);

  // Counts `polygons_left` down. False if that is not enough.
  bool load(maps::BakedMesh baked, std::size_t& polygons_left);

  // After the floors have changed there.
  void mark(CellRect cells);
  Work step();
  bool ready() const { return stage_ == Stage::Idle && graph_.landmarks.usable(); }
  bool settled() const { return stage_ == Stage::Idle && graph_.landmarks.settled(); }

 private:
  enum class Stage {
    Idle,
    // For each marked tile:
    NextTile,
    Cut,
    FloodBefore,
    Inherit,
    Part,
    Join,
    FloodAfter,
    // Then once:
    AttachLinks,
    FloodAll,
    FollowLinks,
  };

  void enter(Stage stage);
  Work next_tile();
  Work cut();
  Work flood_before();
  Work inherit();
  Work part();
  Work join();
  Work flood_after();
  Work attach_links();
  Work flood_all();
  Work follow_links();
  void list_parts_round_tile(std::vector<Label>& parts);
  Work adopt_portals();

  Graph& graph_;
  const maps::Floors& floors_;
  maps::TileCutter cutter_;
  std::deque<int> marked_;
  std::vector<bool> is_marked_;

  Stage stage_ = Stage::Idle;
  std::size_t index_ = 0;  // how far the stage has got
  Cell tile_;
  Flood flood_;
  std::vector<Label> parts_before_, parts_after_, inherited_;
  bool labels_stale_ = false;
  LinkReach links_;
};

}  // namespace tickmarch::sim::mesh
