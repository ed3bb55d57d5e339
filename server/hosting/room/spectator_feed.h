#pragma once

#include <set>
#include <vector>

#include "tickmarch/server/hosting/room/broadcast.h"
#include "tickmarch/server/hosting/room/delay_buffer.h"

namespace tickmarch::server {

// Shows spectators a match some ticks late, so that they have nothing fresh to tell a player. The
// state, the players' chat and changes of seats all pass through one DelayBuffer, and so stay in
// step. It outlives the match, until the spectators have seen the end.
class SpectatorFeed {
 public:
  // `delay` is at least 1. Call record() at once, with the match as it starts.
  SpectatorFeed(ClientOutbox& clients, ViewOutbox& views, const net::MatchInfo& info,
                std::vector<net::LobbySeat> seats, net::Tick delay)
      : clients_(clients),
        buffer_(delay, info.players.size()),
        broadcast_(views, buffer_, info),
        seats_(std::move(seats)) {}

  void add(net::PeerId peer);
  void remove(net::PeerId peer);
  void on_reconnected(net::PeerId peer) { broadcast_.on_reconnected(peer); }

  // After each step. Sends nothing.
  void record(const SnapshotSource& live) { buffer_.record(live); }
  // The spectators get the line when they reach the tick that was last recorded.
  void record(const net::Chat& chat) { buffer_.record(chat); }
  // Records the seats likewise, and returns the lobby as the spectators may know it.
  net::Lobby delay(net::Lobby live);

  // Once for each tick of time, also after the last step: sends the tick that has waited long
  // enough. Returns whether the spectators' lobby has changed.
  bool publish();
  net::Tick tick() const { return buffer_.tick(); }
  // Every recorded tick has been sent, which happens only once the match has stopped recording.
  bool has_ended() const { return buffer_.has_ended(); }
  void close(std::string_view result) { broadcast_.close(result); }

 private:
  ClientOutbox& clients_;
  DelayBuffer buffer_;
  Broadcast broadcast_;
  std::vector<net::LobbySeat> seats_;  // as of the tick that was last sent
  std::set<net::PeerId> spectators_;
};

}  // namespace tickmarch::server
