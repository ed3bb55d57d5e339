#include "tickmarch/net/replication/view_encoder.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tickmarch/net/replication/effect_batch.h"

namespace tickmarch::net {

ViewEncoder::ViewEncoder(const MatchInfo& info, Bytes terrain, Tolerance tolerance,
                         std::vector<EncodedMessage> height_tiles)
    : terrain_(info.width, info.height),
      field_count_(info.field_names.size()),
      tolerance_(tolerance),
      update_{.height_tiles = std::move(height_tiles)} {
  terrain_.encode_all(terrain, update_.terrain);
}

void ViewEncoder::edit_terrain(std::span<const Area> changed, Bytes terrain) {
  terrain_.encode_edits(changed, terrain, update_.terrain);
}

void ViewEncoder::encode(const Frame& frame) {
  const std::uint32_t parts = begin_frame(frame);
  for (std::uint32_t part = 0; part < parts; ++part) encode_part(part);
}

std::uint32_t ViewEncoder::begin_frame(const Frame& frame) {
  check(frame);
  frame_ = frame;
  last_tick_ = update_.tick = frame.tick;
  update_.has_frame = true;
  update_.slot_count = static_cast<std::uint32_t>(frame.x.size());
  while (parts_.size() * UnitEncoder::kSlots < frame.x.size()) {
    parts_.emplace_back(parts_.size() * UnitEncoder::kSlots, field_count_, tolerance_);
  }
  update_.units.resize(parts_.size() * UnitEncoder::kKindsOfChange);
  return static_cast<std::uint32_t>(parts_.size());
}

void ViewEncoder::encode_part(std::uint32_t part) {
  constexpr std::size_t kKinds = UnitEncoder::kKindsOfChange;
  parts_[part].encode(frame_, std::span(update_.units).subspan(part * kKinds).first<kKinds>());
}

void ViewEncoder::set_effects(std::vector<EffectRecord> effects) {
  if (!update_.has_frame) throw std::invalid_argument("effects need a frame");
  update_.effect_batches = encode_effects(std::move(effects), frame_);
}

std::shared_ptr<const ViewUpdate> ViewEncoder::take_update() {
  update_.has_heights = std::ranges::any_of(parts_, &UnitEncoder::has_heights);
  return std::make_shared<const ViewUpdate>(std::exchange(update_, {}));
}

void ViewEncoder::check(const Frame& frame) const {
  const std::size_t count = frame.x.size();
  const auto fits = [count](auto column) { return column.size() == count; };
  if (count < frame_.x.size() || count > kMaxUnits || !fits(frame.y) || !fits(frame.player) ||
      !fits(frame.type) || !(frame.height.empty() || fits(frame.height)) ||
      !(frame.generation.empty() || fits(frame.generation)) ||
      !(frame.field_ticks.empty() || fits(frame.field_ticks)) ||
      (!frame_.x.empty() && frame.field_ticks.empty() != frame_.field_ticks.empty()) ||
      frame.fields.size() != field_count_ || !std::ranges::all_of(frame.fields, fits)) {
    throw std::invalid_argument("a frame's columns do not fit its view");
  }
  if (!(frame.status.empty() || frame.status.size() == kStatusColumns) ||
      !std::ranges::all_of(frame.status, fits) ||
      !(frame.status_ticks.empty() || fits(frame.status_ticks)) ||
      (!frame_.x.empty() && (frame.status.empty() != frame_.status.empty() ||
                             frame.status_ticks.empty() != frame_.status_ticks.empty()))) {
    throw std::invalid_argument("a frame's status does not fit its view");
  }
  if (last_tick_ && frame.tick <= *last_tick_) {
    throw std::invalid_argument("a frame's tick must rise");
  }
  if (update_.has_frame) throw std::invalid_argument("the last frame's update was not taken");
}

}  // namespace tickmarch::net
