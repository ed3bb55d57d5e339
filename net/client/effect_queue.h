#pragma once

#include <deque>
#include <vector>

#include "tickmarch/net/replication/unit_replica.h"

namespace tickmarch::net {

// The effects that the program has yet to take. The oldest make way for new ones, so a program
// need not take any.
class EffectQueue {
 public:
  // Takes the effects among a packet's batches, after `units` has taken the rest. It drops one that
  // is at an unknown unit. Returns false if the batches are malformed.
  bool apply(Bytes batches, Tick tick, const UnitReplica& units);
  void take(std::vector<Effect>& effects);

 private:
  std::deque<Effect> effects_;
  std::vector<EffectRecord> records_;  // of the last packet
};

}  // namespace tickmarch::net
