#pragma once

#include <memory>
#include <vector>

#include "tickmarch/server/hosting/room/seat_table.h"

namespace tickmarch::server {

// The players of one finished match who have not yet come back for another.
struct Rematch {
  std::vector<Member> absent;
  net::Time deadline;  // after which nobody waits for them
};

// Remembers who played together, so that the first to come back is not sent into a match against
// bots while the others still read the result. A player is known by its token's client id, or else
// by its name and address.
class Rematches {
 public:
  void expect(const Members& members, net::Time now, net::Duration wait);
  // Counts a joiner as back. Returns the rematch that it belongs to, if any.
  std::shared_ptr<const Rematch> on_joined(const Member& joiner, net::Time now);

 private:
  void forget_old(net::Time now);

  std::vector<std::shared_ptr<Rematch>> rematches_;
};

}  // namespace tickmarch::server
