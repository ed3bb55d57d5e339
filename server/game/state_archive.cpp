// Hashing, saving and loading a simulation.
#include <cstring>

#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/game/simulation_parts.h"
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
void visit(game::Game::State& parts, game::Mode& mode, Archive& archive) {
  for (auto& player : parts.players) archive(player);
  bool over = parts.outcome.has_value();
  archive(parts.slots, parts.fog, parts.fields, parts.reports, over);
  if (over) {
    game::Outcome& outcome = parts.outcome ? *parts.outcome : parts.outcome.emplace();
    archive(outcome.reason, outcome.winners);
  }
  if constexpr (Archive::kWholeState) {
    archive.bytes(parts.ground.cells().data(), parts.ground.cells().size());
  }
  ArchiveKeeper keeper(archive);
  mode.keep(keeper);
}

std::uint64_t checksum(const Scenario& scenario, const game::ModeInfo& mode,
                       std::span<const std::uint8_t> bytes) {
  sim::Hasher hasher;
  hasher(mode.name, mode.version, scenario.fog, scenario.seed);
  hasher.bytes(bytes.data(), bytes.size());
  return hasher.hash();
}

}  // namespace

sim::StateHash Simulation::hash() const {
  sim::StateHash hash = parts_->world.hash();
  sim::Hasher hasher;
  visit(*parts_, *parts_->mode, hasher);
  hash.parts.back() = hasher.hash();
  hash.whole = sim::hash_bytes(hash.parts.data(), sizeof hash.parts, 0);
  return hash;
}

std::vector<std::uint8_t> Simulation::save() const {
  sim::Writer writer;
  const std::vector<std::uint8_t> world = parts_->world.save();
  writer(world);
  visit(*parts_, *parts_->mode, writer);
  const std::uint64_t sum = checksum(scenario(), mode(), writer.written);
  writer(sum);
  return std::move(writer.written);
}

Result<Simulation> Simulation::load(std::shared_ptr<const Scenario> scenario,
                                    std::span<const std::uint8_t> saved, sim::Execution execution) {
  const Result<const game::ModeInfo*> mode = find_mode(scenario->mode);
  if (!mode) return fail(mode.error());
  std::uint64_t sum = 0;
  if (saved.size() < sizeof sum) return fail("the saved state is cut short");
  std::memcpy(&sum, saved.last(sizeof sum).data(), sizeof sum);
  saved = saved.first(saved.size() - sizeof sum);
  if (sum != checksum(*scenario, **mode, saved)) {
    return fail("the saved state is damaged, or from another scenario or version of the mode");
  }

  sim::Reader reader(saved);
  std::vector<std::uint8_t> saved_world;
  reader(saved_world);
  Result<sim::World> world = sim::World::load(world_setup(*scenario), saved_world, execution);
  if (!world) return fail(world.error());
  auto parts = std::make_unique<Parts>(std::move(scenario), **mode, std::move(*world));
  visit(*parts, *parts->mode, reader);
  if (!reader.read_exactly()) return fail("the saved state has the wrong length");
  parts->refresh_tables();
  parts->fog.ground_changed(parts->ground,
                            {{0, 0}, {parts->ground.width() - 1, parts->ground.height() - 1}});
  return Simulation(std::move(parts));
}

}  // namespace tickmarch::server
