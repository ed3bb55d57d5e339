#include "tickmarch/sim/path/atlas.h"

#include <algorithm>

namespace tickmarch::sim {
namespace {

class AtlasSearch final : public Search {
 public:
  AtlasSearch(const Atlas& atlas, std::size_t chart_count)
      : atlas_(atlas), searches_(chart_count) {}

  void begin(ProfileId profile, std::span<const Place> starts, Place goal) override {
    const NavGraphId chart = profile / kProfilesPerChart;
    if (!searches_[chart]) searches_[chart] = atlas_.chart(chart).make_search();
    current_ = searches_[chart].get();
    current_->begin(profile % kProfilesPerChart, starts, goal);
  }
  Work advance(Work budget) override { return current_->advance(budget); }
  bool done() const override { return current_->done(); }
  Route& route(std::size_t start_index) override { return current_->route(start_index); }

 private:
  const Atlas& atlas_;
  std::vector<std::unique_ptr<Search>> searches_;
  Search* current_ = nullptr;
};

}  // namespace

void Atlas::edit(const maps::Edit& edit) {
  for (const auto& chart : charts_) chart->edit(edit);
}

Work Atlas::repair(Work budget) {
  if (charts_.size() == 1) return charts_.front()->repair(budget);
  // One step at a time, so that the choice of chart does not depend on how the work is sliced.
  Work spent = 0;
  while (spent < budget) {
    auto next = std::ranges::find_if_not(charts_, &Navigator::ready);
    if (next == charts_.end()) next = std::ranges::find_if_not(charts_, &Navigator::settled);
    if (next == charts_.end()) break;
    spent += (*next)->repair(1);
  }
  return spent;
}

bool Atlas::ready() const { return std::ranges::all_of(charts_, &Navigator::ready); }
bool Atlas::settled() const { return std::ranges::all_of(charts_, &Navigator::settled); }

std::unique_ptr<Search> Atlas::make_search() const {
  return std::make_unique<AtlasSearch>(*this, charts_.size());
}

}  // namespace tickmarch::sim
