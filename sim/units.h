// What every part of the simulation knows about the units.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/order.h"
#include "tickmarch/sim/path/atlas.h"
#include "tickmarch/sim/setup.h"
#include "tickmarch/sim/states.h"

namespace tickmarch::sim {

// Directions are vectors of this length.
inline constexpr int kDirectionShift = 14;
inline constexpr Coord kDirection = 1 << kDirectionShift;

// Speeds that accelerate are kept this much finer than a Coord a tick.
inline constexpr int kSpeedShift = 8;

// A unit cannot push one that is heavier by this much, which is twice the mass.
inline constexpr int kWeightsPerDoubling = 4;

// A unit type in the terms of one tick.
struct Body {
  Coord radius = 0;
  Coord step = 0;          // at full speed on plain ground
  Coord longest_step = 0;  // with the push of others
  Coord extent =
      0;  // the radius of the ground that it covers in a tick, about the middle of its step
  Coord acceleration = 0;  // in fine speed; 0 is no limit
  Vec2 turn;               // the direction that is one tick's turn right of +x; zero is no limit
  int weight = 0;          // the logarithm of its mass
  ProfileId profile = 0;
  int movement_class = 0;
  bool flies = false;
  bool structure = false;  // none of the above applies

  bool has_inertia() const { return acceleration != 0 || turn != Vec2{}; }
};

// Which chart each team finds its paths on.
struct Charts {
  explicit Charts(const Setup& setup);

  NavGraphId count = 1;
  std::array<std::uint8_t, kMaxPlayers + 1> of_team{};
};

inline void resize_all(UnitId count, auto&... arrays) { (arrays.resize(count), ...); }

// Arrays by field, indexed by unit id.
class Units {
 public:
  // With none yet.
  explicit Units(const Setup& setup);

  UnitId size() const { return static_cast<UnitId>(x.size()); }
  void grow(UnitId count);
  void put(UnitId unit, const Spawn& spawn);
  void take_away(UnitId unit);

  bool exists(UnitId unit) const { return unit < size() && player[unit] != 0; }
  bool mobile(UnitId unit) const { return player[unit] != 0 && !body(unit).structure; }
  Vec2 at(UnitId unit) const { return {x[unit], y[unit]}; }
  Place place(UnitId unit) const { return {at(unit), height[unit]}; }
  const Body& body(UnitId unit) const { return bodies[type[unit]]; }
  NavGraphId chart(UnitId unit) const { return charts.of_team[team_of_player_[player[unit]]]; }
  // For the Atlas.
  ProfileId profile(UnitId unit) const {
    return chart(unit) * kProfilesPerChart + body(unit).profile;
  }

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
            self.move_state_);
  }

  Charts charts;
  std::vector<Body> bodies;  // by type
  std::vector<Coord> x, y, height;
  std::vector<PlayerId> player;  // 0 where there is no unit
  std::vector<std::uint8_t> type;
  std::vector<std::uint16_t> generation;

 private:
  std::array<TeamId, 256> team_of_player_{};
  std::vector<PathState> path_state_;
  std::vector<MoveState> move_state_;
};

}  // namespace tickmarch::sim
