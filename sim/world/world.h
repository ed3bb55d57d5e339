// The movement simulation: units, their orders and routes, and the map that they walk on.
//
// step() is a pure function of the state and one tick's input. It uses only integers, and gives the
// same state at any thread count and on any CPU. The World owns one of each system and is the only
// place that knows them all; docs/architecture.md has a picture.
//
// It knows nothing of health, sight or players' rights. Those are server/game's.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/setup.h"
#include "tickmarch/sim/states.h"
#include "tickmarch/sim/tick_input.h"
#include "tickmarch/sim/traffic/traffic_cost.h"
#include "tickmarch/sim/unit_trace.h"

namespace tickmarch::maps {
class LevelShape;
}

namespace tickmarch::sim {

inline constexpr int kMaxThreads = 64;

class Executor;
class PreparedMap;
class ThreadPool;

// How to compute. None of it changes the result.
struct Execution {
  int threads = 1;
  bool vectorised = true;
  UnitId traced_unit = kNone;  // the unit whose World::unit_trace() is kept
  // If set, it supplies the threads and `threads` is ignored. It must outlive the world.
  Executor* executor = nullptr;
  // If set, the world shares it and does not prepare its own. It must fit the setup.
  std::shared_ptr<const PreparedMap> map = nullptr;
};

// Indexed by unit id; `player` is 0 where there is no unit. Valid until the world changes.
struct UnitsView {
  std::span<const Coord> x, y, height;
  std::span<const PlayerId> player;
  std::span<const std::uint8_t> type;
  std::span<const PathState> path_state;
  std::span<const MoveState> move_state;
  std::span<const std::uint16_t> generation;   // rises when a unit is removed, modulo kGenerations
  std::span<const std::uint8_t> conditions{};  // bits of Condition
  std::span<const std::uint16_t> facing{};     // see kFacesItsWay

  std::size_t size() const { return x.size(); }
  Vec2 at(UnitId unit) const { return {x[unit], y[unit]}; }
  Place place(UnitId unit) const { return {at(unit), height[unit]}; }
};

enum class EventKind : std::uint8_t {
  Arrived,  // finished a move at its goal, or at the nearest place that it can reach
  GaveUp,   // found no way to make progress, and dropped the order
};

struct Event {
  EventKind kind;
  UnitId unit;
};

// The parts that are hashed apart, so that a mismatch says where it is. The last is the game
// mode's.
inline constexpr std::array<std::string_view, 6> kStateParts = {"terrain", "units", "orders",
                                                                "routes",  "queue", "game"};

struct StateHash {
  std::uint64_t whole = 0;
  std::array<std::uint64_t, kStateParts.size()> parts{};

  friend bool operator==(const StateHash&, const StateHash&) = default;
};

// Observations; not part of the state.
struct PathStats {
  Work work_last_tick = 0;  // of Setup::path_budget
  std::uint32_t queue_depth = 0;
  Tick oldest_wait_ticks = 0;  // of those still waiting
  // waits[n] is how often a unit waited n ticks from its oldest unanswered order to its full
  // route. 1 is the step that applied the order. Units still waiting count with their wait so far.
  std::vector<std::uint64_t> waits;
};

// Where one unit is headed, for debugging views.
struct Inspection {
  PathState path_state;
  MoveState move_state;
  std::vector<Vec2> corners;  // none, one or two
  std::vector<Place> route;   // the whole of it, which a group may share
};

// What is left of a unit's freeze and of its push.
struct Restraint {
  Tick frozen_ticks = 0, push_ticks = 0;
  Vec2 push;
};

// What World::hunt() last gave a horde, without the targets that have been removed.
struct Hunt {
  PlayerId player = 0;
  std::uint32_t horde = 0, teams = 0;
  std::vector<UnitId> targets;
};

class OrderSystem;
struct ModeOrder;

class World {
 public:
  static Result<World> create(Setup setup, Execution execution = {});
  // At that tick, with none of the setup's units, and an empty slot for each of the generations.
  static Result<World> create_at(Setup setup, Tick tick, std::span<const std::uint16_t> generations,
                                 Execution execution = {});
  // Continues from what save() wrote in a world with the same setup and simulation version. Damage
  // is detected, but forgery is not.
  static Result<World> load(Setup setup, std::span<const std::uint8_t> saved,
                            Execution execution = {});
  // The same, from a part of an archive, whose checksum is left to the caller.
  static Result<World> load(Setup setup, Reader& reader, Execution execution);
  // An independent copy, which shares the prepared map.
  World clone(Execution execution = {}) const;
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  // Why step() would skip it, in words for the player: "unit 7 belongs to player 2".
  Result<void> check(const Order& order) const;
  Result<void> check(const maps::Edit& edit) const;

