// Walks units toward their corners without overlapping each other or the walls. It knows nothing
// of routes or orders: it is given two corners, and signals when it needs more.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/move/agents/spatial_hash.h"
#include "tickmarch/sim/move/inertia.h"
#include "tickmarch/sim/move/kernels/kernels.h"
#include "tickmarch/sim/move/obstacle_map.h"
#include "tickmarch/sim/move/penetration_limit.h"
#include "tickmarch/sim/move/sleepers.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

struct Corners {
  Vec2 first, second;
  Coord reach = 0;    // how near to the first counts as being there
  bool last = false;  // stop at the first
  Coord rest = 0;     // the way left beyond the first
};

struct Signal {
  enum class Kind : std::uint8_t {
    ReachedCorner,
    Bumped,  // into `other`, who stands
  };
  Kind kind;
  UnitId unit, other;
};

inline constexpr std::int32_t kMaxPriority = (1 << (31 - kPriorityShift)) - 1;

class Mover {
 public:
  Mover(const Setup& setup, const maps::Terrain& terrain, const Navigator& navigator, Units& units,
        bool vectorised);

  // After Units has grown.
  void grow();
  // Only units that move.
  void add(UnitId unit);
  void remove(UnitId unit);

  void head_for(UnitId unit, const Corners& corners);
  void halt(UnitId unit);
  void set_holding(UnitId unit, bool holding);
  // From 1 to kMaxPriority. When friends meet head-on, the lower gives way.
  void set_priority(UnitId unit, std::int32_t priority) { priority_[unit] = priority; }
  // Limits its step; kNoLimit lifts that.
  void limit_pace(UnitId unit, Coord step) { pace_limit_[unit] = step; }
  static constexpr Coord kNoLimit = kMaxSpeed;
  // Bears right for a moment.
  void veer(UnitId unit) {
    veer_ticks_[unit] = static_cast<std::uint8_t>(setup_.ticks_per_second * 3 / 4 - 1);
  }
  // The next time that it is wedged against one that it cannot push, it backs out.
  void allow_escape(UnitId unit) { escape_[unit].allowed = 1; }
  void teleport(UnitId unit, Place place);

  void terrain_changed(CellRect cells);
  // Starts a unit that is inside an obstacle on its way out.
  void dig_out(UnitId unit);

  // `seen_by` is as for World::step.
  void step(Tick tick, ThreadPool& threads, std::span<const std::uint16_t> seen_by);
  // Of the last step, in order of unit.
  std::span<const Signal> signals() const { return signals_; }

  const BitSet& awake() const { return awake_; }
  Vec2 corner(UnitId unit) const { return corner_[unit]; }
  Vec2 second_corner(UnitId unit) const { return second_corner_[unit]; }
  Coord distance_to_go(UnitId unit) const {
    return rest_[unit] + distance(units_.at(unit), corner_[unit]);
  }
  Vec2 velocity(UnitId unit) const { return unpack(velocity_[unit]); }
  int ground_factor(UnitId unit) const;
  // The step that it would take with nobody in the way.
  Coord free_pace(UnitId unit) const;
  // To a friend with an older order, or to a heavier one.
  bool giving_way(UnitId unit) const {
    return borrowed_rank_[unit] != 0 && borrowed_rank_[unit] >> kPriorityShift != priority_[unit];
  }
  bool turning(UnitId unit) const { return any_inertia_ && momentum_[unit].turning != 0; }
  bool buried(UnitId unit) const { return buried_.test(unit); }
  bool can_push(UnitId unit, UnitId other) const;

  static void fields(auto& self, auto& archive) {
    archive(self.corner_, self.second_corner_, self.reach_, self.rest_, self.pace_limit_,
            self.priority_, self.borrowed_rank_, self.traits_, self.velocity_, self.veer_ticks_,
            self.still_ticks_, self.fidgets_, self.escape_, self.momentum_, self.awake_,
            self.buried_, self.exits_);
  }
  // Rebuilds what is derived from the fields, after they were loaded into a new Mover.
  void restore();

 private:
  static constexpr Tick kLookAheadEvery = 4;

  struct Exit {
    UnitId unit;
    Place place;
    Coord step;
  };
  // What one job of the last pass leaves for the calling thread.
  struct Outcome {
    std::vector<Signal> signals;
    std::vector<UnitId> woken, settled;
  };

  bool on_floors(const Body& body) const { return agents_.has_floors && !body.flies; }
  // Whether walls leave it no room to let another by on either side.
  bool hemmed_in(UnitId unit) const;
  void wake(UnitId unit);
  void fall_asleep(UnitId unit);
  void walk_out_of_obstacles();

  void choose_units_in_play();
  void brief(Tick tick, std::uint32_t begin, std::uint32_t end);
  void load_heights(std::uint32_t begin, std::uint32_t end);
  void form_lanes(Tick tick, std::span<const std::uint32_t> looking);
  bool sees_oncoming(std::uint32_t agent, Coord distance) const;
  void apply_inertia(std::uint32_t begin, std::uint32_t end);
  // What the walls leave of a step.
  Vec2 slide(UnitId unit, Vec2 step) const;
  void keep_out_of_walls(const Contacts& contacts, Agents::Field& steps) const;
  // The first step of a way out for a unit that gets nowhere; or its own step, if it has none.
  Vec2 start_escape(UnitId unit, std::uint32_t agent, const Agents::Field& steps);
  // How far a standing unit moves for that push.
  Vec2 be_jostled(UnitId unit, Vec2 push, Outcome& outcome);
  void commit(const Agents::Field& steps, std::uint32_t begin, std::uint32_t end, Outcome& outcome);

  const Setup& setup_;
  const maps::Terrain& terrain_;
  const Navigator& navigator_;
  Units& units_;
  Kernels kernels_;
  std::vector<ObstacleMap> walls_;  // by movement class
  std::vector<bool> class_in_use_;
  bool any_inertia_ = false;

  // By unit.
  std::vector<Vec2> corner_, second_corner_;
  std::vector<Coord> reach_, rest_, pace_limit_;
  std::vector<std::int32_t> priority_, borrowed_rank_, traits_;
  std::vector<Packed> velocity_;
  std::vector<std::uint8_t> veer_ticks_, still_ticks_, fidgets_;
  std::vector<Escape> escape_;
  std::vector<Momentum> momentum_;  // empty if no type has inertia
  BitSet awake_, buried_;
  std::vector<Exit> exits_;
  Sleepers sleepers_;

  // For one step.
  std::span<const std::uint16_t> seen_by_;
  BitSet nearby_;
  std::vector<UnitId> in_play_;
  std::vector<SolverInput> inputs_;  // by unit
  SpatialHash hash_;
  Agents agents_;
  std::vector<Contacts> contacts_;
  PenetrationLimit penetration_limit_;
  std::vector<Outcome> outcomes_;
  std::vector<Signal> signals_;
};

}  // namespace tickmarch::sim
