// Run-length coding of unit ids in any order. A run of consecutive ids costs a few bytes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

std::vector<std::uint8_t> pack_ids(std::span<const UnitId> ids);

// Returns nothing if the list is malformed or has more than kMaxUnits. Does not expand the runs.
std::optional<std::uint32_t> count_ids(Bytes packed);

// Only for a list that count_ids() accepted.
std::vector<UnitId> unpack_ids(Bytes packed);

}  // namespace tickmarch::net
