#pragma once

#include <array>
#include <cstdint>

#include "tickmarch/sim/move/bins.h"
#include "tickmarch/sim/move/slots.h"

namespace tickmarch::sim {

// The hot loops of movement, each over the slots from `begin`, a multiple of kBlockSlots, to `end`.
// They are written once and compiled for each instruction set. All give the same bits.
struct Kernels {
  // Fills the slots from their units' briefings, and lists those that are flagged.
  void (*fill)(const Briefing* briefings, const Bins& bins, Slots& slots, Contacts& contacts,
               std::uint32_t begin, std::uint32_t end);
  // Lists the neighbours that each could touch in this tick.
  void (*find_neighbours)(const Slots& slots, const Bins& bins, Contacts& contacts,
                          std::uint32_t begin, std::uint32_t end);
  // Makes the contacts, and sets step[0] to where each wants to go, given its neighbours.
  void (*steer)(Slots& slots, Contacts& contacts, std::uint32_t begin, std::uint32_t end);
  // From step[from], writes to the other array steps that overlap less.
  void (*separate)(Slots& slots, const Contacts& contacts, int from, std::uint32_t begin,
                   std::uint32_t end);
  // Like separate, but only by holding units back.
  decltype(separate) restrain;
  // A bit for each slot of one block whose step would take it too deep into a neighbour.
  std::uint32_t (*crushing)(const Slots::Field& steps, const Contacts& contacts,
                            std::uint32_t block);
  std::uint32_t lanes;
};

Kernels scalar_kernels();
// The widest that this CPU runs.
Kernels vector_kernels();

inline constexpr int kReciprocalShift = 28;
inline constexpr auto kReciprocals = [] {
  std::array<std::int32_t, 4096> table{};
  for (int i = 1; i < std::ssize(table); ++i) table[i] = (1 << kReciprocalShift) / i;
  return table;
}();

}  // namespace tickmarch::sim
