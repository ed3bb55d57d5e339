#include "tickmarch/sim/queue/pending_requests.h"

#include <algorithm>
#include <utility>

namespace tickmarch::sim {

void PendingRequests::append(List& list, Links Entry::* links, UnitId unit) {
  entries_[unit].*links = {list.last, kNone};
  (list.last == kNone ? list.first : (entries_[list.last].*links).next) = unit;
  list.last = unit;
}

void PendingRequests::unlink(List& list, Links Entry::* links, UnitId unit) {
  const auto [previous, next] = entries_[unit].*links;
  (previous == kNone ? list.first : (entries_[previous].*links).next) = next;
  (next == kNone ? list.last : (entries_[next].*links).previous) = previous;
}

void PendingRequests::add(PlayerId player, const Query& query, Blockers blockers,
                          std::span<const UnitId> units, Tick now) {
  sorted_tick_.reset();
  const std::uint32_t id = requests_.acquire();
  Request& request = requests_[id];
  request = {query, player};
  if (!blockers.empty()) {
    request.blockers = blockers_.acquire();
    blockers_[request.blockers] = std::move(blockers);
  }
  for (const UnitId unit : units) {
    Entry& entry = entries_[unit];
    if (contains(unit)) {
      leave_request(unit);
    } else {
      entry.since = now;
      append(lines_[player], &Entry::in_line, unit);
    }
    ++entry.ticket;
    entry.request = id;
    append(request.members, &Entry::in_request, unit);
  }
}

void PendingRequests::remove(UnitId unit) {
  ++entries_[unit].ticket;
  if (contains(unit)) leave(unit);
}

void PendingRequests::sort_newcomers(Tick now) {
  if (std::exchange(sorted_tick_, now) == now) return;
  for (PlayerId player = 1; player <= kMaxPlayers; ++player) sort_newcomers(player, now);
}

void PendingRequests::sort_newcomers(PlayerId player, Tick now) {
  List& line = lines_[player];
  newcomers_[player] = {};
  parties_.clear();
  for (std::uint32_t request = kNone; line.last != kNone && entries_[line.last].since == now;) {
    const UnitId unit = line.last;
    const Entry& entry = entries_[unit];
    if (std::exchange(request, entry.request) != entry.request)
      parties_.push_back({unit, unit, unit, entry.last_served});
    Party& party = parties_.back();
    party = {unit, party.last, std::min(party.least, unit),
             std::min(party.last_served, entry.last_served)};
    ++newcomers_[player].units;
    line.last = entry.in_line.previous;
  }
  newcomers_[player].requests = static_cast<std::uint32_t>(parties_.size());

  sorter_.clear();
  for (std::uint32_t i = 0; i < parties_.size(); ++i) sorter_.add(parties_[i].least, i);
  sorter_.sort();
  for (const auto item :
       sorter_.sort_by([&](std::uint32_t i) { return parties_[i].last_served; })) {
    const Party& party = parties_[item.value];
    (line.last == kNone ? line.first : entries_[line.last].in_line.next) = party.first;
    entries_[party.first].in_line.previous = line.last;
    entries_[party.last].in_line.next = kNone;
    line.last = party.last;
  }
}

void PendingRequests::leave(UnitId unit) {
  unlink(lines_[requests_[entries_[unit].request].player], &Entry::in_line, unit);
  leave_request(unit);
}

void PendingRequests::leave_request(UnitId unit) {
  const std::uint32_t id = std::exchange(entries_[unit].request, kNone);
  Request& request = requests_[id];
  unlink(request.members, &Entry::in_request, unit);
  if (request.members.first != kNone) return;
  if (request.blockers != kNone) {
    blockers_[request.blockers] = {};
    blockers_.release(request.blockers);
  }
  requests_.release(id);
}

void PendingRequests::pop(PlayerId player, SearchJob& job) {
  const Request& request = requests_[entries_[lines_[player].first].request];
  job.query = request.query;
  job.blockers = request.blockers == kNone ? Blockers{} : std::move(blockers_[request.blockers]);
  job.members.clear();
  ++served_count_;
  while (request.members.first != kNone) {
    const UnitId unit = request.members.first;
    entries_[unit].last_served = served_count_;
    job.members.push_back({unit, entries_[unit].ticket, entries_[unit].since});
    leave(unit);
  }
}

}  // namespace tickmarch::sim
