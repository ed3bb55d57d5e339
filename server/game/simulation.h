// The deterministic core of a match: a sim::World, the game mode that plays on it, and the fog of
// war.
//
// A step is a pure function of the state and one tick's input, with no clock, I/O or global. It
// applies the edits, validates each order and gives it to the mode, steps the world, updates
// visibility, and then runs the mode's event() and tick(). Match adds the scenario's script and the
// replay, and TeamView filters what one team may know.
#pragma once

#include <memory>
#include <optional>

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/slots/changed_slots.h"
#include "tickmarch/server/game/slots/unit_id.h"
#include "tickmarch/server/game/status.h"
#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/mode.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// Every unit of a match, as arrays indexed by slot. `player` is 0 for an empty slot.
struct UnitTable : sim::UnitsView {
  std::span<const std::uint16_t> seen_by;                 // bit n for team n + 1
  std::span<const std::span<const std::int32_t>> fields;  // one for each of the mode's unit_fields
  // Unsorted: each slot whose unit, fields, status or seen_by changed in the last step.
  std::span<const SlotChange> changed;
  std::span<const std::span<const std::int32_t>> status{};  // one for each UnitStatus
  // No earlier than the last tick in which the slot's status changed.
  std::span<const sim::Tick> status_ticks{};

  // By its bit in a FieldSet.
  std::span<const std::int32_t> column(int bit) const {
    return bit < kFirstStatusBit ? fields[bit] : status[bit - kFirstStatusBit];
  }

  game::UnitId id(std::uint32_t slot) const { return id_of(*this, slot); }
};

class Simulation {
 public:
  // Runs the mode's start(), and then begins at the scenario's situation, if it has one.
  static Result<Simulation> create(std::shared_ptr<const Scenario> scenario,
                                   sim::Execution execution = {});
  // Takes what save() wrote for the same scenario. The mode's start() does not run again.
  static Result<Simulation> load(std::shared_ptr<const Scenario> scenario,
                                 std::span<const std::uint8_t> saved,
                                 sim::Execution execution = {});
  // The same, from a part of an archive, whose checksum is left to the caller.
  static Result<Simulation> load(std::shared_ptr<const Scenario> scenario, sim::Reader& reader,
                                 sim::Execution execution);
  // An independent copy, which shares the scenario and the prepared map.
  Simulation clone(sim::Execution execution = {}) const;

  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  // The verdict that the order would get if nothing came before it in the next step. It is only a
  // forecast; players are told verdicts().
  Result<void> check(const sim::Order& order) const;
  // The orders' ids are game::UnitId, not slots. An exception that the mode throws passes through.
  void step(const sim::TickInput& input, const PhaseCallback& on_phase = {});

  sim::Tick tick() const;
  // Set once the mode has finished the match, or the scenario's ticks are up.
  const std::optional<game::Outcome>& outcome() const;
  // {"reason": ..., "winners": [...], "players": [{"player": 1, "team": 1, FIELD: ...}]}
  std::string result_json(std::string_view unfinished_reason = "unfinished") const;

  const Scenario& scenario() const;
  const std::shared_ptr<const Scenario>& shared_scenario() const;
  const game::ModeInfo& mode() const;
  const game::Game& game() const;
  const sim::World& world() const;

  // All valid until the next step.
  UnitTable units() const;
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const;
  std::span<const std::int32_t> player_status(sim::PlayerId player) const;  // by PlayerStatus
  // Whether the player may order that owner's units.
  bool may_order(sim::PlayerId player, sim::PlayerId owner) const;
  // By slot, as seen_by: the teams that know of a structure without seeing it, as they do of the
  // neutral ones. It has a meaning only before the first step.
  std::vector<std::uint16_t> known_at_start() const;
  bool sees_any(sim::TeamId team, CellRect cells) const;
  // Boxes that cover the cells which came into the team's sight in the last step.
  std::span<const CellRect> newly_seen(sim::TeamId team) const;
  // The map with the edits so far. Structures are units, and leave no mark here.
  const maps::Terrain& ground() const;
  // What happened in the last step, or in start(). Edits are both the input's and the mode's.
  std::span<const maps::Edit> edits() const;
  std::span<const game::Event> events() const;
  std::span<const ShownEffect> effects() const;
  // One for each order of the last step's input: it was carried out, or else why not, in words for
  // the player. Each is judged after the orders before it, and a refused one changes nothing.
  std::span<const Result<void>> verdicts() const;

  sim::StateHash hash() const;  // the part "game" is the mode's
  // The exact state, which only the same versions load.
  std::vector<std::uint8_t> save() const;
  void save(sim::Writer& writer) const;
  // What any later version can go on from, but for what teams remember.
  Situation situation() const;

 private:
  explicit Simulation(std::unique_ptr<game::Game::State> state);

  std::unique_ptr<game::Game::State> state_;
};

}  // namespace tickmarch::server
