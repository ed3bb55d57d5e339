#include "tickmarch/net/replication/replicated_view.h"

#include <algorithm>
#include <utility>

namespace tickmarch::net {

void ReplicatedView::apply(std::shared_ptr<const ViewUpdate> update) {
  for (const auto& [index, tile] : update->terrain.tiles) {
    terrain_tiles_.resize(std::max(terrain_tiles_.size(), index + 1));
    terrain_tiles_[index] = tile;
  }
  if (!update->height_tiles.empty()) height_tiles_ = update->height_tiles;
  if (!update->has_frame) return;

  slots_.resize(update->slot_count);
  fields_.resize(slots_.size() * info_.field_names.size());
  ++frames_;
  tick_ = update->tick;
  has_heights_ = update->has_heights;
  batches_.clear();
  batch_bytes_ = 0;
  last_frame_ = std::move(update);
  for (const UnitChanges& changes : last_frame_->units) apply(changes);
}

void ReplicatedView::apply(const UnitChanges& changes) {
  const std::size_t field_count = info_.field_names.size();
  for (std::size_t i = 0; i < changes.identities.size(); ++i) {
    slots_[changes.slots[i]].identity = changes.identities[i];
    slots_[changes.slots[i]].identity_tick = tick_;
    if (changes.slots[i] < status_.size()) status_[changes.slots[i]] = {};
  }
  for (std::size_t i = 0; i < changes.keyframes.size(); ++i) {
    slots_[changes.slots[i]].keyframe = changes.keyframes[i];
  }
  for (std::size_t i = 0; i * field_count < changes.fields.size(); ++i) {
    std::copy_n(&changes.fields[i * field_count], field_count,
                &fields_[changes.slots[i] * field_count]);
    slots_[changes.slots[i]].fields_tick = tick_;
  }
  for (std::size_t i = 0; i < changes.status.size(); ++i) {
    if (changes.slots[i] >= status_.size()) status_.resize(changes.slots[i] + 1);
    status_[changes.slots[i]] = changes.status[i];
    slots_[changes.slots[i]].status_tick = tick_;
  }

  UnitChanges::BatchEnd start;
  for (const UnitChanges::BatchEnd end : changes.batch_ends) {
    batches_.push_back({changes.contents,
                        Bytes(changes.bytes).subspan(start.byte, end.byte - start.byte),
                        std::span(changes.slots).subspan(start.slot, end.slot - start.slot)});
    start = end;
  }
  batch_bytes_ += changes.bytes.size();
}

UnitRecord ReplicatedView::record(std::uint32_t slot) const {
  const std::size_t count = info_.field_names.size();
  return {slot, slots_[slot].identity, slots_[slot].keyframe,
          std::span(fields_).subspan(slot * count, count),
          slot < status_.size() ? status_[slot] : StatusRow{}};
}

std::span<const std::vector<std::uint8_t>> ReplicatedView::effect_batches() const {
  if (!last_frame_) return {};
  return last_frame_->effect_batches;
}

bool ReplicatedView::is_superseded(std::uint32_t slot, Contents contents, Tick tick) const {
  const Slot& state = slots_[slot];
  if (state.identity_tick > tick) return true;
  if (!state.identity.present()) return false;
  return (contents == kMotion && state.keyframe.tick > tick) ||
         (contents == kFields && state.fields_tick > tick) ||
         (contents == kStatus && state.status_tick > tick);
}

}  // namespace tickmarch::net
