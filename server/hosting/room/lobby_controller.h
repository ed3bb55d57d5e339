#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/hosting/room/rematches.h"

namespace tickmarch::server {

// The rules of a room before its match: which changes to seats, teams, picks and bots players may
// make, and when the countdown runs. It edits the seat table and sends nothing; Room tells the
// clients.
class LobbyController {
 public:
  struct Update {
    bool changed = false;  // the seats or the countdown, so the clients must be told
    bool starts = false;   // the countdown has run out, and the seats are locked
    std::vector<std::string> announcements;
  };

  // The players of earlier matches whom the lobby waits for.
  struct Awaited {
    std::vector<std::string> names;
    std::optional<net::Time> until;

    friend bool operator==(const Awaited&, const Awaited&) = default;
  };

  // Both must outlive it.
  LobbyController(SeatTable& seats, const MatchPolicy& policy) : seats_(seats), policy_(policy) {}

  // Starts, cancels or finishes the countdown. Fails if the lobby's time is up and its match can
  // never start.
  Result<Update> update(net::Time now);
  // Applies a player's request of a kind from Ready to RemoveBot, or Choose. The error is for that
  // player.
  Result<void> request(Member& member, const net::Request& request, net::Time now);
  void on_player_left(net::Time now);
  void cancel_countdown() { countdown_ends_.reset(); }

  // Set while it counts down.
  std::optional<net::Time> countdown_ends() const { return countdown_ends_; }
  const Awaited& awaited() const { return awaited_; }

 private:
  bool is_out_of_time(net::Time now) const { return deadline_ && now >= *deadline_; }
  bool all_ready() const;
  Result<void> can_start(net::Time now) const;
  Awaited find_awaited(net::Time now) const;
  void restore_teams();
  std::vector<std::uint8_t> teams_in_play() const;
  void unready_all_but(const Member& member);

  Result<void> apply(Member& member, const net::Request& request);
  Result<void> check_seat(int player, net::Occupant expected) const;
  Result<void> set_team(Member& member, const net::Request& request);
  Result<void> choose(const Member& member, const net::Request& request);
  Result<void> take_seat(Member& member, int player);
  Result<void> add_bot(const net::Request& request);

  SeatTable& seats_;
  const MatchPolicy& policy_;
  std::optional<net::Time> countdown_ends_;
  std::optional<net::Time> deadline_;  // by MatchPolicy::lobby_time
  Awaited awaited_;
  bool has_taken_ready_back_ = false;  // and has yet to say why
  std::string obstacle_;               // why a ready lobby cannot start, as last announced
};

}  // namespace tickmarch::server
