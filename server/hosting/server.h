// Hosts one match after another. It owns no socket and is told the time, so tests can run it in
// virtual time: give it each datagram, and call update() when that is due.
#pragma once

#include <optional>

#include "tickmarch/server/hosting/bans.h"
#include "tickmarch/server/hosting/replay_watch.h"
#include "tickmarch/server/hosting/stage.h"
#include "tickmarch/server/hosting/status.h"
#include "tickmarch/server/hosting/tick_clock.h"
#include "tickmarch/server/log/log.h"
#include "tickmarch/server/match/durations.h"

namespace tickmarch::server {

struct ServerSettings {
  net::HostSettings host;  // max_clients follows from the seating
  Seating seating;
  std::uint64_t matches = 0;  // stops after so many; 0 never does
};

class Server {
 public:
  // The sink must outlive the server.
  static Result<std::unique_ptr<Server>> create(ServerSettings settings, StageMaker make_stage,
                                                net::DatagramSink& sink);
  Server(ServerSettings settings, StageMaker make_stage, net::Host host);

  void receive(net::HostTime now, const net::Address& from, net::Bytes datagram);
  net::Time due() const { return due_; }
  // Answers joins and orders, and takes a step if one is due.
  void update(net::HostTime now);

  void set_bans(BanList bans);
  // Ends the match and tells the clients; go on updating until stopped().
  void stop();
  bool stopped() const { return stopping_ && !host_.has_connections(); }
  Result<void> wait_for_replays(std::chrono::milliseconds patience);

  net::Key public_key() const { return host_.public_key(); }
  ServerStatus status(net::Time now) const;

 private:
  Result<void> set_stage();
  void begin_match(net::Time now);
  void step(net::Time now);
  void notify_owners(std::span<const game::Event> events, const net::Frame& frame);
  void end_match(const char* reason, net::Cause cause);

  void handle(net::HostEvent& event, net::Time now);
  void join(const net::HostEvent& event, net::Time now);
  void order(net::HostEvent& event, const Member& member);
  void report(const Member& member, NoteKind kind, const std::string& what);
  void remove_banned();

  ServerSettings settings_;
  StageMaker make_stage_;
  net::Host host_;
  BanList bans_;
  net::Time due_;
  bool stopping_ = false;

  std::unique_ptr<Stage> stage_;  // null between matches
  net::ViewId view_ = 0;
  Roster roster_;
  std::optional<TickClock> clock_;  // set once the match has begun
  std::string map_name_;
  std::filesystem::path replay_file_;
  std::vector<net::UnitId> noticed_;

  ReplayWatch replays_;
  Totals totals_;
  Durations tick_times_, lateness_;
  LogLimiter client_log_, refusal_log_, order_log_;  // apart, so that no flood hides another kind
  net::Time next_overload_warning_;
};

}  // namespace tickmarch::server
