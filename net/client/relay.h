// Lets a browser play on a server that it can reach only by UDP. The relay answers the browser's
// WebSocket as a server would, and passes each packet on unread, over netcode.
//
// The password and the token stay here. The relay takes the seat with an ordinary client, the
// holder, and the browser takes it over with the holder's ticket, as a restarted program would.
// While no browser is connected, a new holder takes it back. Each connects from a port of its own,
// so the server never sees the seat empty.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tickmarch/net/client.h"
#include "tickmarch/net/client/connector.h"
#include "tickmarch/net/transport/socket_opening.h"
#include "tickmarch/net/udp_socket.h"
#include "tickmarch/net/web_socket.h"

namespace tickmarch::net {

class Relay {
 public:
  // Starts to join. The sink must outlive the relay.
  static Result<std::unique_ptr<Relay>> open(std::string_view host_and_port, ClientOptions options,
                                             SocketSink& browsers);
  Relay(std::vector<Address> servers, ClientOptions options, SocketSink& browsers);
  // Gives up the seat.
  ~Relay();

  // A new socket replaces the one before it.
  void receive(const SocketEvent& event);
  // Passes on what the server has sent, after waiting a few milliseconds for it.
  void poll();

  // Whether it has a seat yet. The error is why it could not get one.
  Result<bool> has_joined() const;

 private:
  struct Browser {
    SocketId socket = 0;
    SocketRequest request;
    bool is_granted = false;
    Time last_heard, last_sent;
  };
  // The client that keeps the seat while no browser does.
  struct Holder {
    std::unique_ptr<UdpSocket> socket;
    Client client;
  };
  // The netcode connection that carries a browser's packets.
  struct Link {
    std::unique_ptr<UdpSocket> socket;
    Connector connector;
  };

  Result<void> hold(Time now);
  void follow_holder(Time now);
  Result<void> link_browser(Time now);
  void follow_link(Time now);
  void forward(Time now, Bytes payload);
  void drop_browser(Time now, Cause cause, std::string_view reason = {});
  void leave(Time now);

  std::vector<Address> servers_;
  ClientOptions options_;  // has a ticket while there is a seat
  SocketSink& browsers_;
  std::optional<Holder> holder_;
  std::unique_ptr<Link> link_;
  std::optional<Browser> browser_;
  Time browser_left_;
  std::string refusal_;  // why the last holder left
};

}  // namespace tickmarch::net
