// Plays seeded matches in every way that must not matter, and prints their hashes, for comparing
// between compilers and CPUs. Exits 1 if any way differs from the first.
//
//   print_hashes MESH_FILE
//
// Baking uses floats and happens once, so the first build to run writes the navmesh for the others.
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/tests/portable/melee.h"
#include "tickmarch/tests/sim/support/chaos.h"

namespace tickmarch::sim {
namespace {

constexpr std::uint64_t kSeed = 7;
constexpr Tick kTicks = 120;

std::uint64_t play_chaos(const Setup& setup, bool hordes, const Execution& execution, bool reload) {
  World world = World::create(setup, execution).value();
  Random random(kSeed);
  for (Tick tick = 0; tick < kTicks; ++tick) {
    if (reload && random.below(30) == 0)
      world = World::load(setup, world.save(), execution).value();
    hordes ? step_with_hordes(world, kSeed) : world.step(chaos_input(setup, kSeed, tick));
  }
  return world.hash().whole;
}

bool compare(const char* name, const std::function<std::uint64_t(Execution, bool)>& play) {
  const std::uint64_t hash = play({.threads = 1}, false);
  std::printf("%s %016" PRIx64 "\n", name, hash);
  const bool same = play({.threads = 2, .vectorised = false}, false) == hash &&
                    play({.threads = 7}, true) == hash;
  if (!same) std::fprintf(stderr, "%s: threads, vectors or reloading changed the hash\n", name);
  return same && hash != 0;
}

bool compare(const char* name, const Setup& setup, bool hordes = false) {
  return compare(name, std::bind_front(play_chaos, setup, hordes));
}

Setup on_navmesh(Setup setup, const char* mesh_file) {
  setup.graph = Graph::Navmesh;
  if (std::ifstream in{mesh_file, std::ios::binary}) {
    setup.map.navmesh.assign(std::istreambuf_iterator<char>(in), {});
  } else if (maps::bake(setup.map, profiles_of(setup))) {
    std::ofstream out(mesh_file, std::ios::binary);
    std::ranges::copy(setup.map.navmesh, std::ostreambuf_iterator<char>(out));
  }
  return setup;
}

}  // namespace
}  // namespace tickmarch::sim

int main(int argc, char** argv) {
  using namespace tickmarch::sim;
  if (argc != 2) return 2;
  const bool same = compare("grid", chaos_setup(kSeed, 1100, kDefaultPathBudget)) &&
                    compare("sliver", chaos_setup(kSeed, 200, 1500)) &&
                    compare("navmesh", on_navmesh(chaos_setup(kSeed, 200, 20'000), argv[1])) &&
                    compare("hordes", chaos_setup(kSeed, 200, 100'000), true) &&
                    compare("skirmish", tickmarch::server::play_melee);
  return same ? 0 : 1;
}
