#include "tickmarch/sim/queue/waiting_list.h"

#include <utility>

namespace tickmarch::sim {

// `before` is kNone for the end.
template <class Items>
void WaitingList::link(Items& items, Ends& ends, std::uint32_t index, std::uint32_t before) {
  std::uint32_t& back = before == kNone ? ends.last : items[before].links.previous;
  items[index].links = {back, before};
  (back == kNone ? ends.first : items[back].links.next) = index;
  back = index;
}

template <class Items>
void WaitingList::unlink(Items& items, Ends& ends, std::uint32_t index) {
  const Links links = items[index].links;
  (links.previous == kNone ? ends.first : items[links.previous].links.next) = links.next;
  (links.next == kNone ? ends.last : items[links.next].links.previous) = links.previous;
}

void WaitingList::add(PlayerId player, const Query& query, Blockers blockers,
                      std::span<const UnitId> units, Tick now) {
  std::uint32_t oldest = kNone;
  for (const UnitId unit : units) {
    const std::uint32_t old = places_[unit].request;
    if (old != kNone && (oldest == kNone || requests_[old].turn < requests_[oldest].turn)) {
      oldest = old;
    }
  }
  const std::uint32_t id = requests_.acquire();
  Request& request = requests_[id];
  request = {oldest == kNone ? next_turn_++ : requests_[oldest].turn, query, player};
  if (!blockers.empty()) {
    request.blockers = blockers_.acquire();
    blockers_[request.blockers] = std::move(blockers);
  }
  link(requests_, lines_[player], id, oldest);
  for (const UnitId unit : units) {
    if (!contains(unit)) places_[unit].since = now;
    remove(unit);
    places_[unit].request = id;
    link(places_, request.members, unit, kNone);
  }
}

void WaitingList::remove(UnitId unit) {
  ++places_[unit].ticket;
  if (contains(unit)) leave(unit);
}

void WaitingList::leave(UnitId unit) {
  const std::uint32_t id = std::exchange(places_[unit].request, kNone);
  Request& request = requests_[id];
  unlink(places_, request.members, unit);
  if (request.members.first != kNone) return;
  unlink(requests_, lines_[request.player], id);
  if (request.blockers != kNone) {
    blockers_[request.blockers] = {};
    blockers_.release(request.blockers);
  }
  requests_.release(id);
}

void WaitingList::pop(PlayerId player, Job& job) {
  const Request& request = requests_[lines_[player].first];
  job.query = request.query;
  job.blockers = request.blockers == kNone ? Blockers{} : std::move(blockers_[request.blockers]);
  job.members.clear();
  while (request.members.first != kNone) {
    const UnitId unit = request.members.first;
    job.members.push_back({unit, places_[unit].ticket, places_[unit].since, 0});
    leave(unit);
  }
}

}  // namespace tickmarch::sim
