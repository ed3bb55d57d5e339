// Who is in a match, and in which seat.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/server/hosting/room/plan.h"

namespace tickmarch::server {

struct Member {
  net::Seat seat;  // player 0 watches
  std::string name;
  net::Address address;
  std::optional<std::uint64_t> client_id;
  net::Seat claimed;  // what its token fixes
  net::TokenBucket chat;
  bool awaited = false;  // has dropped, and the match has yet to pause for it
};

using Members = std::map<net::PeerId, Member>;

class SeatTable {
 public:
  explicit SeatTable(SeatLayout seating = {}, int pauses = 0);

  // For a match with no lobby: its teams, and the seats that are kept for names or bots.
  void fit(const net::MatchInfo& match, const std::vector<ReplaySeat>& earlier);

  // The seat that the claims name, else the one kept for the name, else the lowest free one.
  Result<net::Seat> seat_for(const net::Claims& claims) const;
  void add(net::PeerId peer, Member member);
  void remove(net::PeerId peer);
  // For the kinds from Ready to RemoveBot, from a player.
  Result<void> rearrange(Member& member, const net::Request& request);

  // As they were dealt, but for those that tokens fix.
  void restore_teams();

  // False too while nobody is there to play or watch.
  bool all_ready() const;
  Result<void> can_start(EmptySeats empty_seats) const;
  // Fills the empty seats or takes them away. From here on, only a token can claim a seat.
  void lock(EmptySeats empty_seats);

  int spectators() const;
  bool has_players() const { return std::ssize(members_) > spectators(); }
  std::vector<net::PlayerId> empty_kept_seats() const;
  net::LobbySeat& seat(int player) { return seats_[player - 1]; }
  const std::vector<net::LobbySeat>& seats() const { return seats_; }
  Members& members() { return members_; }
  const Members& members() const { return members_; }

 private:
  net::LobbySeat empty_seat(int player) const;
  void put_bot(int player);
  int free_seat(const std::string& kept_for) const;
  Result<void> check_seat(int player, net::Occupant occupant) const;
  Result<void> set_team(Member& member, const net::Request& request);
  Result<void> take_seat(Member& member, int player);

  SeatLayout layout_;
  std::uint8_t pauses_;
  std::vector<net::LobbySeat> seats_;
  std::map<int, std::string> kept_;
  Members members_;
  bool teams_fixed_ = false, locked_ = false, renumbered_ = false;
};

}  // namespace tickmarch::server
