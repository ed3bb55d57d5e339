// Steers the two kinds of order that need it on the way. Followers get their leader's place as
// their goal and match its pace. A formation's units get the paces that keep its ranks together.
//
// It keeps no state of its own, and runs once in every MovementTuning::escort_ticks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/orders/order_system.h"
#include "tickmarch/sim/route/path_follower.h"

namespace tickmarch::sim {

class Escort {
 public:
  Escort(const Setup& setup, const Units& units, OrderSystem& orders, PathFollower& follower,
         Mover& mover)
      : setup_(setup),
        units_(units),
        orders_(orders),
        queues_(orders.queues()),
        follower_(follower),
        mover_(mover) {}

  void update(Tick now);

 private:
  // Sorts the units of each formation, or of each file of one, from front to back.
  struct Ranked {
    std::uint64_t key;
    Coord to_go;
    UnitId unit;
    auto operator<=>(const Ranked&) const = default;
  };

  void track_leader(OrderGroup& group, Tick now) const;
  void keep_following(UnitId unit, Tick now);
  Coord distance_along_corridor(UnitId unit) const;
  void close_files();
  void keep_formations();
  void keep_in_step(std::span<const Ranked> formation);

  const Setup& setup_;
  const Units& units_;
  OrderSystem& orders_;
  OrderQueues& queues_;
  PathFollower& follower_;
  Mover& mover_;
  std::vector<UnitId> marching_;  // scratch: the units that are in formation on its route
  std::vector<Ranked> ranked_;    // scratch
};

}  // namespace tickmarch::sim
