#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "tickmarch/server/hosting/room/seat_table.h"

namespace tickmarch::server {

// Decides when a running match is paused, and who may resume it. There is at most one pause at a
// time. A player's pause costs one of that seat's pauses and has a time limit. Room stops the
// clock, tells the clients and notes the pause in the replay.
class PauseController {
 public:
  enum class Reason : std::uint8_t {
    Requested,  // by a player or the operator
    Dropped,    // a player fell silent, under DropPolicy::Wait
    Reopened,   // a saved match waits for its players to join again
  };
  struct Pause {
    net::PlayerId player = 0;  // 0 is the operator or the server
    Reason reason = Reason::Requested;
    std::optional<net::Time> ends;
  };
  struct Hooks {
    // False once the player has surrendered or is defeated.
    std::function<bool(net::PlayerId)> is_playing;
    // A pause has begun or ended. The player is the one who caused that, or 0.
    std::function<void(net::PlayerId)> on_change;
  };

  // The seats and the policy must outlive it.
  PauseController(SeatTable& seats, const MatchPolicy& policy, Hooks hooks)
      : seats_(seats), policy_(policy), hooks_(std::move(hooks)) {}

  const std::optional<Pause>& current() const { return current_; }
  bool may_resume(net::PlayerId player) const;

  // What a player asks for. The errors are for that player.
  Result<void> request_pause(net::PlayerId player, net::Time now);
  Result<void> request_resume(net::PlayerId player);
  // The operator's pause replaces any other, and has no time limit.
  void pause() { begin({}); }
  void resume(net::PlayerId player = 0);
  // Forgets the pause without calling a hook, for a match that has ended.
  void clear() { current_.reset(); }

  void on_dropped(net::PeerId peer) { dropped_.insert(peer); }
  // For a client that has joined or reconnected.
  void on_arrived(net::PeerId peer, net::PlayerId player);
  void on_left(net::PeerId peer, net::PlayerId player);
  // Pauses a saved match until the holders of its reserved seats are back, or until `deadline`.
  void await_returns(net::Time deadline);

  // Ends a pause whose time is up, and begins one for an absent player. Returns the players who
  // have just missed the deadline of await_returns().
  std::vector<net::PlayerId> update(net::Time now);

 private:
  void begin(Pause pause);
  void pause_for_absent(net::PlayerId player, net::Time now);
  std::vector<net::PlayerId> yet_to_return() const;
  std::vector<net::PlayerId> end_wait_for_returns(net::Time now);

  SeatTable& seats_;
  const MatchPolicy& policy_;
  Hooks hooks_;
  std::optional<Pause> current_;
  std::optional<net::Time> returns_due_;
  // The match has yet to pause for these: clients that fell silent, and players who never returned.
  std::set<net::PeerId> dropped_;
  std::vector<net::PlayerId> overdue_;
};

}  // namespace tickmarch::server
