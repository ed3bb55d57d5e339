#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "tickmarch/server/hosting/room/broadcast.h"

namespace tickmarch::server {

// Shows spectators a match some ticks late, so that they have nothing fresh to tell a player. The
// view without fog, the players' chat and changes of seats all pass through one queue, and so stay
// in step. It outlives the match, until the spectators have seen the end.
class SpectatorFeed {
 public:
  // `delay` is at least 1.
  SpectatorFeed(ClientOutbox& clients, ViewOutbox& views, const net::MatchInfo& info,
                std::vector<net::LobbySeat> seats, net::Tick delay)
      : clients_(clients),
        broadcast_(views, info),
        ticks_to_wait_(delay),
        seats_(std::move(seats)) {}

  void add(net::PeerId peer);
  void remove(net::PeerId peer);
  void on_reconnected(net::PeerId peer) { broadcast_.on_reconnected(peer); }

  // Takes every publication of the match, for which team 0 must have been watched. Sends nothing.
  void record(const Publication& live);
  // The spectators get the line when they reach the tick that was last recorded.
  void record(const net::Chat& chat) { queue_.back().chat.push_back(chat); }
  // Records the seats likewise, and returns the lobby as the spectators may know it.
  net::Lobby delay(net::Lobby live);

  // Once for each tick of time, also after the last step: sends the tick that has waited long
  // enough. Returns whether the spectators' lobby has changed.
  bool publish();
  net::Tick tick() const { return tick_.value_or(0); }
  // Every recorded tick has been sent, which happens only once the match has stopped recording.
  bool has_ended() const { return queue_.empty(); }
  void close(std::string_view result) { broadcast_.close(result); }

 private:
  struct Step {
    Publication publication;
    std::vector<net::Chat> chat;
    std::optional<std::vector<net::LobbySeat>> seats;
  };

  ClientOutbox& clients_;
  Broadcast broadcast_;
  std::deque<Step> queue_{1};  // the first takes chat and seats before its publication has come
  net::Tick ticks_to_wait_;
  // Both are as of the step that was last sent.
  std::optional<net::Tick> tick_;
  std::vector<net::LobbySeat> seats_;
  std::set<net::PeerId> spectators_;
};

}  // namespace tickmarch::server
