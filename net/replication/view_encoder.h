// Replication, the costly half: turns the frames and the terrain of one view into ViewUpdates for
// Host::publish(). It shares nothing with the host, so it can run on the thread that steps the
// match, while the host goes on serving others.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/net/replication/unit_encoder.h"

namespace tickmarch::net {

// The calls throw std::invalid_argument for what does not fit the view.
class ViewEncoder {
 public:
  // `terrain` has a byte for each cell, row by row. `height_tiles` are from encode_heights().
  ViewEncoder(const MatchInfo& info, Bytes terrain, Tolerance tolerance,
              std::vector<EncodedMessage> height_tiles = {});

  // `terrain` is the whole map after the edits.
  void edit_terrain(std::span<const Area> changed, Bytes terrain);

  // At most one frame for each update, and ticks must rise.
  void encode(const Frame& frame);
  // The same in parallel: begin_frame() returns the number of parts, and each must then be encoded
  // once, on any thread. The frame must stay valid until all are.
  std::uint32_t begin_frame(const Frame& frame);
  void encode_part(std::uint32_t part);
  // The effects of the frame that was last given, which must still be valid. At most once for it.
  void set_effects(std::vector<EffectRecord> effects);

  // All that was encoded since the last call. The host must get every update, in order.
  std::shared_ptr<const ViewUpdate> take_update();

 private:
  void check(const Frame& frame) const;

  TerrainEncoder terrain_;
  std::size_t field_count_;
  Tolerance tolerance_;
  Frame frame_;
  std::optional<Tick> last_tick_;
  std::vector<UnitEncoder> parts_;
  ViewUpdate update_;
};

}  // namespace tickmarch::net
