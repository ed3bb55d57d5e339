// All that a room can do to the network: send to clients whose ids it was given, and to views that
// it opened. It cannot receive, flush, or ask about a connection, so it does not depend on the
// transport or on the thread that serves it. Each call means what it does on net::Host.
#pragma once

#include "tickmarch/maps/result.h"
#include "tickmarch/net/host.h"

namespace tickmarch::server {

// Messages for one client.
class ClientOutbox {
 public:
  virtual ~ClientOutbox() = default;

  virtual void admit(net::PeerId peer, net::Seat seat, net::Tick tick) = 0;
  virtual void dismiss(net::PeerId peer, net::Cause cause, std::string_view reason) = 0;
  virtual void accept(net::PeerId peer, std::uint64_t order, net::Tick tick) = 0;
  virtual void reject(net::PeerId peer, std::uint64_t order, std::string_view reason) = 0;
  virtual void refuse(net::PeerId peer, net::RequestKind kind, std::string_view reason) = 0;
  virtual void tell(net::PeerId peer, const net::Lobby& lobby) = 0;
  virtual void tell(net::PeerId peer, net::Tick tick, const net::Chat& chat) = 0;
  virtual void tell(net::PeerId peer, const net::Inspection& inspection) = 0;
};

// Replication of a match's state. Only Broadcast uses it.
class ViewOutbox {
 public:
  virtual ~ViewOutbox() = default;

  virtual Result<net::ViewId> open_view(const net::MatchInfo& info) = 0;
  virtual void show(net::PeerId peer, net::ViewId view) = 0;
  virtual void publish(net::ViewId view, const std::shared_ptr<const net::ViewUpdate>& update) = 0;
  virtual void close_view(net::ViewId view, std::string_view result) = 0;
  virtual void notify(net::PeerId peer, net::NoticeKind kind, net::Tick tick,
                      std::span<const net::UnitId> units) = 0;
  virtual void tell_fields(net::PeerId peer, net::Tick tick, net::PlayerId player,
                           std::span<const std::int32_t> values) = 0;
  virtual void tell_status(net::PeerId peer, net::Tick tick, net::PlayerId player,
                           net::PlayerStatus status) = 0;
};

}  // namespace tickmarch::server
