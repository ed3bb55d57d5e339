#pragma once

#include "tickmarch/server/hosting/room/outbox.h"

namespace tickmarch::server {

// Passes what the rooms send straight to the UDP host, which must outlive it.
class HostOutbox final : public ClientOutbox, public ViewOutbox {
 public:
  explicit HostOutbox(net::Host& host) : host_(host) {}

  void admit(net::PeerId peer, net::Seat seat, net::Tick tick) override {
    host_.admit(peer, seat, tick);
  }
  void dismiss(net::PeerId peer, net::Cause cause, std::string_view reason) override {
    host_.dismiss(peer, cause, reason);
  }
  void accept(net::PeerId peer, std::uint64_t order, net::Tick tick) override {
    host_.accept(peer, order, tick);
  }
  void reject(net::PeerId peer, std::uint64_t order, std::string_view reason) override {
    host_.reject(peer, order, reason);
  }
  void refuse(net::PeerId peer, net::RequestKind kind, std::string_view reason) override {
    host_.refuse(peer, kind, reason);
  }
  void tell(net::PeerId peer, const net::Lobby& lobby) override { host_.tell(peer, lobby); }
  void tell(net::PeerId peer, net::Tick tick, const net::Chat& chat) override {
    host_.tell(peer, tick, chat);
  }
  void tell(net::PeerId peer, const net::Inspection& found) override { host_.tell(peer, found); }

  Result<net::ViewId> open_view(const net::MatchInfo& info) override {
    return host_.open_view(info);
  }
  void show(net::PeerId peer, net::ViewId view) override { host_.show(peer, view); }
  void publish(net::ViewId view, const std::shared_ptr<const net::ViewUpdate>& update) override {
    host_.publish(view, update);
  }
  void close_view(net::ViewId view, std::string_view result) override {
    host_.close_view(view, result);
  }
  void notify(net::PeerId peer, net::NoticeKind kind, net::Tick tick,
              std::span<const net::UnitId> units) override {
    host_.notify(peer, kind, tick, units);
  }
  void tell_fields(net::PeerId peer, net::Tick tick, net::PlayerId player,
                   std::span<const std::int32_t> values) override {
    host_.tell_fields(peer, tick, player, values);
  }
  void tell_status(net::PeerId peer, net::Tick tick, net::PlayerId player,
                   net::PlayerStatus status) override {
    host_.tell_status(peer, tick, player, status);
  }

 private:
  net::Host& host_;
};

}  // namespace tickmarch::server
