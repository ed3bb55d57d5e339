// Hashing, saving and loading a world.
#include <cstring>

#include "tickmarch/sim/base/archive.h"
#include "tickmarch/sim/world/state.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::sim {
namespace {

// One function for each of kStateParts. A hash sees the terrain through the edits.
void visit_part(auto& state, std::size_t part, auto& archive) {
  switch (part) {
    case 0:
      if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
        archive.bytes(state.terrain.cells().data(), state.terrain.cells().size());
      }
      return archive(state.graph, state.unseen_edits);
    case 1:
      return archive(state.tick, state.units, state.mover);
    case 2:
      return archive(state.tasks, state.finished);
    case 3:
      return archive(state.journeys, state.corridors, state.link_free_tick, state.wanting_routes,
                     state.wanting_corners, state.wanting_guesses, state.wanting_detours);
    case 4:
      return archive(state.queue);
    default:
      return;
  }
}

// Ties a save to its simulation and its setup.
std::uint64_t checksum(const State& state, std::span<const std::uint8_t> bytes) {
  const Setup& setup = state.setup;
  Hasher hasher;
  hasher(kSimulationVersion, setup.graph, setup.ticks_per_second, setup.path_budget,
         setup.map.links, setup.map.navmesh, setup.teams, setup.team_graphs);
  for (const Spawn& spawn : setup.units) hasher(spawn.player, spawn.type);
  for (const UnitType& type : setup.unit_types) {
    hasher(type.radius, type.speed, type.acceleration, type.turn_rate, type.mass, type.size,
           setup.movement_classes[type.movement_class].costs,
           setup.movement_classes[type.movement_class].flies);
  }
  const int width = setup.map.terrain.width();
  hasher(width);
  hasher.bytes(setup.map.terrain.cells().data(), setup.map.terrain.cells().size());
  hasher.bytes(bytes.data(), bytes.size());
  return hasher.hash();
}

}  // namespace

StateHash World::hash() const {
  StateHash hash;
  for (std::size_t part = 0; part < kStateParts.size(); ++part) {
    Hasher hasher;
    visit_part(std::as_const(*state_), part, hasher);
    hash.parts[part] = hasher.hash();
  }
  hash.whole = hash_bytes(hash.parts.data(), sizeof hash.parts, 0);
  return hash;
}

std::vector<std::uint8_t> World::save() const {
  Writer writer;
  for (std::size_t part = 0; part < kStateParts.size(); ++part) {
    visit_part(std::as_const(*state_), part, writer);
  }
  const std::uint64_t sum = checksum(*state_, writer.written);
  writer(sum);
  return std::move(writer.written);
}

Result<World> World::load(Setup setup, std::span<const std::uint8_t> saved, Execution execution) {
  Result<World> world = create(std::move(setup), execution);
  if (!world) return world;
  State& state = *world->state_;
  std::uint64_t sum = 0;
  if (saved.size() < sizeof sum) return fail("the saved state is cut short");
  std::memcpy(&sum, saved.last(sizeof sum).data(), sizeof sum);
  saved = saved.first(saved.size() - sizeof sum);
  if (sum != checksum(state, saved)) {
    return fail("the saved state is damaged, or from another setup or simulation version");
  }
  Reader reader(saved);
  for (std::size_t part = 0; part < kStateParts.size(); ++part) visit_part(state, part, reader);
  if (!reader.read_exactly()) return fail("the saved state has the wrong length");

  state.graph.restore();
  state.mover.restore();
  state.queue.restore();
  return world;
}

}  // namespace tickmarch::sim
