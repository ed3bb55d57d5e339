// The match's nav graphs, and their repair after edits.
//
// Without fog all teams share one graph. Under fog each team has its own, which shows an edit only
// once the team has seen it; otherwise a route would give away an unseen building. The teams'
// graphs are clones of one, and share all that their edits have not changed. They also have their
// own if there are gates, which may be open to some teams only.
//
// A graph must not change under a search, so edits wait here until the request queue calls
// repair().
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/sim/nav/unseen_edits.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

using NavGraphId = std::uint32_t;

struct GraphEdit {
  NavGraphId graph = 0;
  maps::Edit edit;
};

class NavGraphs {
 public:
  using Navigators = std::vector<std::unique_ptr<Navigator>>;

  // Takes one navigator for each of `teams`, or a single shared one if `teams` is empty.
  NavGraphs(const Setup& setup, std::span<const TeamId> teams, Navigators navigators);
  // The same, with clones of a prepared graph.
  NavGraphs(const Setup& setup, std::span<const TeamId> teams, const Navigator& prepared);

  NavGraphId size() const { return static_cast<NavGraphId>(graphs_.size()); }
  NavGraphId id_of_team(TeamId team) const { return id_of_team_[team]; }
  NavGraphId id_of(PlayerId player) const { return id_of_team(setup_.team_of(player)); }
  TeamId team_of(NavGraphId id) const { return teams_.empty() ? 0 : teams_[id]; }  // 0 if shared
  const Navigator& operator[](NavGraphId id) const { return *graphs_[id]; }
  const Navigator& of(PlayerId player) const { return *graphs_[id_of(player)]; }

  // `of_structure` is as for UnseenEdits::add().
  void edit(NavGraphId graph, const maps::Edit& edit, bool of_structure);
  // The graph takes it without waiting for its team to see it.
  void edit_at_once(NavGraphId graph, const maps::Edit& edit) { enqueue({graph, edit}); }
  // As in World.
  void reveal_edits(TeamId team, std::span<const CellRect> newly_seen,
                    const std::function<bool(CellRect)>& sees_any);

  bool up_to_date() const { return repaired_count_ == reported_count_ + edits_.size(); }
  // Whether a repair has begun and not ended. No search may run then.
  bool mid_repair() const { return repaired_count_ != applied_count_; }

  // Both return the work spent, and neither may be called while a search is under way. improve()
  // does the work that only makes searches faster or better. It takes a small share of the path
  // budget, so that a tick with no searches stays cheap.
  Work repair(Work budget);
  Work improve(Work budget);

  // The edits whose repair has ended since the last call, by graph. If a graph has many, they are
  // merged into one box of each kind, so that the cost of reacting does not grow with their number.
  // Paint may both close and open ground, and comes as one edit of each kind.
  std::span<const GraphEdit> take_repaired();

  static void fields(auto& self, auto& archive) {
    archive(self.edits_hash_, self.applied_count_, self.repaired_count_, self.reported_count_,
            self.unseen_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) archive(self.edits_);
  }
  // The fields leave out the navigators, which are either saved and loaded, or cloned.
  void save_navigators(Writer& writer) const;
  void load_navigators(Reader& reader);
  Navigators clone_navigators() const;

 private:
  void enqueue(const GraphEdit& edit);

  const Setup& setup_;
  Navigators graphs_;
  std::vector<TeamId> teams_;
  std::array<std::uint8_t, kMaxPlayers + 1> id_of_team_{};
  std::vector<UnseenEdits> unseen_;   // by graph; empty without fog
  std::vector<maps::Edit> revealed_;  // scratch
  std::vector<GraphEdit> repaired_;   // scratch
  std::vector<GraphEdit> edits_;      // those that take_repaired() has yet to return
  std::uint64_t edits_hash_ = 0;
  // How many edits in all were given to a navigator, fully repaired, and returned by
  // take_repaired().
  std::uint64_t applied_count_ = 0, repaired_count_ = 0, reported_count_ = 0;
};

}  // namespace tickmarch::sim
