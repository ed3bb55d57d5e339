// The Agones SDK server that runs beside this process, over its HTTP API.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tickmarch/server/hosting/http/request.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

struct GameServer {
  std::string state;
  std::string address;  // HOST:PORT as players reach it; empty until Agones knows
  std::map<std::string, std::string> annotations;
};

// Every call blocks for a request or a few. A sidecar that does not answer is logged, and the
// next call tries again. One object serves one thread.
class Sidecar {
 public:
  explicit Sidecar(std::uint16_t port) : address_(net::Address::v4({127, 0, 0, 1}, port)) {}

  // Reports Ready, unless that was done or the server is allocated already. Returns the
  // GameServer if it is allocated.
  std::optional<GameServer> offer();
  // Pings health if that is due and the tick loop lives, and brings the list of players up to date.
  void report(const ServerStatus& status, net::Time now);
  void shut_down();

 private:
  Result<HttpReply> send(const std::string& path, std::optional<std::string> body);
  bool post(const std::string& path);
  void report_players(const std::set<std::string>& players);
  void complain(const std::string& why);

  net::Address address_;
  bool ready_ = false;
  net::Time next_health_;
  std::set<std::string> listed_;
  std::string last_complaint_;
  LogLimiter complaints_;
};

}  // namespace tickmarch::server
