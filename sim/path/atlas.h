// Several navigators behind one face: a chart of the map for each team that knows it differently.
// Profile id n * kProfilesPerChart + p is profile p on chart n.
#pragma once

#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

using NavGraphId = std::uint32_t;
inline constexpr ProfileId kProfilesPerChart = 32;

class Atlas final : public Navigator {
 public:
  explicit Atlas(std::vector<std::unique_ptr<Navigator>> charts) : charts_(std::move(charts)) {}

  const Navigator& chart(NavGraphId id) const { return *charts_[id]; }
  void edit(NavGraphId id, const maps::Edit& edit) { charts_[id]->edit(edit); }

  void edit(const maps::Edit& edit) override;
  Work repair(Work budget) override;
  bool ready() const override;
  bool settled() const override;
  std::unique_ptr<Search> make_search() const override;

  std::uint32_t region(ProfileId id, Place place) const override {
    return of(id).region(id % kProfilesPerChart, place);
  }
  Place nearest_reachable(ProfileId id, Place from, Place goal, Work& work) const override {
    return of(id).nearest_reachable(id % kProfilesPerChart, from, goal, work);
  }
  Place guess(ProfileId id, Place from, Place goal) const override {
    return of(id).guess(id % kProfilesPerChart, from, goal);
  }
  Work tighten(ProfileId id, Route& route, std::uint32_t wanted) const override {
    return of(id).tighten(id % kProfilesPerChart, route, wanted);
  }
  std::optional<std::int64_t> line_cost(ProfileId id, Place from, Place to,
                                        Work& work) const override {
    return of(id).line_cost(id % kProfilesPerChart, from, to, work);
  }
  bool has_floors() const override { return charts_.front()->has_floors(); }
  Place slide(ProfileId id, Place from, Vec2 to) const override {
    return of(id).slide(id % kProfilesPerChart, from, to);
  }
  int factor_at(ProfileId id, Place place) const override {
    return of(id).factor_at(id % kProfilesPerChart, place);
  }

 private:
  const Navigator& of(ProfileId id) const { return *charts_[id / kProfilesPerChart]; }

  std::vector<std::unique_ptr<Navigator>> charts_;
};

}  // namespace tickmarch::sim
