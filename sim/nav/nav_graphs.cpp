#include "tickmarch/sim/nav/nav_graphs.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::sim {

NavGraphs::NavGraphs(const Setup& setup, std::span<const TeamId> teams, Navigators navigators)
    : setup_(setup),
      graphs_(std::move(navigators)),
      teams_(teams.begin(), teams.end()),
      unseen_(setup.team_graphs ? teams.size() : 0) {
  for (std::size_t i = 0; i < teams.size(); ++i)
    id_of_team_[teams[i]] = static_cast<std::uint8_t>(i);
}

NavGraphs::NavGraphs(const Setup& setup, std::span<const TeamId> teams, const Navigator& prepared)
    : NavGraphs(setup, teams, Navigators(std::max<std::size_t>(teams.size(), 1))) {
  for (std::unique_ptr<Navigator>& graph : graphs_) graph = prepared.clone();
}

void NavGraphs::enqueue(const GraphEdit& edit) {
  edits_.push_back(edit);
  edits_hash_ = hash_bytes(&edit, sizeof edit, edits_hash_);
}

void NavGraphs::edit(NavGraphId graph, const maps::Edit& edit, bool of_structure) {
  unseen_.empty() ? enqueue({graph, edit}) : unseen_[graph].add(edit, of_structure);
}

void NavGraphs::reveal_edits(TeamId team, std::span<const CellRect> newly_seen,
                             const std::function<bool(CellRect)>& sees_any) {
  if (unseen_.empty()) return;
  unseen_[id_of_team_[team]].take_seen(newly_seen, sees_any, revealed_);
  for (const maps::Edit& edit : revealed_) enqueue({id_of_team_[team], edit});
}

Work NavGraphs::repair(Work budget) {
  Work spent = 0;
  // Later edits wait for the next repair, so that a stream of them cannot keep this one from
  // ending.
  if (!mid_repair()) {
    // Besides its cells, an edit may copy shared pages. On a navmesh it visits the floors around
    // it.
    const Work edit_work = setup_.graph == Graph::Navmesh ? 4000 : 500;
    while (applied_count_ < reported_count_ + edits_.size() && spent < budget) {
      const auto& [graph, edit] = edits_[applied_count_++ - reported_count_];
      graphs_[graph]->edit(edit);
      spent += edit_work + Work{edit.cells.high.x - edit.cells.low.x + 1} *
                               (edit.cells.high.y - edit.cells.low.y + 1);
    }
  }
  // In small slices, since a navigator spends what is left of a budget on improvements.
  constexpr Work kSlice = 1000;
  for (NavGraphId graph = 0; graph < size(); ++graph) {
    while (!graphs_[graph]->ready() && spent < budget)
      spent += graphs_[graph]->repair(std::min(kSlice, budget - spent));
  }
  if (std::ranges::all_of(graphs_, &Navigator::ready)) repaired_count_ = applied_count_;
  return spent;
}

// A graph's share is the same whatever the others need. Otherwise a team could tell from its own
// routes that another has seen an edit.
Work NavGraphs::improve(Work budget) {
  constexpr Work kOneShareIn = 16, kMostToShare = 4;
  const Work share = setup_.path_budget / kOneShareIn / std::min<Work>(size(), kMostToShare) + 1;
  Work spent = 0;
  for (NavGraphId graph = 0; graph < size() && spent < budget; ++graph) {
    if (!graphs_[graph]->settled())
      spent += graphs_[graph]->repair(std::min(share, budget - spent));
  }
  return spent;
}

std::span<const GraphEdit> NavGraphs::take_repaired() {
  const std::uint64_t first = std::exchange(reported_count_, repaired_count_);
  const auto edits = std::span(edits_).first(repaired_count_ - first);
  repaired_.clear();
  for (NavGraphId graph = 0; graph < size(); ++graph) {
    constexpr int kMostToTellApart = 16;
    const bool merges = std::ranges::count(edits, graph, &GraphEdit::graph) > kMostToTellApart;
    std::array<std::optional<maps::Edit>, 2> merged;  // what was blocked, and what was opened
    const auto report = [&](const maps::Edit& edit) {
      if (!merges) repaired_.push_back({graph, edit});
      std::optional<maps::Edit>& all = merged[edit.kind == maps::EditKind::Block ? 0 : 1];
      all = {edit.kind, maps::including(maps::including(all.value_or(edit).cells, edit.cells.low),
                                        edit.cells.high)};
    };
    for (const auto& [on, edit] : edits) {
      if (on != graph) continue;
      const bool paints = edit.kind == maps::EditKind::Paint;
      if (paints) report({maps::EditKind::Block, edit.cells});
      report(paints ? maps::Edit{maps::EditKind::Clear, edit.cells} : edit);
    }
    for (const std::optional<maps::Edit>& all : merged) {
      if (merges && all) repaired_.push_back({graph, *all});
    }
  }
  edits_.erase(edits_.begin(), edits_.begin() + std::ssize(edits));
  return repaired_;
}

void NavGraphs::save_navigators(Writer& writer) const {
  for (const std::unique_ptr<Navigator>& graph : graphs_) graph->save(writer);
}

void NavGraphs::load_navigators(Reader& reader) {
  for (const std::unique_ptr<Navigator>& graph : graphs_) graph->load(reader);
}

NavGraphs::Navigators NavGraphs::clone_navigators() const {
  Navigators clones;
  for (const std::unique_ptr<Navigator>& graph : graphs_) clones.push_back(graph->clone());
  return clones;
}

}  // namespace tickmarch::sim
