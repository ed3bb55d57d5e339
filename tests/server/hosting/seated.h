// A seat table with a policy and a time, for testing a room's controllers on their own.
#pragma once

#include <gmock/gmock.h>

#include "tickmarch/server/hosting/room/seat_table.h"

namespace tickmarch::server {

struct Seated : ::testing::Test {
  // Seats a client whose peer id is its player number.
  Member& sit(net::PlayerId player) {
    seats.add(player, {.seat = {player, seats.seat(player).team}});
    return seats.members().at(player);
  }
  static std::string error_of(const Result<void>& result) { return result ? "" : result.error(); }

  MatchPolicy policy;
  SeatTable seats{{.players = 3}, 2};
  net::Time now{std::chrono::hours(1)};
};

}  // namespace tickmarch::server
