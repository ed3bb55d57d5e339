#include "tickmarch/sim/queue/request_queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

// A search costs the x of its goal, and a repair 50, in steps of 1.
class PricedNavigator final : public Navigator {
 public:
  void save(Writer& /*writer*/) const override {}
  void load(Reader& /*reader*/) override {}
  class PricedSearch final : public Search {
   public:
    explicit PricedSearch(int& under_way) : under_way_(under_way) {}
    void begin(ProfileId, std::span<const Place>, Place goal) override {
      left_ = goal.at.x - 1;  // the queue charges 1 for beginning
      ++under_way_;
    }
    Work advance(Work budget) override {
      const Work spent = std::min(budget, left_);
      left_ -= spent;
      if (done()) --under_way_;
      return spent;
    }
    bool done() const override { return left_ == 0; }
    Route& route(std::size_t) override { return route_; }

   private:
    int& under_way_;
    Work left_ = 0;
    Route route_;
  };

  void edit(const maps::Edit&) override {
    EXPECT_EQ(under_way_, 0);
    repair_left_ += 50'000;
  }
  Work repair(Work budget) override {
    const Work spent = std::min(budget, repair_left_);
    repair_left_ -= spent;
    return spent;
  }
  bool ready() const override { return repair_left_ == 0; }
  bool settled() const override { return ready(); }
  std::unique_ptr<Navigator> clone() const override {
    return std::make_unique<PricedNavigator>(*this);
  }
  std::unique_ptr<Search> make_search() const override {
    return std::make_unique<PricedSearch>(under_way_);
  }
  std::uint32_t region(ProfileId, Place) const override { return 1; }
  Place nearest_reachable(ProfileId, Place, Place goal, Work&) const override {
    EXPECT_TRUE(ready());
    return goal;
  }
  Place guess(ProfileId, Place, Place goal) const override { return goal; }
  Work tighten(ProfileId, Route&, std::uint32_t) const override { return 0; }
  std::optional<std::int64_t> line_cost(ProfileId, Place, Place, Work&) const override { return 0; }

 private:
  mutable int under_way_ = 0;
  Work repair_left_ = 0;
};

Units with_units(int players, int each) {
  Units units(Setup{.unit_types = {{}}});
  units.resize(players * each);
  for (UnitId unit = 0; unit < units.size(); ++unit)
    units.put(unit, {static_cast<PlayerId>(1 + unit / each)});
  return units;
}

struct Rig {
  Rig(int players, int each) : units(with_units(players, each)), served(units.size()) {
    queue.resize(units.size());
  }

  void ask(const std::vector<UnitId>& group, Coord cost) {
    queue.submit({.goal = {{cost, 0}}}, group, now);
  }
  Work serve(Work budget) {
    return queue.serve(budget, now++, threads, [&](SearchJob& job) {
      for (const SearchJob::Member& member : job.members) {
        ++served[member.unit];
        order.push_back(member.unit);
      }
    });
  }
  // As a world does it.
  Work charge_and_serve(Work budget) {
    const Work charged = queue.charge_newcomers(budget, now);
    return charged + serve(budget - charged);
  }
  Work longest_wait(PlayerId player) const { return std::ssize(queue.waits(player, now)) - 1; }

  Units units;
  Setup setup;
  NavGraphs graph{setup, {}, [] {
                    NavGraphs::Navigators navigators;
                    navigators.push_back(std::make_unique<PricedNavigator>());
                    return navigators;
                  }()};
  RequestQueue queue{units, graph};
  ThreadPool threads{1};
  Tick now = 0;
  std::vector<int> served;
  std::vector<UnitId> order;
};

TEST(RequestQueue, WithASliverAndEveryTargetChangingTheLastIsServedAsOftenAsTheFirst) {
  // From a few searches a tick down to a search every few ticks.
  for (const Work budget : {350, 100, 30}) {
    Rig rig(1, 100);
    Random random(budget);
    for (int tick = 0; tick < 3000; ++tick) {
      for (UnitId unit = 0; unit < 100; ++unit) rig.ask({unit}, random.between(50, 150));
      ASSERT_LE(rig.serve(budget), budget);
    }
    const auto [least, most] = std::ranges::minmax(rig.served);
    EXPECT_GE(least, budget * 3000 / 100 / 100 * 9 / 10);
    EXPECT_LE(most - least, 1);
  }
}

TEST(RequestQueue, ANewOrderKeepsItsPlaceAndAge) {
  Rig rig(1, 4);
  for (UnitId unit = 0; unit < 3; ++unit) rig.ask({unit}, 10);
  rig.serve(10);
  rig.ask({3}, 10);
  rig.ask({1}, 10);
  for (int tick = 0; tick < 3; ++tick) rig.serve(10);
  EXPECT_EQ(rig.order, (std::vector<UnitId>{0, 1, 2, 3}));
  EXPECT_EQ(rig.queue.waits(1, rig.now), (std::vector<std::uint64_t>{0, 1, 1, 2}));
}

