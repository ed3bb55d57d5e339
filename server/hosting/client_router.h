#pragma once

#include <vector>

#include "tickmarch/server/hosting/bans/ban_list.h"
#include "tickmarch/server/hosting/room_list.h"

namespace tickmarch::server {

// Hands each event of the host to its client's room. It admits or refuses joiners, and enforces the
// bans. The host has already checked passwords, tokens and rates.
class ClientRouter {
 public:
  // All three must outlive it.
  ClientRouter(net::Host& host, RoomList& rooms, Totals& totals)
      : host_(host), rooms_(rooms), totals_(totals) {}

  // Routes all the events that the host has queued.
  void update(bool overloaded);
  // Also removes the clients that the new list covers.
  void set_bans(BanList bans);

 private:
  // False if the joiner has to wait for its match to be prepared.
  bool answer(const net::HostEvent& joiner, bool overloaded);
  void remove_banned();

  net::Host& host_;
  RoomList& rooms_;
  Totals& totals_;
  BanList bans_;
  std::vector<net::HostEvent> waiting_;  // joiners that have no answer yet
  LogLimiter refusal_log_;
};

}  // namespace tickmarch::server
