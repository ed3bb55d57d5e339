// Who is in a match, and in which seat.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/host.h"

namespace tickmarch::server {

struct Member {
  net::Seat seat;  // player 0 watches
  std::string name;
  net::Address address;
  std::optional<std::uint64_t> client_id;
};

struct Seating {
  int players = 0;  // with none, everyone watches
  int spectators = 64;
  // Seats that only the same name, or a token for the seat, can take.
  std::map<net::PlayerId, std::string> reserved;
};

class Roster {
 public:
  explicit Roster(Seating seating = {}) : seating_(std::move(seating)) {}

  // The seat that the claims name, else the one reserved for the name, else the lowest free one.
  // An error says why there is none.
  Result<net::Seat> seat_for(const net::Claims& claims) const;

  int seats() const { return seating_.players; }
  std::map<net::PeerId, Member>& members() { return members_; }
  const std::map<net::PeerId, Member>& members() const { return members_; }

 private:
  int count(int player) const;
  int free_seat(const std::string& reserved_for) const;

  Seating seating_;
  std::map<net::PeerId, Member> members_;
};

}  // namespace tickmarch::server
