// The inside of a Server. server.cpp steps its rooms, server_doors.cpp finds one for each joiner,
// and server_admin.cpp has the operator's calls.
#pragma once

#include <functional>

#include "tickmarch/server/hosting/base/awake_clock.h"
#include "tickmarch/server/hosting/room/room.h"
#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {

class Server::Parts {
 public:
  Parts(ServerSettings settings, net::Host host);

 private:
  friend class Server;

  net::HostTime awake(net::HostTime now) { return {awake_.at(now.steady), now.unix_s}; }
  void update(net::HostTime now);
  // The time that the update has taken so far is shared among their ticks.
  void step_due_rooms(net::HostTime awake_now, net::Duration shared_time);
  void judge_load();
  void tidy();
  // An exception ends that room's match, and no other.
  static void guard(Room& room, const std::function<void()>& work);

  void handle(net::HostEvent& event);
  // False if the joiner has to wait for a match to be prepared.
  bool answer_joiner(const net::HostEvent& event);
  Result<Room*> room_for(const net::HostEvent& event);
  Room* vacant_room();
  Room* room_of(net::PeerId peer);
  void remove_banned();
  // Fails if `applies` holds for no room of that name.
  Result<void> for_rooms(std::string_view name, const char* unless,
                         const std::function<bool(const Room&)>& applies,
                         const std::function<void(Room&)>& work);
  bool is_playing() const;
  bool is_done() const;

  ServerSettings settings_;
  std::shared_ptr<const MatchPlan> plan_;
  AwakeClock awake_;
  ServerContext context_;
  BanList bans_;
  sim::ThreadPool workers_;
  std::vector<std::unique_ptr<Room>> rooms_;  // the oldest first
  std::vector<Room*> stepping_;
  std::vector<net::HostEvent> joiners_;
  std::uint64_t rooms_opened_ = 0;
  std::size_t turn_ = 0;  // of the rotation
  bool draining_ = false, stopping_ = false;
  net::Time due_, next_summary_;

  DurationHistogram tick_times_, lateness_;
  net::Time window_ends_, next_slow_warning_;
  Totals before_window_;
  bool overloaded_ = false;
};

}  // namespace tickmarch::server
