// Keeps track of the armies: the units of one order that walk one way together, if they are enough
// to be traffic. An order that is split between ways has an army on each.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/orders/order_queues.h"
#include "tickmarch/sim/traffic/centre_line.h"
#include "tickmarch/sim/traffic/forecast.h"
#include "tickmarch/sim/traffic/way_finder.h"

namespace tickmarch::sim {

struct Army {
  static constexpr std::uint32_t kTeamBits = 5;

  std::uint32_t id = 0;  // its serial number in its team, and then the team
  GroupId group = kNone;
  bool flies = false;
  bool is_plain_move = false;
  // Until Armies::drop_former_members(), it lists units that have left or died, whose slots may
  // hold anything.
  std::vector<UnitId> members;
  Way way;
  ViaPoints via;  // that the way goes by
  CentreLine centre_line;
  // It keeps to its way until its tail is this far along, so that it cannot flip between two.
  Coord committed_until = INT32_MIN;
  Tick created_tick = 0, plan_tick = 0, next_plan_tick = 0, next_guide_tick = 0;
  Work guide_work = 0;   // at its last turn
  Tick quiet_until = 0;  // it needs no decision before then, unless another army sets out
  GroupId waits_for = kNone;
  Tick wait_ends_tick = 0;      // at the latest
  std::int32_t late_ticks = 0;  // by which the wait holds its front back
  bool way_is_stale = true;
  bool is_paced = false;  // whether some members have a pace limit from traffic

  TeamId team() const { return id & ((1U << kTeamBits) - 1); }
  std::uint32_t serial() const { return id >> kTeamBits; }

  static void fields(auto& self, auto& archive) {
    archive(self.id, self.group, self.flies, self.is_plain_move, self.guide_work, self.quiet_until,
            self.members, self.way, self.via, self.centre_line, self.committed_until,
            self.created_tick, self.plan_tick, self.next_plan_tick, self.next_guide_tick,
            self.waits_for, self.wait_ends_tick, self.late_ticks, self.way_is_stale, self.is_paced);
  }
};

class Armies {
 public:
  // Smaller groups are left to the rules between neighbours.
  static constexpr int kFewestMembers = 16;
  static constexpr int kMostInATeam = 256;

  Armies(const MovementTuning& tuning, const Units& units, const OrderQueues& orders)
      : tuning_(tuning), units_(units), orders_(orders) {}

  void resize(UnitId unit_count) { army_of_.resize(unit_count); }
  // The unit has set out on its current order, and leaves any army that it was in.
  void set_out(UnitId unit);
  // The unit is gone.
  void forget(UnitId unit) { army_of_[unit] = 0; }
  bool has_recruits(TeamId team) const { return !recruits_[team].empty(); }

  // Different teams' armies may be changed on different threads at once.
  //
  // Drops the members that have ended their walk, and returns the work.
  Work drop_former_members(Army& army) const;
  // Puts the units that have set out into armies. Returns whether any army is new.
  bool enlist_recruits(TeamId team, Tick now, Work& work);
  // Makes a new army of units that have been taken out of another's members.
  Army& split_off(TeamId team, const Army& from, std::vector<UnitId> members);

  std::vector<Army>& of(TeamId team) { return armies_[team]; }
  const std::vector<Army>& of(TeamId team) const { return armies_[team]; }

  // Whether traffic may change its way and its pace. A formation keeps its own, and the others
  // make room for it.
  bool is_steered(const Army& army) const {
    return tuning_.avoid_traffic != 0 && army.is_plain_move &&
           army.members.size() >= kFewestMembers;
  }
  // The member that stands for an army: of the profile that most have, the nearest to the middle.
  // A large army is judged by a sample.
  UnitId typical_member(const Army& army) const;
  // The army must have a way.
  Column column_of(const Army& army, Work& work) const;

  static void fields(auto& self, auto& archive) {
    archive(self.army_of_, self.last_serials_);
    for (auto& recruits : self.recruits_) archive(recruits);
    for (auto& armies : self.armies_) archive(armies);
  }

 private:
  static constexpr std::uint32_t kRecruit = kNone;

  bool is_under_way(UnitId unit) const;
  bool is_member(UnitId unit, const Army& army) const;
  bool enlist(TeamId team, std::vector<UnitId> recruits, Tick now, std::int64_t& room);
  void add_members(Army& army, std::span<const UnitId> units);

  const MovementTuning& tuning_;
  const Units& units_;
  const OrderQueues& orders_;
  std::vector<std::uint32_t> army_of_;  // by unit: an army's id, kRecruit or 0
  std::array<std::vector<UnitId>, kMaxPlayers + 1> recruits_;  // by team
  std::array<std::uint32_t, kMaxPlayers + 1> last_serials_{};
  std::array<std::vector<Army>, kMaxPlayers + 1> armies_;
};

}  // namespace tickmarch::sim
