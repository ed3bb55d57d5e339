// The two parts of a ticket. Its first bytes are the seat's secret. The rest are a number that
// rises whenever a restarted program takes the seat, which tells that program from the one before
// it.
#pragma once

#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

inline constexpr std::size_t kTicketSecretBytes = 12;

inline Bytes secret_of(const Ticket& ticket) { return Bytes(ticket).first(kTicketSecretBytes); }

inline std::uint32_t program_of(const Ticket& ticket) {
  return ByteReader(Bytes(ticket).subspan(kTicketSecretBytes)).number<std::uint32_t>();
}

inline void set_program(Ticket& ticket, std::uint32_t program) {
  ByteWriter(std::span(ticket).subspan(kTicketSecretBytes)).number(program);
}

// By a random step, so that a server which has gone back in time is unlikely to repeat a number.
inline std::uint32_t program_after(std::uint32_t program) {
  return program + 1 + static_cast<std::uint32_t>(random_number() % 4096);
}

// The numbers wrap round.
constexpr bool is_earlier_program(std::uint32_t program, std::uint32_t other) {
  return static_cast<std::int32_t>(program - other) < 0;
}

}  // namespace tickmarch::net
