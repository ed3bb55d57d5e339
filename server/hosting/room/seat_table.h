#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/server/hosting/room/plan.h"

namespace tickmarch::server {

struct Rematch;

// A client in a room.
struct Member {
  net::Seat seat;  // player 0 is a spectator
  std::string name;
  net::Address address;
  std::optional<std::uint64_t> client_id;  // from its connect token
  net::Seat claimed;                       // the seat and team that its token fixes, or 0
  bool confirms_teams = false;             // as in net::HostEvent
  std::shared_ptr<const Rematch> rematch;  // null unless it has just played with others
  net::TokenBucket chat;
  std::optional<net::ClientRecord> record{};  // as in net::HostEvent
};

using Members = std::map<net::PeerId, Member>;

// A log line about a member. The name comes last and in quotes, so that it cannot forge a field.
std::string describe(const Member& member, const std::string& what);

// What other players call a player, who may have no name.
std::string shown_name(const std::string& name, int player);
std::string bot_name(int player);

Result<void> check_team(int team);

// Who is in a room, and in which seat. Players count from 1. LobbyController decides what
// players may change.
class SeatTable {
 public:
  explicit SeatTable(SeatLayout layout = {}, int pauses = 0, LobbyRules rules = {});

  // For a match with no lobby: takes its teams, and reserves the seats of a resumed match for their
  // earlier holders.
  void fit(const net::MatchInfo& match, const std::vector<ReplaySeat>& earlier);
  // The same for the choices that it has made already, player 1's first.
  void fit(LobbyRules rules, const std::vector<std::vector<std::uint8_t>>& picks);

  // The seat that the claims name, else the one reserved for the name, else the lowest free one.
  Result<net::Seat> seat_for(const net::Claims& claims) const;
  void add(net::PeerId peer, Member member);
  void remove(net::PeerId peer);
  void put_bot(int player);
  // Fills the empty seats with bots, or removes them and renumbers the rest. From then on, only a
  // token can claim a seat.
  void lock(EmptySeats empty_seats);

  // The seat as the layout deals it, with nobody in it. The seats get a choice's options in turn.
  net::LobbySeat empty_seat(int player) const;
  // The lowest empty seat that is reserved for the name, or without a name for nobody; else 0.
  int free_seat(const std::string& reserved_for = {}) const;
  std::vector<net::PlayerId> empty_reserved_seats() const;
  const LobbyRules& rules() const { return rules_; }
  int size() const { return static_cast<int>(seats_.size()); }
  int count(net::Occupant occupant) const;
  int spectators() const;
  bool has_players() const { return std::ssize(members_) > spectators(); }

  net::LobbySeat& seat(int player) { return seats_[player - 1]; }
  const std::vector<net::LobbySeat>& all() const { return seats_; }
  Members& members() { return members_; }
  const Members& members() const { return members_; }

 private:
  SeatLayout layout_;
  std::uint8_t pauses_;
  LobbyRules rules_;
  std::vector<net::LobbySeat> seats_;
  std::map<int, std::string> reserved_;  // names, by player
  Members members_;
  bool teams_fixed_ = false, picks_fixed_ = false, locked_ = false;
  bool renumbered_ = false;  // by lock(), so the seats in tokens no longer apply
};

}  // namespace tickmarch::server
