// Hosts a library's match for clients in the same process. It is an ordinary Server with no worker
// threads, whose datagrams go through queues, so offline play differs in nothing that a client can
// see. It is told the time, and does all its work inside its clients' calls.
#pragma once

#include <deque>
#include <map>

#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/library/local_match.h"

namespace tickmarch::server {

class LocalServer final : private net::DatagramSink {
 public:
  using Link = std::uint16_t;  // one client's way in and out
  static constexpr std::size_t kMaxLinks = 64;

  // Nothing else may change the match for as long as the server lasts.
  static Result<std::shared_ptr<LocalServer>> create(std::shared_ptr<LocalMatch> match, int speed);

  // Nothing if there are too many. After the last client has left, it takes the match up again.
  std::optional<Link> open();
  void close(Link link);

  void update(net::Time now);
  void receive(net::Time now, Link link, net::Bytes datagram);
  // The next datagram for that client.
  std::optional<Buffer> take(Link link);

 private:
  void send(const net::Address& to, net::Bytes datagram) override;
  Result<void> start_server();

  std::shared_ptr<LocalMatch> match_;
  int speed_ = 1;
  bool has_had_clients_ = false;  // since start_server()
  std::map<Link, std::deque<Buffer>> unread_;
  Link last_link_ = 0;
  std::unique_ptr<Server> server_;  // last, since it sends to this
};

}  // namespace tickmarch::server
