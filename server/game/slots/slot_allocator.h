// Hands out unit slots, in blocks that each belong to one team, or to the neutral units.
//
// The simulation breaks ties by slot, and a slot's block decides on which ticks its unit is checked
// for progress. A shared free list would so let a team notice what the others do in the fog.
// Instead:
//
// - Each team's first kFixedBlocks lie at fixed places, between those of the others.
// - Its later blocks come from a shared pool, which keeps the slots dense however the units are
//   divided. They rise, and have fixed places in the cycle of checks. So the order of a team's own
//   units, and the ticks of their checks, still depend on that team alone.
// - Only when the pool has no such block, in a match that is nearly full, will any slot do.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

class SlotAllocator {
 public:
  // The first `setup_slots` are taken from the start.
  SlotAllocator(const sim::Setup& setup, int player_count, std::size_t setup_slots);
  SlotAllocator(const sim::Setup& setup, int player_count)
      : SlotAllocator(setup, player_count, setup.units.size()) {}

  // Nothing if the match is full.
  std::optional<std::uint32_t> take(sim::PlayerId player);
  void give_back(sim::PlayerId player, std::uint32_t slot) {
    owners_[owner_of_[player]].free.push_back(slot);
  }

  static void fields(auto& self, auto& archive) {
    archive(self.taken_);
    for (auto& owner : self.owners_) archive(owner.block_count, owner.last_block, owner.free);
  }

 private:
  static constexpr std::uint32_t kBlock = sim::kUnitsCheckedTogether;
  static constexpr std::uint32_t kBlocks = sim::kMaxUnits / kBlock, kFixedBlocks = 2048 / kBlock;

  struct Owner {
    std::uint32_t block_count = 0, last_block = 0;
    std::vector<std::uint32_t> free;  // the next to be used is last
  };

  // Both return kBlocks or more if there is none.
  std::uint32_t preferred_block(std::uint32_t owner) const;
  std::uint32_t first_free_block(std::uint32_t from, std::uint32_t stride) const;
  void take_block(Owner& owner, std::uint32_t block);

  std::uint32_t setup_slots_;
  std::uint32_t cycle_;                       // in blocks
  std::uint32_t first_block_;                 // of the fixed ones
  std::array<std::uint8_t, 256> owner_of_{};  // by player
  std::vector<Owner> owners_;
  sim::BitSet taken_{kBlocks};
};

}  // namespace tickmarch::server
