#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/sim/base/key_sort.h"
#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/queue/search_job.h"

namespace tickmarch::sim {

// The requests that no search has begun on.
//
// The line for each player holds units, not requests. A new order changes what a unit waits for and
// never its place, so no way of ordering, grouping or splitting moves a unit ahead of an older one.
class PendingRequests {
 public:
  void resize(UnitId unit_count) { entries_.resize(unit_count); }

  void add(PlayerId player, const Query& query, Blockers blockers, std::span<const UnitId> units,
           Tick now);
  void remove(UnitId unit);
  // Puts those who joined at `now` in the order in which they were last served, with the units of
  // a request together. If they kept the order of the player's list, its first units would be
  // favoured every time. A second call does nothing, unless more have joined.
  void sort_newcomers(Tick now);

  bool empty(PlayerId player) const { return lines_[player].first == kNone; }
  // Those of the line that had joined it at `now`, as of sort_newcomers().
  struct Newcomers {
    std::uint32_t units = 0, requests = 0;
  };
  Newcomers newcomers(PlayerId player) const { return newcomers_[player]; }
  std::uint32_t request_count() const { return requests_.in_use(); }
  // Moves the request of the player's oldest unit into the job, with all who share it.
  void pop(PlayerId player, SearchJob& job);

  bool contains(UnitId unit) const { return entries_[unit].request != kNone; }
  UnitId oldest(PlayerId player) const { return lines_[player].first; }
  // The unit behind it in its line, or kNone.
  UnitId next(UnitId unit) const { return entries_[unit].in_line.next; }
  Tick since(UnitId unit) const { return entries_[unit].since; }
  // Changes whenever the unit is added or removed.
  std::uint32_t ticket(UnitId unit) const { return entries_[unit].ticket; }

  static void fields(auto& self, auto& archive) {
    archive(self.entries_, self.requests_, self.blockers_, self.lines_, self.served_count_);
  }

 private:
  struct Links {
    UnitId previous = kNone, next = kNone;
  };
  struct List {
    UnitId first = kNone, last = kNone;
  };
  struct Entry {
    std::uint32_t request = kNone, ticket = 0, last_served = 0;
    Tick since = 0;
    Links in_line, in_request;
  };
  struct Request {
    Query query;
    std::uint32_t player = 0, blockers = kNone;
    List members;
  };

  // Newcomers that stand together in a line, and share a request.
  struct Party {
    UnitId first, last, least;
    std::uint32_t last_served;
  };

  void sort_newcomers(PlayerId player, Tick now);
  void append(List& list, Links Entry::* links, UnitId unit);
  void unlink(List& list, Links Entry::* links, UnitId unit);
  void leave_request(UnitId unit);
  void leave(UnitId unit);

  std::vector<Entry> entries_;
  Pool<Request> requests_;
  Pool<Blockers> blockers_;
  std::array<List, kMaxPlayers + 1> lines_{};
  std::uint32_t served_count_ = 0;

  // Scratch.
  std::array<Newcomers, kMaxPlayers + 1> newcomers_{};
  std::optional<Tick> sorted_tick_;
  std::vector<Party> parties_;
  KeySort sorter_;
};

}  // namespace tickmarch::sim
