#pragma once

#include <optional>
#include <vector>

#include "tickmarch/server/hosting/room_list.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {

// Steps the rooms whose tick is due, in parallel on a thread pool, and then publishes them one by
// one on the calling thread. It keeps the statistics of tick times and lateness.
class TickScheduler {
 public:
  // The rooms and the totals must outlive it.
  TickScheduler(const RoomList& rooms, Totals& totals, int threads)
      : rooms_(rooms), totals_(totals), pool_(threads) {}

  // Steps each due room once.
  void step(net::Time now);
  // After step(): counts the time of its ticks. Each is charged an equal part of `overhead`, the
  // time that the server spent on all the rooms together.
  void count_times(net::Duration overhead);
  // Empty while no room is ticking.
  std::optional<net::Time> next_due() const;

  TimeStats tick_times() const { return tick_times_.stats(); }
  TimeStats lateness() const { return lateness_.stats(); }

 private:
  struct Job {
    Room* room = nullptr;
    bool counts = false;  // false if the match is over, and only its spectator feed still ticks
    net::Duration time{};
  };

  const RoomList& rooms_;
  Totals& totals_;
  sim::ThreadPool pool_;
  std::vector<Job> jobs_;
  DurationHistogram tick_times_, lateness_;
};

}  // namespace tickmarch::server