  // `seen_by` has, for each unit, bit n set if team n + 1 sees it. Empty means that all do.
  void step(const TickInput& input, std::span<const std::uint16_t> seen_by = {});

  // Changes between steps. An order or an edit must have passed check().
  void apply(const Order& order, const ModeOrder* mode_order = nullptr);
  void apply(const maps::Edit& edit);
  // For a game mode's orders. See OrderSystem.
  void divert(const Order& errand);
  void resume(UnitId unit);
  void end_order(UnitId unit, std::uint32_t index);
  UnitId take_begun();
  // A player's hordes are numbered from 0; see Hordes. A unit that joins one drops its orders, and
  // any order takes it out again.
  Result<void> join_horde(PlayerId player, std::uint32_t horde, std::span<const UnitId> units);
  // Replaces what the horde chases: all units of `teams`, as for units_near(), and the `targets`.
  Result<void> hunt(PlayerId player, std::uint32_t horde, std::uint32_t teams,
                    std::span<const UnitId> targets);
  std::optional<std::uint32_t> horde_of(UnitId unit) const;
  // Takes a free id below kMaxUnits, a place on the map, and for a structure a footprint on it. On
  // a level, the place's height only picks the floor.
  void spawn(UnitId unit, Spawn spawn);
  // Let its cargo out before the next step or spawn.
  void remove(UnitId unit);

  // These change a unit that exists, and keep its orders. Game, in server/mode.h, says what each
  // does and what it takes; the caller has checked that.
  void set_speed(UnitId unit, Coord speed);
  void set_owner(UnitId unit, PlayerId player);
  void set_type(UnitId unit, std::uint8_t type);
  void teleport(UnitId unit, Place to);
  void push(UnitId unit, Vec2 by, Tick ticks);
  void freeze(UnitId unit, Tick ticks);
  void stow(UnitId unit, UnitId carrier);
  void let_out(UnitId unit, Place at);
  void face(UnitId unit, Vec2 direction);
  void set_cloaked(UnitId unit, bool cloaked);
  void open_gate(UnitId gate, std::uint16_t teams);  // as team_bit() has them
  // With Setup::team_graphs: passes to the team's nav graph each edit of which it sees some cell.
  // `newly_seen` must cover every cell that has come into its sight since the last call.
  void reveal_edits(TeamId team, std::span<const CellRect> newly_seen,
                    const std::function<bool(CellRect)>& sees_any);

  // Likewise: changes only what the team believes. Its graph takes the edit at once, or when seen.
  void edit_belief(TeamId team, const maps::Edit& edit, bool at_once);

  Tick tick() const;  // how many steps were taken
  const Setup& setup() const;
  const std::shared_ptr<const PreparedMap>& prepared_map() const;
  const maps::Terrain& terrain() const;   // with the edits so far, and with structures
  const maps::Terrain& ground() const;    // without structures
  const maps::LevelShape* level() const;  // null on a grid map
  UnitsView units() const;
  std::span<const Event> events() const;  // of the last step
  bool busy(UnitId unit) const;           // whether it has somewhere to go
  const OrderSystem& orders() const;
  Vec2 facing_of(UnitId unit) const;  // kCell long
  std::vector<UnitId> cargo_of(UnitId unit) const;
  Restraint restraint_of(UnitId unit) const;
  std::vector<Hunt> hunts() const;
  // For the caller's own parallel passes between steps.
  ThreadPool& threads() const;
  // As SpatialIndex::find. Any number of threads may call it at once.
  void units_near(Vec2 at, Coord radius, std::uint32_t teams, std::vector<UnitId>& found) const;
  // For questions about paths. Profile ids index profiles_of(setup()).
  const Navigator& navigator(PlayerId player = 1) const;

  Inspection inspect(UnitId unit) const;
  // A tile may be listed several times. Two threads must not call it at once.
  std::vector<TrafficCost> traffic_costs(TeamId team) const;
  std::span<const TraceEvent> unit_trace() const;  // since the world was made or loaded

  StateHash hash() const;
  std::vector<std::uint8_t> save() const;
  void save(Writer& writer) const;
  // Roughly how many bytes that takes.
  std::size_t expected_save_bytes() const;
  // For one player, or with 0 for all.
  PathStats path_stats(PlayerId player = 0) const;

 private:
  struct Systems;
  explicit World(std::unique_ptr<Systems> systems);
  // With no units yet.
  static Result<World> create_empty(Setup setup, Execution execution);

  std::unique_ptr<Systems> systems_;
};

}  // namespace tickmarch::sim
