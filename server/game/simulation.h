// A world, its game mode and its fog: a pure function of the state and one tick's input.
#pragma once

#include <memory>
#include <optional>

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/slots/unit_id.h"
#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/mode.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// Indexed by slot. `player` is 0 for an empty one.
struct UnitTable : sim::UnitsView {
  std::span<const std::uint16_t> seen_by;                 // bit n for team n + 1
  std::span<const std::span<const std::int32_t>> fields;  // one for each of the mode's unit_fields
  // In no order: each slot whose tenant, fields or seen_by changed in the last step.
  std::span<const std::uint32_t> changed;

  game::UnitId id(std::uint32_t slot) const { return id_of(*this, slot); }
};

class Simulation {
 public:
  // Runs the mode's start().
  static Result<Simulation> create(std::shared_ptr<const Scenario> scenario,
                                   sim::Execution execution = {});
  // As for sim::World::load.
  static Result<Simulation> load(std::shared_ptr<const Scenario> scenario,
                                 std::span<const std::uint8_t> saved,
                                 sim::Execution execution = {});

  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  // Why step() would skip it, in words for the player. Ids here are game::UnitId.
  Result<void> check(const sim::Order& order) const;
  // Lets the mode's exceptions through.
  void step(const sim::TickInput& input, const PhaseCallback& watch = {});

  sim::Tick tick() const;
  // Set once the mode has finished the match, or the scenario's ticks are up.
  const std::optional<game::Outcome>& outcome() const;
  // {"reason": ..., "winners": [...], "players": [{"player": 1, "team": 1, FIELD: ...}]}
  std::string result_json(std::string_view unfinished_reason = "unfinished") const;

  const Scenario& scenario() const;
  const game::ModeInfo& mode() const;
  const game::Game& game() const;
  const sim::World& world() const;

  // All valid until the next step.
  UnitTable units() const;
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const;
  bool sees_any(sim::TeamId team, CellRect cells) const;
  // The map with the edits so far. Structures are units, and leave no mark here.
  const maps::Terrain& ground() const;
  // Of the last step, or of start(): the script's and the mode's.
  std::span<const maps::Edit> edits() const;
  std::span<const game::Event> events() const;

  sim::StateHash hash() const;  // the part "game" is the mode's
  std::vector<std::uint8_t> save() const;

 private:
  struct Parts;
  explicit Simulation(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace tickmarch::server
