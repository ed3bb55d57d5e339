// The whole state of a match. A mode reaches it through Game, and everything else through
// Simulation.
//
// The members from `world` to `outcome`, and whatever the mode keeps, are saved and hashed: add a
// new one to state_archive.cpp as well. The rest are caches, and the output of one step.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/diplomacy.h"
#include "tickmarch/server/game/fog/fog.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/slots/slot_allocator.h"
#include "tickmarch/server/game/slots/unit_id.h"
#include "tickmarch/server/game/status.h"
#include "tickmarch/sim/path/queries/path_queries.h"

namespace tickmarch::game {

struct Game::State {
  State(std::shared_ptr<const server::Scenario> planned, sim::World made);

  struct Player {
    Random random;
    bool playing = true;
    std::vector<std::int32_t> values;  // one for each of the mode's player_fields
    bool surrendered = false;
    std::array<std::int32_t, server::kPlayerStatusCount> status{};  // follows from the rest

    template <class Archive>
    static void fields(auto& self, Archive& archive) {
      archive(self.random, self.playing, self.values);
      // It only decides the winners, which are hashed.
      if constexpr (Archive::kWholeState) archive(self.surrendered);
    }
  };

  static State& of(const Game& game) { return game.state_; }

  bool alive(UnitId unit) const {
    const std::uint32_t slot = slot_of(unit);
    return slot < table.size() && table.player[slot] != 0 && server::id_of(table, slot) == unit;
  }
  // A seat or a side.
  bool is_player(PlayerId player) const { return player >= 1 && player <= players.size(); }
  const sim::UnitType& type_in(std::uint32_t slot) const {
    return setup.unit_types[table.type[slot]];
  }
  // Whether the player may have a unit of that type there.
  Result<void> check_spawn(const sim::Spawn& spawn) const;
  // The nearest place that is on the map.
  Place onto_map(Place place) const;
  // Call after the world has gained slots or was loaded, since the spans into it are then stale.
  void refresh_tables();
  // Call when a unit is put in the slot or removed from it.
  void reset_slot(std::uint32_t slot);
  // All writes to `fields` and `status` go through these. The second returns whether it changed.
  void set_field(std::size_t index, std::uint32_t slot, std::int32_t value);
  bool set_status(server::UnitStatus column, std::uint32_t slot, std::int32_t value);
  // Copies into `status` the facings and conditions that have changed in the world.
  void refresh_unit_status();
  void refresh_player_status();

  server::Senses senses_of(std::uint32_t slot) const;
  // Call when a unit is new, or has changed in a way that matters to the fog.
  void look_again(std::uint32_t slot);
  // Calls Mode::changed() for those that are alive.
  void announce_changes(std::span<const UnitId> units);
  // The order as the world takes it, if the world accepts it: by slot, without structures, and with
  // that built-in kind. Valid until the next call.
  Result<const Order*> for_world(const Order& order, OrderKind kind);
  // Notes that the owner hears how the slot's walk ends, unless the mode is steering it.
  void report_walk(std::uint32_t slot);
  // Calls Mode::order_began() for each unit that has begun one of the mode's orders.
  void announce_orders();

  const std::shared_ptr<const server::Scenario> scenario;
  const ModeInfo& info;
  sim::World world;
  const sim::Setup& setup;
  const maps::Terrain& ground;
  std::vector<Player> players;  // the seats, and then the sides
  server::Diplomacy diplomacy;
  server::SlotAllocator slots;
  server::Fog fog;
  std::vector<std::vector<std::int32_t>> fields;  // by field, and then by slot
  std::array<std::vector<std::int32_t>, server::kUnitStatusCount> status;  // likewise
  // The sum of a hash of each value in those two that is not 0. The state's hash has it in their
  // place.
  std::uint64_t fields_hash = 0;
  // By slot: 1 if it is walking on an order, and not on the mode's errand. Its owner then hears how
  // the walk ends.
  std::vector<std::uint8_t> reports;
  std::optional<Outcome> outcome;

  // Not saved or hashed.
  sim::UnitsView table;
  Teams teams = 0;  // of the players
  std::vector<std::span<const std::int32_t>> field_table, status_table;
  std::vector<Tick> status_ticks;  // by slot: when its status last changed
  server::ChangedSlots changed;
  std::vector<maps::Edit> edits;             // of this step
  std::vector<Event> events;                 // of this step, for clients and the replay
  std::vector<server::ShownEffect> effects;  // of this step
  std::vector<Event> events_for_mode;
  std::vector<UnitId> leaving;         // those for which Mode::removing() is running
  std::vector<Result<void>> verdicts;  // of this step's orders
  std::vector<UnitId> living;
  bool living_listed = false, announcing = false;
  std::array<std::map<std::uint8_t, sim::PathQueries>, sim::kMaxPlayers + 1>
      path_queries;                      // by team and type
  std::vector<sim::ProfileId> profiles;  // by type; 0 for a structure
  Order world_order, mode_order;         // scratch for for_world() and judge_order()

  Game game{*this};
  std::unique_ptr<Mode> mode = info.make();
};

tl::unexpected<std::string> no_such_unit(UnitId unit);

// The scenario's setup, as the world takes it.
sim::Setup world_setup(const server::Scenario& scenario);

}  // namespace tickmarch::game
