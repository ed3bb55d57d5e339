#include "tickmarch/server/hosting/tick_scheduler.h"

#include <algorithm>

namespace tickmarch::server {

void TickScheduler::step(net::Time now) {
  jobs_.clear();
  for (const auto& room : rooms_.all()) {
    TickClock* clock = room->clock();
    if (clock == nullptr || now < clock->due()) continue;
    jobs_.push_back({room.get(), !room->is_over()});
    if (room->is_over()) {
      clock->take(now);
      continue;
    }
    ++totals_.ticks;
    lateness_.add(now - clock->due());
    totals_.late_ticks += clock->late(now) ? 1 : 0;
    totals_.ticks_given_up += clock->take(now);
  }
  pool_.run(static_cast<std::uint32_t>(jobs_.size()),
            [&](std::uint32_t i) { jobs_[i].room->step(); });
  for (Job& job : jobs_) job.room->guard([&] { job.time = job.room->publish(); });
}

void TickScheduler::count_times(net::Duration overhead) {
  for (const Job& job : jobs_) {
    if (!job.counts) continue;
    const net::Duration taken = job.time + overhead / std::ssize(jobs_);
    tick_times_.add(taken);
    ++totals_.ticks_by_bucket[std::ranges::lower_bound(kTickBucketsMs, net::seconds(taken) * 1000) -
                              kTickBucketsMs.begin()];
  }
}

std::optional<net::Time> TickScheduler::next_due() const {
  std::optional<net::Time> due;
  for (const auto& room : rooms_.all()) {
    const TickClock* clock = room->clock();
    if (clock != nullptr && (!due || clock->due() < *due)) due = clock->due();
  }
  return due;
}

}  // namespace tickmarch::server
