#include "tickmarch/server/hosting/tick_scheduler.h"

#include <algorithm>

namespace tickmarch::server {

void TickScheduler::start_turns(net::Time now) {
  for (const auto& room : rooms_.all()) {
    if (!room->is_in_turn()) room->guard([&] { start_turn(*room, now); });
  }
}

void TickScheduler::start_turn(Room& room, net::Time now) {
  TickClock* clock = room.clock();
  if (room.needs_turn_without_step()) return room.start_turn(std::nullopt);
  if (clock == nullptr || now < clock->due()) return;
  if (room.is_over()) {
    clock->take(now);
    has_published_ = true;
    return room.publish_feed();
  }
  const net::Duration late = now - clock->due();
  ++totals_.ticks;
  totals_.late_ticks += clock->late(now) ? 1 : 0;
  const TickClock::GivenUp given_up = clock->take(now);
  totals_.ticks_given_up += given_up.ticks;
  totals_.ticks_lost_to_load += given_up.ticks - given_up.by_own_work;
  room.start_turn(late);
}

void TickScheduler::collect_turns() {
  for (const auto& room : rooms_.all()) {
    if (!room->is_in_turn()) continue;
    room->guard([&] {
      const std::optional<Room::TickTimes> times = room->collect_turn();
      has_published_ |= !room->is_in_turn();
      if (!times) return;
      lateness_.add(times->late);
      uncounted_ticks_.push_back(times->taken);
    });
  }
}

void TickScheduler::count_times(net::Duration overhead) {
  uncharged_ += overhead;
  for (const net::Duration own : uncounted_ticks_) {
    const net::Duration taken = own + uncharged_ / std::ssize(uncounted_ticks_);
    tick_times_.add(taken);
    ++totals_.ticks_by_bucket[std::ranges::lower_bound(kTickBucketsMs, net::seconds(taken) * 1000) -
                              kTickBucketsMs.begin()];
  }
  if (!uncounted_ticks_.empty() || turns_out() == 0) uncharged_ = {};
  uncounted_ticks_.clear();
}

std::optional<net::Time> TickScheduler::next_due() const {
  std::optional<net::Time> due;
  for (const auto& room : rooms_.all()) {
    const TickClock* clock = room->is_in_turn() ? nullptr : room->clock();
    if (clock != nullptr && (!due || clock->due() < *due)) due = clock->due();
  }
  return due;
}

int TickScheduler::turns_out() const {
  return static_cast<int>(std::ranges::count_if(rooms_.all(), &Room::is_in_turn));
}

}  // namespace tickmarch::server
