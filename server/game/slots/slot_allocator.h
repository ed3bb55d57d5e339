// Hands out unit slots. Each player draws from blocks of its own, so the slots that a player gets
// do not depend on what the others have built. The simulation breaks ties by slot, and so a shared
// free list would leak information through the fog.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

class SlotAllocator {
 public:
  // The setup's own units have the first slots. The blocks begin at a whole number of the
  // simulation's check cycles, or the tick on which a unit is checked would tell how many those
  // were.
  SlotAllocator(const sim::Setup& setup, int player_count) : owners_(player_count + 1) {
    const std::size_t cycle = setup.tuning.progress_check_ticks * kBlock;
    first_ = static_cast<std::uint32_t>((setup.units.size() + cycle - 1) / cycle * cycle);
  }

  std::optional<std::uint32_t> take(sim::PlayerId player) {
    Owner& owner = owners_[index_of(player)];
    if (!owner.free.empty()) {
      const std::uint32_t slot = owner.free.back();
      owner.free.pop_back();
      return slot;
    }
    const std::size_t block = owner.taken / kBlock * owners_.size() + index_of(player);
    const std::size_t slot = first_ + block * kBlock + owner.taken % kBlock;
    if (slot >= sim::kMaxUnits) return std::nullopt;
    ++owner.taken;
    return slot;
  }
  void give_back(sim::PlayerId player, std::uint32_t slot) {
    owners_[index_of(player)].free.push_back(slot);
  }

  static void fields(auto& self, auto& archive) {
    for (auto& owner : self.owners_) archive(owner.taken, owner.free);
  }

 private:
  static constexpr std::uint32_t kBlock = sim::kUnitsCheckedTogether;

  struct Owner {
    std::uint32_t taken = 0;
    std::vector<std::uint32_t> free;
  };

  std::size_t index_of(sim::PlayerId player) const {
    return player == sim::kNeutral ? owners_.size() - 1 : player - 1;
  }

  std::uint32_t first_;
  std::vector<Owner> owners_;
};

}  // namespace tickmarch::server
