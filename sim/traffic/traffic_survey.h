// One team's traffic at one moment: its standing units and the forecasts of all its armies, in a
// TrafficMap. It is filled afresh for each review.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/traffic/armies.h"

namespace tickmarch::sim {

class TrafficSurvey {
 public:
  TrafficSurvey(TeamId team, const maps::Terrain& terrain, const Units& units, const Armies& armies)
      : team_(team), units_(units), armies_(armies), map_(terrain) {}

  void clear();
  // Enters some of the standing units from `next` on, and moves that on. True after the last.
  bool enter_standing(UnitId& next, Work& work);
  // Enters the team's army with that index, in place of any earlier entry. It must list no former
  // member.
  void enter(std::size_t index, Tick now, Work& work);

  // An army with no way is not entered.
  bool has(std::size_t index) const { return column_of_army_[index] != kNone; }
  // Returns the army's column. Those that decide after it no longer count on it to move over.
  Column take_turn(std::size_t index);

  const TrafficMap& map() const { return map_; }
  // By Visit::army.
  std::span<const Column> columns() const { return columns_; }
  const Army& army_of(std::uint32_t column) const {
    return armies_.of(team_)[army_of_column_[column]];
  }

  static void fields(auto& self, auto& archive) {
    archive(self.map_, self.column_of_army_, self.army_of_column_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) archive(self.columns_);
  }

 private:
  TeamId team_;
  const Units& units_;
  const Armies& armies_;

  TrafficMap map_;
  // An army gets a new column each time that it is entered.
  std::vector<Column> columns_;
  std::vector<std::uint32_t> column_of_army_, army_of_column_;
};

}  // namespace tickmarch::sim
