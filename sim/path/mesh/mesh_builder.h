// Loads a MeshGraph from its baked form, and repairs it after edits in steps of bounded work.
//
// A dirty tile is rebuilt as rectangles. The components of the 3 by 3 tiles around it are
// flood-filled before and after, and the whole map is relabelled only if they differ.
#pragma once

#include <deque>
#include <vector>

#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/navmesh/tile_builder.h"
#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

class MeshBuilder {
 public:
  MeshBuilder(MeshGraph& graph, const Profile& profile);
  // A copy for a copy of the graph.
  MeshBuilder(MeshBuilder other, MeshGraph& graph);

  // Loads the polygons, and subtracts their number from `polygons_left`. Returns false if it has
  // too many polygons or portals.
  bool load(maps::BakedMesh baked, std::size_t& polygons_left, const Preparation& preparation);
  // Builds the rest on the calling thread, and lets copies share all the tables.
  void finish(const Preparation& preparation);

  // Marks the tiles that an edit of these cells can affect. The floors must already be edited.
  void invalidate(CellRect cells);
  Work step();
  // As in Navigator.
  bool ready() const { return phase_ == Phase::Idle && graph_->landmarks.usable(); }
  bool settled() const { return phase_ == Phase::Idle && graph_->landmarks.settled(); }

  // Load it before its graph, whose labels it may have swapped with those of the flood.
  template <class Archive>
  static void fields(auto& self, Archive& archive) {
    bool swapped = self.labels_swapped_;
    archive(swapped);
    if constexpr (Archive::kLoads) {
      if (swapped != self.labels_swapped_) self.swap_labels();
    }
    archive(self.tile_builder_, self.dirty_, self.is_dirty_, self.phase_, self.index_, self.tile_,
            self.flood_, self.components_before_, self.components_after_, self.inherited_,
            self.labels_stale_, self.links_);
  }

 private:
  enum class Phase {
    Idle,
    // For each dirty tile:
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
  void swap_labels();

  MeshGraph* graph_;
  maps::TileBuilder tile_builder_;
  std::deque<int> dirty_;
  std::vector<bool> is_dirty_;

  Phase phase_ = Phase::Idle;
  std::size_t index_ = 0;  // how far the phase has got
  Cell tile_;
  ComponentFlood flood_;
  std::vector<RegionId> components_before_, components_after_, inherited_;
  bool labels_stale_ = false;
  bool labels_swapped_ = false;  // an odd number of times since finish()
  LinkReachability links_;
};

}  // namespace tickmarch::sim::mesh
