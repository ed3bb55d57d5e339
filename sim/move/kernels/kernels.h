// The contact solver's inner loops.
#pragma once

#include <array>
#include <cstdint>

#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/move/agents/spatial_hash.h"

namespace tickmarch::sim {

// Each runs over the agents from `begin`, a multiple of kBlockAgents, to
// `end`. They are written once and compiled for each instruction set. All give the same bits.
struct Kernels {
  // Fills the agents from their units' inputs, and lists those that are flagged.
  void (*load_agents)(const SolverInput* inputs, const SpatialHash& hash, Agents& agents,
                      Contacts& contacts, std::uint32_t begin, std::uint32_t end);
  // Lists the neighbours that each could touch in this tick.
  void (*find_neighbours)(const Agents& agents, const SpatialHash& hash, Contacts& contacts,
                          NeighbourLists& lists, std::uint32_t begin, std::uint32_t end);
  // Makes the contacts, and sets step[0] to where each wants to go, given its neighbours.
  void (*steer)(Agents& agents, Contacts& contacts, NeighbourLists& lists, std::uint32_t begin,
                std::uint32_t end);
  // From step[from], writes to the other array steps that overlap less.
  void (*separate)(Agents& agents, const Contacts& contacts, int from, std::uint32_t begin,
                   std::uint32_t end);
  // Like separate, but it only shortens steps.
  decltype(separate) restrain;
  // A bit for each agent of one block whose step would take it too deep into a neighbour.
  std::uint32_t (*too_deep)(const Agents::Field& steps, const Contacts& contacts,
                            std::uint32_t block);
};

Kernels scalar_kernels();
// The widest that this CPU runs.
Kernels vector_kernels();

// 2^kReciprocalShift divided by the index, since SIMD has no integer division.
inline constexpr int kReciprocalShift = 28;
inline constexpr auto kReciprocals = [] {
  std::array<std::int32_t, 4096> table{};
  for (int i = 1; i < std::ssize(table); ++i) table[i] = (1 << kReciprocalShift) / i;
  return table;
}();

}  // namespace tickmarch::sim
