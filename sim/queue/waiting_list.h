#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/queue/job.h"

namespace tickmarch::sim {

// The requests that no search has begun on: a line for each player, oldest first. A unit is in at
// most one request, so the list never outgrows the number of units, however often they are ordered.
class WaitingList {
 public:
  explicit WaitingList(UnitId unit_count) : places_(unit_count) {}

  // Units that were already waiting keep their age, and the request stands where the oldest stood.
  void add(PlayerId player, const Query& query, Blockers blockers, std::span<const UnitId> units,
           Tick now);
  void remove(UnitId unit);

  bool empty(PlayerId player) const { return lines_[player].first == kNone; }
  std::uint32_t request_count() const { return requests_.in_use(); }
  // Moves the player's oldest request into the job.
  void pop(PlayerId player, Job& job);

  bool contains(UnitId unit) const { return places_[unit].request != kNone; }
  Tick since(UnitId unit) const { return places_[unit].since; }
  // Changes whenever the unit is added or removed.
  std::uint32_t ticket(UnitId unit) const { return places_[unit].ticket; }

  static void fields(auto& self, auto& archive) {
    archive(self.places_, self.requests_, self.blockers_, self.lines_, self.next_turn_);
  }

 private:
  struct Links {
    std::uint32_t previous = kNone, next = kNone;
  };
  struct Ends {
    std::uint32_t first = kNone, last = kNone;
  };
  struct UnitPlace {
    std::uint32_t request = kNone, ticket = 0;
    Tick since = 0;
    Links links;
  };
  struct Request {
    std::uint64_t turn = 0;  // never falls along a line
    Query query;
    std::uint32_t player = 0, blockers = kNone;
    Ends members;
    Links links;
  };

  template <class Items>
  static void link(Items& items, Ends& ends, std::uint32_t index, std::uint32_t before);
  template <class Items>
  static void unlink(Items& items, Ends& ends, std::uint32_t index);
  void leave(UnitId unit);

  std::vector<UnitPlace> places_;
  Pool<Request> requests_;
  Pool<Blockers> blockers_;
  std::array<Ends, kMaxPlayers + 1> lines_{};
  std::uint64_t next_turn_ = 0;
};

}  // namespace tickmarch::sim
