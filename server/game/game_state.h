// The whole state of a match. Game is the face that it shows its mode, and Simulation the server's.
#pragma once

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/fog/fog.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/slots/slot_allocator.h"
#include "tickmarch/server/game/unit_index.h"
#include "tickmarch/sim/path/queries/path_queries.h"

namespace tickmarch::game {

struct Game::State {
  State(std::shared_ptr<const server::Scenario> planned, const ModeInfo& mode_info,
        sim::World made);

  struct Player {
    Random luck;
    bool playing = true;
    std::vector<std::int32_t> values;

    static void fields(auto& self, auto& archive) { archive(self.luck, self.playing, self.values); }
  };

  bool is_player(PlayerId player) const { return player >= 1 && player <= players.size(); }
  const sim::UnitType& type_in(std::uint32_t slot) const {
    return setup.unit_types[table.type[slot]];
  }
  Place onto_map(Place place) const;
  // After the world has grown or was loaded.
  void refresh_tables();
  // For a slot whose tenant has come or gone.
  void reset_slot(std::uint32_t slot);
  // The order as the world takes it: by slot, and without structures. Valid until the next call.
  Result<const Order*> for_world(const Order& order);

  const std::shared_ptr<const server::Scenario> scenario;
  const std::shared_ptr<const Rules> rules;
  const ModeInfo& info;
  sim::World world;
  const sim::Setup& setup;
  maps::Terrain ground;
  std::vector<Player> players;
  server::SlotAllocator slots;
  server::Fog fog;
  std::vector<std::vector<std::int32_t>> fields;  // by field, and then by slot
  // By slot: 1 if its last order came through command(), so that its owner hears how that ends.
  std::vector<std::uint8_t> reports;
  std::optional<Outcome> outcome;

  // Not part of the state.
  sim::UnitsView table;
  std::vector<std::span<const std::int32_t>> field_table;
  server::ChangedSlots changed;
  std::vector<maps::Edit> edits;
  std::vector<Event> events, events_for_mode;
  server::UnitIndex index;
  std::vector<UnitId> living;
  bool living_listed = false;
  std::map<std::pair<TeamId, std::uint8_t>, sim::PathQueries> path_queries;  // by team and type
  Order world_order;
};

}  // namespace tickmarch::game
