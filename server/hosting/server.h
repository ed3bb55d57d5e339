// Hosts many matches on one port. The server is sans-I/O: it owns no socket and is told the time,
// so tests run it in virtual time. Give it each datagram, and call update() when due() has come.
// Service does that with a real socket and clock.
//
// All calls come from one thread, and none waits for a match. In one update, the rooms publish the
// turns that have come back from the WorkerPool, the server hands the clients' events to the rooms,
// each Room does what is due, TickScheduler starts the next turns, and the host sends. A match that
// is slow, throws or never returns affects no other.
#pragma once

#include <atomic>
#include <memory>

#include "tickmarch/server/hosting/bans/ban_list.h"
#include "tickmarch/server/hosting/base/awake_clock.h"
#include "tickmarch/server/hosting/host_outbox.h"
#include "tickmarch/server/hosting/returning_clients.h"
#include "tickmarch/server/hosting/stats/load_monitor.h"
#include "tickmarch/server/hosting/tick_scheduler.h"

namespace tickmarch::server {

inline constexpr int kMaxMatches = 256;  // at once
// Each stuck match keeps a thread and its memory, so after this many the server drains.
inline constexpr int kMaxStuckMatches = 8;

struct ServerSettings {
  net::HostSettings host;  // its max_clients is ignored, and worked out from the rest
  MatchPlan plan;
  int max_matches = 1;        // at once
  std::uint64_t matches = 0;  // the server stops after so many; 0 is no limit
  // The WorkerPool's. With 0, update() itself prepares and steps the matches, as virtual time
  // needs.
  int threads = 1;
  // If it is set, each finished match is listed there, and its clients are told the id.
  std::shared_ptr<FinishedReplays> finished_replays;
  // Called on another thread when due() has come early, because a match is back from the pool.
  std::function<void()> wake;
  // Once it is set, Server::create() stops preparing the first map, and fails.
  const std::atomic<bool>* stop = nullptr;
};

class Server {
 public:
  // The sink must outlive the server. With no lobby, it also fails if the first match cannot be
  // prepared.
  static Result<std::unique_ptr<Server>> create(ServerSettings settings, net::DatagramSink& sink);
  Server(ServerSettings settings, net::Host host);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // `arrived` is as for net::Host.
  void receive(net::HostTime now, const net::Address& from, net::Bytes datagram,
               std::optional<net::Time> arrived = {});
  void receive(net::HostTime now, net::SocketEvent event);
  net::Time due() const { return pool_.has_news() ? net::Time() : due_; }
  void update(net::HostTime now);

  // Administration. `match` is a MatchStatus::name, or empty for all to which the call applies.
  // The errors are for the operator.
  void set_bans(BanList bans);  // also removes the clients that the new list covers
  Result<void> kick(net::PeerId client, std::string_view reason = {});
  Result<void> say(std::string_view match, std::string_view text);
  Result<void> pause(std::string_view match);  // until resume()
  Result<void> resume(std::string_view match);
  Result<void> end(std::string_view match);
  // Begins a save of each match, or says why not. Its outcome is set on another thread.
  struct Saving {
    std::string match;
    Result<std::shared_future<SaveOutcome>> outcome;
  };
  Result<std::vector<Saving>> save(std::string_view match);
  // For the matches that follow. A lobby with clients takes it too, if its seats stay the same.
  void set_plan(MatchPlan plan) { rooms_.set_plan(std::move(plan)); }
  // Closes the lobbies, lets the running matches finish, and then stops.
  void drain() { rooms_.drain(); }
  // Ends the matches and tells the clients. Go on updating until stopped().
  void stop();
  // The same, but the clients of running matches are not told, and so keep trying until a server
  // with the same key resumes their match. It fails if there is no key.
  Result<void> suspend();

  bool stopped() const;
  // The matches that are with the pool. A caller in virtual time can wait for them.
  int matches_away() const;
  // Fails unless the replays of all finished matches, and all saves, reach the disk.
  Result<void> wait_for_replays(std::chrono::milliseconds timeout) {
    const Result<void> saved = context_.saves.wait(timeout);
    const Result<void> recorded = context_.replays.wait(timeout);
    return recorded ? saved : recorded;
  }

  net::Key public_key() const { return host_.public_key(); }
  const net::ServerSummary& summary() const { return host_.summary(); }
  // Of the last match that failed.
  const std::optional<std::string>& last_failure() const { return context_.last_failure; }
  ServerStatus status(net::Time now) const;

 private:
  net::HostTime awake(net::HostTime now) { return {awake_.at(now.steady), now.unix_s}; }
  void route_events();
  bool answer(const net::HostEvent& joiner, bool has_waited);
  void remove_banned();
  void survey_rooms();
  void limit_stuck_matches();
  bool should_flush();

  net::Host host_;
  HostOutbox outbox_{host_};
  WorkerPool pool_;
  ServerContext context_;
  RoomList rooms_;
  ReturningClients returning_;
  BanList bans_;
  std::vector<net::HostEvent> waiting_;  // joiners that have no answer yet
  TickScheduler scheduler_;
  LoadMonitor load_;
  AwakeClock awake_;
  net::Time due_, next_survey_, last_flush_;
  bool has_key_, stopping_ = false;
  std::optional<net::Time> stop_deadline_;
};

}  // namespace tickmarch::server
