// Unit ids in any order, with runs of consecutive ones costing a few bytes however long.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

std::vector<std::uint8_t> pack_ids(std::span<const UnitId> ids);

// Nothing if the list is broken or has more than kMaxUnits. Cheap however many it names.
std::optional<std::uint32_t> count_ids(Bytes packed);

// For a list that count_ids() took.
std::vector<UnitId> unpack_ids(Bytes packed);

}  // namespace tickmarch::net
