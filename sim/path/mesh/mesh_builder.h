// Makes a graph from its baked form, and keeps it up to date with edits, in small steps.
#pragma once

#include <deque>
#include <vector>

#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/navmesh/tile_builder.h"
#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

class MeshBuilder {
 public:
  MeshBuilder(MeshGraph& graph, const maps::Floors& floors, const maps::BakeProfile& profile);

  // Counts `polygons_left` down. False if that is not enough.
  bool load(maps::BakedMesh baked, std::size_t& polygons_left);

  // After the floors have changed there.
  void invalidate(CellRect cells);
  Work step();
  bool ready() const { return phase_ == Phase::Idle && graph_.landmarks.usable(); }
  bool settled() const { return phase_ == Phase::Idle && graph_.landmarks.settled(); }

 private:
  enum class Phase {
    Idle,
    // For each marked tile:
    NextTile,
    BuildTile,
    FloodBefore,
    Inherit,
    Disconnect,
    Connect,
    FloodAfter,
    // Then once:
    AttachLinks,
    FloodAll,
    FollowLinks,
  };

  void enter(Phase phase);
  Work next_tile();
  Work build_tile();
  Work flood_before();
  Work inherit();
  Work disconnect();
  Work connect();
  Work flood_after();
  Work attach_links();
  Work flood_all();
  Work follow_links();
  void list_components_around_tile(std::vector<RegionId>& components);
  Work adopt_portals();

  MeshGraph& graph_;
  const maps::Floors& floors_;
  maps::TileBuilder tile_builder_;
  std::deque<int> dirty_;
  std::vector<bool> is_dirty_;

  Phase phase_ = Phase::Idle;
  std::size_t index_ = 0;  // how far the stage has got
  Cell tile_;
  ComponentFlood flood_;
  std::vector<RegionId> components_before_, components_after_, inherited_;
  bool labels_stale_ = false;
  LinkReachability links_;
};

}  // namespace tickmarch::sim::mesh
