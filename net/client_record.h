// What a host must know of a client to take it back after a restart. It holds no secret: the ticket
// is there only as a MAC under the server's key, so a record may be stored in a replay.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

// What became of a client's orders, in a fixed size. The game keeps it in step with its own state,
// so that the two are saved and go back together.
struct OrderLedger {
  static constexpr std::uint64_t kRemembered = 64;

  // Call for each order that a step has judged, in sequence. Those that are skipped were rejected.
  void add(std::uint64_t number, bool accepted, Tick tick);
  // For an order before `next`. Nothing if it is too old to be known.
  std::optional<bool> was_accepted(std::uint64_t number) const;

  std::uint64_t next = 0;
  std::uint64_t rejected = 0;       // bit n stands for order `next - 1 - n`
  std::uint64_t accepted_from = 0;  // of the orders older than those, all from this one on
  Tick last_tick = 0;               // of the last accepted order

  friend bool operator==(const OrderLedger&, const OrderLedger&) = default;
};

struct ClientRecord {
  // The encoding starts with its length, so a later version may add to it. decode() moves `bytes`
  // past it.
  std::vector<std::uint8_t> encode() const;
  static std::optional<ClientRecord> decode(Bytes& bytes);

  std::array<std::uint8_t, 4> key_id{};  // tells the records that were made under another key
  std::array<std::uint8_t, 16> ticket_mac{};
  std::uint32_t program = 0;               // rises when a restarted program takes the seat
  std::optional<std::uint64_t> client_id;  // from its connect token
  OrderLedger orders;

  friend bool operator==(const ClientRecord&, const ClientRecord&) = default;
};

}  // namespace tickmarch::net
