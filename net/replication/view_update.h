// What a ViewEncoder hands to the host: all that changed in a view since its last update. It is
// plain data that points to nothing outside itself, so it can cross threads, or wait in a queue.
#pragma once

#include <vector>

#include "tickmarch/net/replication/batch.h"
#include "tickmarch/net/replication/terrain.h"

namespace tickmarch::net {

// Units whose records have the same contents, both as values and as the batches that clients get.
struct UnitChanges {
  struct BatchEnd {
    std::size_t slot = 0, byte = 0;  // indices into `slots` and `bytes`
  };

  UnitRecord record(std::size_t index, std::size_t field_count) const {
    UnitRecord record{slots[index]};
    if (!identities.empty()) record.identity = identities[index];
    if (!keyframes.empty()) record.keyframe = keyframes[index];
    if (!fields.empty())
      record.fields = std::span(fields).subspan(index * field_count, field_count);
    if (!status.empty()) record.status = status[index];
    return record;
  }

  Contents contents = 0;             // kFullState, kMotion, kFields or kStatus
  std::vector<std::uint32_t> slots;  // rising
  // In the order of `slots`. Those that the contents leave out are empty.
  std::vector<Identity> identities;
  std::vector<Keyframe> keyframes;
  std::vector<std::int32_t> fields;
  std::vector<StatusRow> status;

  std::vector<std::uint8_t> bytes;
  std::vector<BatchEnd> batch_ends;  // each batch fits in a packet
};

struct ViewUpdate {
  TerrainUpdate terrain;
  std::vector<EncodedMessage> height_tiles;  // only in the first update

  bool has_frame = false;  // the members below are set
  Tick tick = 0;
  std::uint32_t slot_count = 0;
  bool has_heights = false;  // from the first frame in which a unit has one
  std::vector<UnitChanges> units;
  std::vector<std::vector<std::uint8_t>> effect_batches;
};

}  // namespace tickmarch::net
