// Hosts matches, several at once, on one port. It owns no socket and is told the time, so tests can
// run it in virtual time: give it each datagram, and call update() when that is due.
#pragma once

#include <memory>
#include <optional>

#include "tickmarch/server/hosting/bans.h"
#include "tickmarch/server/hosting/room/plan.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

inline constexpr int kMaxMatches = 256;  // at once

struct ServerSettings {
  net::HostSettings host;  // max_clients follows from the rest
  MatchPlan plan;
  int max_matches = 1;        // at once
  std::uint64_t matches = 0;  // stops after so many; 0 never does
  int threads = 1;            // step matches that are due together
  // Otherwise they are prepared inside update(), which suits only virtual time.
  bool prepares_in_background = true;
};

class Server {
 public:
  // The sink must outlive the server.
  static Result<std::unique_ptr<Server>> create(ServerSettings settings, net::DatagramSink& sink);
  class Parts;
  explicit Server(std::unique_ptr<Parts> parts);
  ~Server();

  void receive(net::HostTime now, const net::Address& from, net::Bytes datagram);
  net::Time due() const;
  // Answers clients, and steps each match that is due.
  void update(net::HostTime now);

  // Administration. `match` is a MatchStatus::name, or empty for all to which the call applies.
  // Errors are in words for the operator.
  void set_bans(BanList bans);
  Result<void> kick(net::PeerId client, std::string_view reason = {});
  Result<void> say(std::string_view match, std::string_view text);
  Result<void> pause(std::string_view match);  // with no limit, and only resume() ends it
  Result<void> resume(std::string_view match);
  Result<void> end(std::string_view match);
  // For the matches that follow. A lobby that has clients takes it too, if its seats stay the same.
  void set_plan(MatchPlan plan);
  // Closes the lobbies, lets the running matches finish, and then stops.
  void drain();
  // Ends the matches and tells the clients; go on updating until stopped().
  void stop();

  bool stopped() const;
  Result<void> wait_for_replays(std::chrono::milliseconds timeout);

  net::Key public_key() const;
  ServerStatus status(net::Time now) const;

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace tickmarch::server
