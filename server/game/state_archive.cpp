#include "tickmarch/server/game/state_archive.h"

#include <fmt/core.h>

#include "tickmarch/server/game/game_state.h"
#include "tickmarch/server/game/keeping.h"
#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {
namespace {

// What keeping.h asks of a keeper.
class KnownKeeper : public game::Keeper {
 public:
  KnownKeeper(bool hashes, const game::Migration* migration)
      : hashes_(hashes), migration_(migration) {}

  // Only the engine derives from Keeper.
  static const KnownKeeper& of(const game::Keeper& keeper) {
    return static_cast<const KnownKeeper&>(keeper);
  }
  bool hashes() const { return hashes_; }
  const game::Migration* migration() const { return migration_; }

 protected:
  ~KnownKeeper() = default;

 private:
  bool hashes_;
  const game::Migration* migration_;
};

// Lets a mode, which cannot be a template, use one of the archives.
template <class Archive>
class ArchiveKeeper final : public KnownKeeper {
 public:
  explicit ArchiveKeeper(Archive& archive, const game::Migration* migration = nullptr)
      : KnownKeeper(!Archive::kWholeState, migration), archive_(archive) {}

 private:
  void bytes(void* data, std::size_t size) override { archive_.bytes(data, size); }
  std::size_t length(std::size_t current) override {
    std::uint64_t size = current;
    archive_(size);
    if constexpr (Archive::kLoads) return archive_.require(size <= archive_.left()) ? size : 0;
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
  hasher(scenario.mode.name, scenario.mode.version, scenario.fog, scenario.seed);
  // As they come out, since a file spells out those that were left to be dealt.
  const int seats = scenario.setup.player_count();
  for (int player = 1; player <= seats; ++player) {
    for (std::size_t choice = 0; choice < scenario.mode.choices.size(); ++choice) {
      const int option = option_chosen(scenario, static_cast<sim::PlayerId>(player), choice);
      hasher(option);
    }
  }
  return hasher.hash();
}

// All but the world, which the state has already.
void load_rest(game::Game::State& state, sim::Reader& reader) {
  visit(state, reader);
  if (reader.failed()) return;
  state.refresh_tables();
  state.refresh_player_status();
  for (std::uint32_t slot = 0; slot < state.table.size(); ++slot) {
    if (state.table.player[slot] != 0) state.look_again(slot);
  }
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

void save_state(game::Game::State& state, sim::Writer& writer) {
  const std::uint64_t scenario_hash = fingerprint(*state.scenario);
  writer(scenario_hash);
  state.world.save(writer);
  visit(state, writer);
}

Result<std::unique_ptr<game::Game::State>> load_state(std::shared_ptr<const Scenario> scenario,
                                                      sim::Reader& reader,
                                                      sim::Execution execution) {
  std::uint64_t scenario_hash = 0;
  reader(scenario_hash);
  if (scenario_hash != fingerprint(*scenario))
    return fail("the saved state is from another scenario or version of the mode");
  Result<sim::World> world =
      sim::World::load(game::world_setup(*scenario), reader, std::move(execution));
  if (!world) return fail(world.error());
  auto state = std::make_unique<game::Game::State>(std::move(scenario), std::move(*world));
  load_rest(*state, reader);
  if (reader.failed()) return fail("the saved state has the wrong length");
  return state;
}

std::unique_ptr<game::Game::State> clone_state(game::Game::State& state, sim::Execution execution) {
  sim::Writer writer(state.world.expected_save_bytes());
  visit(state, writer);
  const std::vector<std::uint8_t> bytes = std::move(writer).take();
  auto copy =
      std::make_unique<game::Game::State>(state.scenario, state.world.clone(std::move(execution)));
  sim::Reader reader(bytes);
  load_rest(*copy, reader);
  return copy;
}

std::vector<std::uint8_t> save_for_migration(game::Game::State& state) {
  sim::Writer writer;
  const game::Migration migration{state.game, false};
  ArchiveKeeper keeper(writer, &migration);
  state.mode->keep(keeper);
  return std::move(writer).take();
}

Result<void> migrate_mode(game::Game::State& state, const Situation::Kept& kept) {
  sim::Reader reader(kept.bytes);
  const game::Migration migration{state.game, true};
  ArchiveKeeper keeper(reader, &migration);
  state.mode->migrate(keeper, kept.mode_version, game::earlier_rules(state.game));
  if (reader.read_exactly()) return {};
  return fail(
      fmt::format("version {} of the {} mode does not read the {} bytes that version {} kept; see "
                  "Mode::migrate",
                  state.info.version, state.info.name, kept.bytes.size(), kept.mode_version));
}

void copy_kept(game::Mode& from, game::Mode& to) {
  sim::Writer writer;
  ArchiveKeeper saver(writer);
  from.keep(saver);
  const std::vector<std::uint8_t> kept = std::move(writer).take();
  sim::Reader reader(kept);
  ArchiveKeeper loader(reader);
  to.keep(loader);
}

}  // namespace tickmarch::server

namespace tickmarch::game {

bool only_hashes(const Keeper& keeper) { return server::KnownKeeper::of(keeper).hashes(); }

const Migration* migration_of(const Keeper& keeper) {
  return server::KnownKeeper::of(keeper).migration();
}

const Rules& earlier_rules(const Game& game) {
  const server::Scenario& scenario = *Game::State::of(game).scenario;
  return scenario.earlier_rules ? *scenario.earlier_rules : *scenario.rules;
}

}  // namespace tickmarch::game
