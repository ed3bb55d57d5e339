// Effect batches. They travel beside the unit batches, and like those they depend on nothing
// outside themselves. One that is lost is not sent again. docs/protocol.md has the format.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/net/host.h"

namespace tickmarch::net {

// Batches are small, so that a client with little bandwidth to spare still gets some.
inline constexpr std::size_t kEffectBatchBytes = 280;

// Encodes the effects of the frame's tick. An end loses its place if the frame has its unit there.
std::vector<std::vector<std::uint8_t>> encode_effects(std::vector<EffectRecord> effects,
                                                      const Frame& frame);

// Appends the effects among a packet's batches. False if those are malformed.
bool read_effects(Bytes batches, std::vector<EffectRecord>& effects);

}  // namespace tickmarch::net
