#pragma once

#include <optional>
#include <vector>

#include "tickmarch/server/hosting/room_list.h"
#include "tickmarch/server/hosting/stats/durations.h"

namespace tickmarch::server {

// Starts each room's tick on the worker pool when its own clock says so, and publishes it when it
// comes back. It never waits for one. It keeps the statistics of tick times and lateness.
class TickScheduler {
 public:
  // The rooms and the totals must outlive it.
  TickScheduler(const RoomList& rooms, Totals& totals) : rooms_(rooms), totals_(totals) {}

  // Starts a turn for each room that needs one, and is not in one.
  void start_turns(net::Time now);
  // Has the rooms whose turn is done send what it produced.
  void collect_turns();
  // Whether anything was published since the last call.
  bool take_published() { return std::exchange(has_published_, false); }
  // Counts the time of the ticks that were collected. Each is charged an equal part of `overhead`,
  // the time that the server spent on all the rooms together, and of any that is not yet charged.
  void count_times(net::Duration overhead);
  // Empty while no room is waiting for its next tick.
  std::optional<net::Time> next_due() const;
  // The rooms whose match is on the pool for a turn of play.
  int turns_out() const;

  TimeStats tick_times() const { return tick_times_.stats(); }
  TimeStats lateness() const { return lateness_.stats(); }

 private:
  void start_turn(Room& room, net::Time now);

  const RoomList& rooms_;
  Totals& totals_;
  std::vector<net::Duration> uncounted_ticks_;
  net::Duration uncharged_{};
  bool has_published_ = false;
  DurationHistogram tick_times_, lateness_;
};

}  // namespace tickmarch::server