TEST(RequestQueue, AGroupCostsOneSearchAndStandsWhereItsOldestStood) {
  Rig rig(1, 5);
  for (UnitId unit = 0; unit < 4; ++unit) rig.ask({unit}, 10);
  rig.ask({4, 3, 1}, 10);
  rig.queue.cancel(0);
  EXPECT_EQ(rig.queue.depth(), 2);
  EXPECT_EQ(rig.serve(1000), 20 + 2 * kMemberWork);
  EXPECT_EQ(rig.order, (std::vector<UnitId>{4, 3, 1, 2}));
}

TEST(RequestQueue, WhatOnePlayerLeavesOthersUse) {
  Rig rig(3, 100);
  rig.ask({0}, 100);
  for (UnitId unit = 100; unit < 300; ++unit) rig.ask({unit}, unit < 200 ? 10 : 90);
  EXPECT_EQ(rig.serve(1000), 1000);
  const auto served_of = [&](int first) {
    return std::accumulate(&rig.served[first], &rig.served[first] + 100, 0);
  };
  EXPECT_EQ(served_of(0), 1);
  EXPECT_EQ(served_of(100), 45);
  EXPECT_EQ(served_of(200), 5);
}

TEST(RequestQueue, EditsOnEveryTickStarveNeitherRepairsNorSearches) {
  Rig rig(1, 10);
  std::size_t repaired = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    if (tick % 4 == 0) rig.graph.edit(0, {}, false);
    for (UnitId unit = 0; unit < 10; ++unit) rig.ask({unit}, 70'000);
    rig.serve(20'000);
    repaired += rig.graph.take_repaired().size();
  }
  EXPECT_GT(repaired, 740);
  EXPECT_GT(std::ranges::min(rig.served), 20);
}

TEST(RequestQueue, ABurstOfOrdersIsPaidFromItsOwnPlayersShare) {
  Rig rig(2, 100);
  for (UnitId unit = 100; unit < 200; ++unit) rig.ask({unit}, 1000);
  rig.serve(0);
  for (UnitId unit = 0; unit < 20; ++unit) rig.ask({unit}, 1000);
  EXPECT_EQ(rig.charge_and_serve(20'000), 20'000);
  EXPECT_EQ(std::accumulate(&rig.served[0], &rig.served[100], 0),
            (10'000 - 20 * kNewcomerWork) / 1000);
  EXPECT_EQ(std::accumulate(rig.served.begin() + 100, rig.served.end(), 0), 10);
}

TEST(RequestQueue, UnitsThatLeaveTheLineAndJoinItAgainHoldARequestUpOnlyOnce) {
  Rig rig(1, 100);
  rig.ask({0}, 4250);
  rig.ask({1}, 1000);
  for (int tick = 0; tick < 6; ++tick) {
    for (UnitId unit = 2; unit < 100; ++unit) {
      rig.queue.cancel(unit);
      rig.ask({unit}, 10);
    }
    // The first tick leaves a quarter for searches, and the others all.
    rig.charge_and_serve(1000);
    EXPECT_EQ(rig.served[1], tick == 5 ? 1 : 0);
  }
}

// The bound in docs/movement.md: with N units, each search at most S, P players asking and a budget
// of B, no unit waits longer than ceil((N + 1) S P / B) + 1 ticks, whatever anyone orders.
// S includes the charges for a newcomer, and for the other member of a pair.
TEST(RequestQueue, NoWaitPassesTheStatedBound) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const int players = random.between(1, 6), each = random.between(1, 60);
    const int dearest = random.between(2, seed % 2 == 0 ? 300 : 90'000);
    const Work budget = random.between(dearest / 4 + 1, dearest * 20);
    Rig rig(players, each);
    for (int tick = 0; tick < 400; ++tick) {
      for (int orders = random.below(2 * players * each); orders > 0; --orders) {
        const int first = random.below(players * each),
                  other = first / each * each + random.below(each);
        std::vector<UnitId> group{static_cast<UnitId>(first)};
        if (other != first && random.below(8) == 0) group.push_back(other);
        rig.ask(group, random.below(2) == 0 ? dearest : random.between(2, dearest));
      }
      ASSERT_LE(seed % 4 < 2 ? rig.serve(budget) : rig.charge_and_serve(budget), budget) << seed;
    }
    const Work most = dearest + kMemberWork + (seed % 4 < 2 ? 0 : kNewcomerWork);
    const Work bound = (Work{each + 1} * most * players + budget - 1) / budget + 1;
    EXPECT_LE(rig.longest_wait(0), bound) << seed;
  }
}

}  // namespace
}  // namespace tickmarch::sim
