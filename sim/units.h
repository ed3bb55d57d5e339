// What every system knows about the units: where they are, whose they are, and the states of their
// two machines. Each system keeps whatever else it needs in arrays of its own, with the same index.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <span>
#include <vector>

#include "tickmarch/sim/base/angles.h"
#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/setup.h"
#include "tickmarch/sim/states.h"

namespace tickmarch::sim {

// Speeds that accelerate are kept this much finer than a Coord a tick.
inline constexpr int kSpeedShift = 8;

// A unit cannot push one that is heavier by this much, which is twice the mass.
inline constexpr int kWeightsPerDoubling = 4;

// Units that are further apart in height than this are on different floors.
inline constexpr Coord kFloorGap = kCell * 3 / 2;

// The greatest right of way, and the greatest that an order gives. Those between are for units
// that are leaving dead ends. See Mover.
inline constexpr std::int32_t kMaxPriority = 4095;
inline constexpr std::int32_t kMaxOrderPriority = kMaxPriority - 64;
// A pace limit that holds nobody back.
inline constexpr Coord kNoPaceLimit = kMaxSpeed;

// In a step shorter than this, rounding would decide the direction.
inline constexpr Coord kShortestStep = 3;

// How a type of unit moves, with speeds given for one tick. A unit that has been given a speed of
// its own has a variant of its type's body.
struct Body {
  Coord radius = 0;
  Coord step = 0;          // at full speed on plain ground
  Coord longest_step = 0;  // with the push of others
  // The radius of the ground that it covers in a tick, about the middle of its step.
  Coord extent = 0;
  Coord acceleration = 0;  // shifted by kSpeedShift; 0 is no limit
  Vec2 turn;               // the direction that is one tick's turn right of +x; zero is no limit
  int weight = 0;          // the logarithm of its mass
  ProfileId profile = 0;
  int movement_class = 0;
  std::uint8_t type = 0;
  bool flies = false;
  bool structure = false;  // none of the above applies

  bool has_inertia() const { return acceleration != 0 || turn != Vec2{}; }
};

inline void resize_all(UnitId count, auto&... arrays) { (arrays.resize(count), ...); }

// The mean of the points that `point_of` gives for the items, of which there must be some.
Vec2 mean_of(const auto& items, auto point_of) {
  std::int64_t x = 0, y = 0;
  for (const auto& item : items) {
    const Vec2 point = point_of(item);
    x += point.x;
    y += point.y;
  }
  return {static_cast<Coord>(x / std::ssize(items)), static_cast<Coord>(y / std::ssize(items))};
}

// `seen_by` is as for World::step.
inline bool is_seen(std::span<const std::uint16_t> seen_by, UnitId unit, TeamId by) {
  return seen_by.empty() || (seen_by[unit] & team_bit(by)) != 0;
}

// One array for each field, indexed by unit id.
class Units {
 public:
  // It starts with no units.
  explicit Units(const Setup& setup);

  UnitId size() const { return static_cast<UnitId>(x.size()); }
  void resize(UnitId count);
  void put(UnitId unit, const Spawn& spawn);
  void take_away(UnitId unit);
  // The Mover moves a unit that is on the map, and keeps the index up to date.
  void set_place(UnitId unit, Place place) {
    x[unit] = place.at.x;
    y[unit] = place.at.y;
    height[unit] = place.height;
  }
  // The unit gets that type's speed.
  void set_type(UnitId unit, std::uint8_t new_type);
  void set_speed(UnitId unit, Coord speed);
  bool any_variants() const { return !variants_.empty(); }
  bool has_own_speed(UnitId unit) const { return body_of_[unit] != type[unit]; }

  void set_condition(UnitId unit, Condition condition, bool holds);
  bool held(UnitId unit) const { return (conditions[unit] & (kFrozen | kPushed | kStowed)) != 0; }
  bool stowed(UnitId unit) const { return (conditions[unit] & kStowed) != 0; }
  bool cloaked(UnitId unit) const { return (conditions[unit] & kCloaked) != 0; }
  bool any_cloaked() const { return cloaked_count_ != 0; }

  bool exists(UnitId unit) const { return unit < size() && player[unit] != 0; }
  bool mobile(UnitId unit) const { return player[unit] != 0 && !body(unit).structure; }
  // Both give the reason in words for the player.
  Result<void> check_exists(UnitId unit) const;
  Result<void> check_can_be_sent(UnitId unit, PlayerId by) const;
  Vec2 at(UnitId unit) const { return {x[unit], y[unit]}; }
  Place place(UnitId unit) const { return {at(unit), height[unit]}; }
  std::uint32_t body_index(UnitId unit) const { return body_of_[unit]; }
  const Body& body(UnitId unit) const { return bodies[body_of_[unit]]; }
  // Whether the two collide: both fly, or both are on one floor, and neither is cloaked from the
  // other.
  bool meet(UnitId unit, UnitId other) const {
    return body(unit).flies == body(other).flies &&
           (body(unit).flies || std::abs(height[unit] - height[other]) < kFloorGap) &&
           (!(cloaked(unit) || cloaked(other)) || team(unit) == team(other));
  }
  TeamId team_of(PlayerId owner) const { return team_of_player_[owner]; }
  TeamId team(UnitId unit) const { return team_of_player_[player[unit]]; }

  std::span<const PathState> path_states() const { return path_state_; }
  std::span<const MoveState> move_states() const { return move_state_; }
  PathState path_state(UnitId unit) const { return path_state_[unit]; }
  MoveState move_state(UnitId unit) const { return move_state_[unit]; }
  bool walking(UnitId unit) const { return move_state_[unit] != MoveState::WaitingForPath; }
  void fire(UnitId unit, PathEvent event) {
    path_state_[unit] = transition(path_state_[unit], event);
  }
  void fire(UnitId unit, MoveEvent event) {
    move_state_[unit] = transition(move_state_[unit], event);
  }

  static void fields(auto& self, auto& archive) {
    archive(self.x, self.y, self.height, self.player, self.type, self.generation, self.path_state_,
            self.move_state_, self.conditions, self.cloaked_count_, self.own_step_);
  }
  // After the fields were loaded.
  void restore();

  std::vector<Body> bodies;  // by type, and then the variants
  std::vector<Coord> x, y, height;
  std::vector<PlayerId> player;  // 0 where there is no unit
  std::vector<std::uint8_t> type;
  std::vector<std::uint16_t> generation;  // how many units the slot has had, modulo kGenerations
  std::vector<std::uint8_t> conditions;

 private:
  void set_step(UnitId unit, Coord step);

  int ticks_per_second_;
  std::vector<std::uint32_t> body_of_;
  std::vector<Coord> own_step_;  // 0 for its type's; empty until a unit has another
  std::map<std::pair<std::uint8_t, Coord>, std::uint32_t> variants_;  // by type and step
  std::uint32_t cloaked_count_ = 0;
  std::array<TeamId, 256> team_of_player_{};
  std::vector<PathState> path_state_;
  std::vector<MoveState> move_state_;
};

}  // namespace tickmarch::sim
