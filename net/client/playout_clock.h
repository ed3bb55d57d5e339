// Estimates the server's time from when its ticks arrive, and derives the time to draw. Like a
// jitter buffer, it stays behind the arrivals by a delay that grows with jitter, and corrects drift
// by running up to a tenth faster or slower.
#pragma once

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

class PlayoutClock {
 public:
  PlayoutClock() = default;
  PlayoutClock(Time now, Tick tick, int ticks_per_second);

  // Call when all of a tick has arrived.
  void observe(Time now, Tick tick);
  // The match ends with this tick.
  void stop_at(Tick tick);
  // While paused, nothing past the newest tick is drawn.
  void pause(bool paused);
  void advance(Time now);

  Tick newest() const { return newest_; }
  // The tick that would be arriving now, were there no jitter.
  double arriving() const { return arriving_; }
  double drawn() const { return drawn_; }

 private:
  Time now_;
  double ticks_per_second_ = 0;
  Tick newest_ = 0;
  bool stopped_ = false, paused_ = false;
  int samples_ = 0;
  double arriving_ = 0, jitter_ticks_ = 0, drawn_ = 0;
};

}  // namespace tickmarch::net
