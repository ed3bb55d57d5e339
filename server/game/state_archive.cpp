#include "tickmarch/server/game/state_archive.h"

#include "tickmarch/server/game/game_state.h"
#include "tickmarch/server/game/parallel_mode.h"
#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {
namespace {

// Lets a mode, which cannot be a template, use one of the archives.
template <class Archive>
class ArchiveKeeper final : public game::Keeper {
 public:
  explicit ArchiveKeeper(Archive& archive) : archive_(archive) {}

 private:
  void bytes(void* data, std::size_t size) override { archive_.bytes(data, size); }
  std::size_t length(std::size_t current) override {
    std::uint64_t size = current;
    archive_(size);
    return size;
  }

  Archive& archive_;
};

template <class Archive>
void visit(game::Game::State& state, Archive& archive) {
  for (auto& player : state.players) archive(player);
  bool over = state.outcome.has_value();
  archive(state.slots, state.fog, state.fields_hash, state.reports, state.diplomacy, over);
  if constexpr (Archive::kWholeState) {
    archive(state.fields);
    for (auto& column : state.status) archive(column);
  }
  if (over) {
    game::Outcome& outcome = state.outcome ? *state.outcome : state.outcome.emplace();
    archive(outcome.reason, outcome.winners);
  }
  ArchiveKeeper keeper(archive);
  state.mode->keep(keeper);
}

std::uint64_t fingerprint(const Scenario& scenario) {
  sim::Hasher hasher;
  hasher(scenario.mode.name, scenario.mode.version, scenario.fog, scenario.seed, scenario.choices);
  return hasher.hash();
}

}  // namespace

sim::StateHash hash_state(game::Game::State& state) {
  sim::StateHash hash = state.world.hash();
  sim::Hasher hasher;
  visit(state, hasher);
  hash.parts.back() = hasher.hash();
  hash.whole = sim::hash_bytes(hash.parts.data(), sizeof hash.parts, 0);
  return hash;
}

std::vector<std::uint8_t> save_state(game::Game::State& state) {
  sim::Writer writer;
  const std::vector<std::uint8_t> world = state.world.save();
  writer(world);
  visit(state, writer);
  return std::move(writer).sealed(fingerprint(*state.scenario));
}

Result<std::unique_ptr<game::Game::State>> load_state(std::shared_ptr<const Scenario> scenario,
                                                      std::span<const std::uint8_t> saved,
                                                      sim::Execution execution) {
  sim::Reader reader(saved);
  if (!reader.unseal(fingerprint(*scenario))) {
    return fail("the saved state is damaged, or from another scenario or version of the mode");
  }
  std::vector<std::uint8_t> saved_world;
  reader(saved_world);
  Result<sim::World> world =
      sim::World::load(game::world_setup(*scenario), saved_world, std::move(execution));
  if (!world) return fail(world.error());
  auto state = std::make_unique<game::Game::State>(std::move(scenario), std::move(*world));
  visit(*state, reader);
  if (!reader.read_exactly()) return fail("the saved state has the wrong length");
  state->refresh_tables();
  state->refresh_player_status();
  for (std::uint32_t slot = 0; slot < state->table.size(); ++slot) {
    if (state->table.player[slot] != 0) state->look_again(slot);
  }
  return state;
}

void copy_kept(game::Mode& from, game::Mode& to) {
  sim::Writer writer;
  ArchiveKeeper saver(writer);
  from.keep(saver);
  const std::vector<std::uint8_t> kept = std::move(writer).sealed(0);
  sim::Reader reader(kept);
  ArchiveKeeper loader(reader);
  to.keep(loader);
}

}  // namespace tickmarch::server

bool tickmarch::game::only_hashes(const Keeper& keeper) {
  return dynamic_cast<const server::ArchiveKeeper<sim::Hasher>*>(&keeper) != nullptr;
}
