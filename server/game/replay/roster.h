// Who takes part in a match: the holder of each seat, as the notes tell it, and what the host keeps
// about its clients.
#pragma once

#include <map>
#include <vector>

#include "tickmarch/server/game/replay/contents.h"

namespace tickmarch::server {

class Roster {
 public:
  using HostDataMap = std::map<std::uint8_t, Buffer>;

  void apply(const Note& note);
  void apply(const HostData& data);
  // Takes in all that the stretch says up to that tick.
  void read(const Stretch& stretch, sim::Tick until);
  // Lists all of it at the stretch's last tick, so that a reader needs no earlier stretch.
  void write(Stretch& stretch) const;
  void take_seats_of(const Roster& other) { seats_ = other.seats_; }

  std::vector<ReplaySeat> seats() const;  // by player
  const HostDataMap& host_data() const { return host_data_; }

 private:
  std::map<sim::PlayerId, ReplaySeat> seats_;
  HostDataMap host_data_;
};

}  // namespace tickmarch::server
