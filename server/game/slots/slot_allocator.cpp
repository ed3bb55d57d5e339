#include "tickmarch/server/game/slots/slot_allocator.h"

#include <algorithm>

namespace tickmarch::server {

SlotAllocator::SlotAllocator(const sim::Setup& setup, int player_count, std::size_t setup_slots)
    : setup_slots_(static_cast<std::uint32_t>(setup_slots)),
      cycle_(setup.tuning.progress_check_ticks),
      // At a whole number of cycles, or the tick of a unit's check would tell how many the setup
      // had.
      first_block_((setup_slots_ + cycle_ * kBlock - 1) / (cycle_ * kBlock) * cycle_) {
  std::vector<sim::TeamId> teams;
  for (int player = 1; player <= player_count; ++player) {
    const sim::TeamId team = setup.team_of(static_cast<sim::PlayerId>(player));
    owner_of_[player] = static_cast<std::uint8_t>(std::ranges::find(teams, team) - teams.begin());
    if (owner_of_[player] == teams.size()) teams.push_back(team);
  }
  owner_of_[sim::kNeutral] = static_cast<std::uint8_t>(teams.size());
  owners_.resize(teams.size() + 1);
  for (std::uint32_t block = 0; block < setup_slots_ / kBlock; ++block) taken_.set(block);
}

std::optional<std::uint32_t> SlotAllocator::take(sim::PlayerId player) {
  Owner* owner = &owners_[owner_of_[player]];
  if (owner->free.empty()) {
    std::uint32_t block = preferred_block(owner_of_[player]);
    if (block >= kBlocks) block = first_free_block(0, 1);
    if (block < kBlocks) {
      take_block(*owner, block);
    } else {
      owner = &*std::ranges::max_element(owners_, {}, [](Owner& one) { return one.free.size(); });
    }
  }
  if (owner->free.empty()) return std::nullopt;
  const std::uint32_t slot = owner->free.back();
  owner->free.pop_back();
  return slot;
}

std::uint32_t SlotAllocator::preferred_block(std::uint32_t owner) const {
  const auto owner_count = static_cast<std::uint32_t>(owners_.size());
  const std::uint32_t nth = owners_[owner].block_count;
  if (nth < kFixedBlocks) {
    const std::uint32_t block = first_block_ + nth * owner_count + owner;
    return block < kBlocks && !taken_.test(block) ? block : kBlocks;
  }
  const std::uint32_t least =
      std::max(first_block_ + kFixedBlocks * owner_count, owners_[owner].last_block + 1);
  return first_free_block(least + (nth + owner + cycle_ - least % cycle_) % cycle_, cycle_);
}

std::uint32_t SlotAllocator::first_free_block(std::uint32_t from, std::uint32_t stride) const {
  while (from < kBlocks && taken_.test(from)) from += stride;
  return from;
}

void SlotAllocator::take_block(Owner& owner, std::uint32_t block) {
  taken_.set(block);
  owner.last_block = std::max(owner.last_block, block);
  ++owner.block_count;
  // The setup's units may end within the block.
  for (std::uint32_t slot = (block + 1) * kBlock; slot > std::max(block * kBlock, setup_slots_);) {
    owner.free.push_back(--slot);
  }
}

}  // namespace tickmarch::server
