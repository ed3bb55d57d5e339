#include "tickmarch/server/hosting/room/seat_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tickmarch::server {
namespace {

using net::Occupant;

Result<void> check_team(int team) {
  if (team >= 1 && team <= sim::kMaxPlayers) return {};
  return fail(fmt::format("a team is from 1 to {}, not {}", sim::kMaxPlayers, team));
}

}  // namespace

SeatTable::SeatTable(SeatLayout seating, int pauses)
    : layout_(seating), pauses_(static_cast<std::uint8_t>(pauses)) {
  for (int player = 1; player <= layout_.players; ++player) {
    seats_.push_back(empty_seat(player));
    if (player > layout_.players - layout_.bots) put_bot(player);
  }
}

net::LobbySeat SeatTable::empty_seat(int player) const {
  const int teams = layout_.teams > 0 ? layout_.teams : layout_.players;
  const auto team = static_cast<std::uint8_t>((player - 1) * teams / layout_.players + 1);
  return {.team = team, .pauses_left = pauses_};
}

void SeatTable::put_bot(int player) {
  seat(player) = {.occupant = Occupant::Bot,
                  .name = "bot",
                  .team = seat(player).team,
                  .ready = true,
                  .bot_playing = true,
                  .pauses_left = pauses_};
}

void SeatTable::fit(const net::MatchInfo& match, const std::vector<ReplaySeat>& earlier) {
  teams_fixed_ = match.fog;
  // Under fog, a seat with no team in the match would have nothing to be shown.
  if (match.fog) seats_.resize(std::min(seats_.size(), match.players.size()));
  for (std::size_t i = 0; i < std::min(seats_.size(), match.players.size()); ++i) {
    seats_[i].team = match.players[i].team;
  }
  for (const ReplaySeat& holder : earlier) {
    if (holder.player < 1 || holder.player > seats_.size()) continue;
    if (holder.bot) {
      put_bot(holder.player);
    } else {
      kept_[holder.player] = holder.name;
    }
  }
}

int SeatTable::spectators() const {
  return static_cast<int>(std::ranges::count_if(
      members_, [](const auto& entry) { return entry.second.seat.player == 0; }));
}

std::vector<net::PlayerId> SeatTable::empty_kept_seats() const {
  std::vector<net::PlayerId> players;
  for (const auto& [player, name] : kept_) {
    if (seats_[player - 1].occupant != Occupant::Nobody) continue;
    players.push_back(static_cast<net::PlayerId>(player));
  }
  return players;
}

// 0 if there is none.
int SeatTable::free_seat(const std::string& kept_for) const {
  for (int player = 1; player <= std::ssize(seats_); ++player) {
    const auto found = kept_.find(player);
    const std::string holder = found == kept_.end() ? "" : found->second;
    if (holder == kept_for && seats_[player - 1].occupant == Occupant::Nobody) return player;
  }
  return 0;
}

Result<net::Seat> SeatTable::seat_for(const net::Claims& claims) const {
  if (claims.spectator || seats_.empty()) {
    if (spectators() >= layout_.spectators) return fail("there is no room for another spectator");
    return net::Seat{};
  }
  int player = claims.seat.player;
  if (locked_ && (player == 0 || renumbered_)) return fail("the match has begun");
  if (player > std::ssize(seats_)) return fail(fmt::format("the match has no seat {}", player));
  if (player != 0 && seats_[player - 1].occupant == Occupant::Client) {
    return fail(fmt::format("seat {} is taken", player));
  }
  if (player == 0) player = free_seat(claims.name);
  if (player == 0) player = free_seat("");
  if (player == 0) return fail("the match is full");
  const bool chooses = claims.seat.team != 0 && !teams_fixed_;
  const std::uint8_t team = chooses ? claims.seat.team : seats_[player - 1].team;
  if (auto valid = check_team(team); !valid) return fail(valid.error());
  return net::Seat{static_cast<net::PlayerId>(player), team};
}

void SeatTable::add(net::PeerId peer, Member member) {
  if (const int player = member.seat.player; player != 0) {
    seat(player) = {.occupant = Occupant::Client,
                    .name = member.name,
                    .team = member.seat.team,
                    .connected = true,
                    .pauses_left = seat(player).pauses_left};
  }
  members_[peer] = std::move(member);
}

void SeatTable::remove(net::PeerId peer) {
  const int player = members_.at(peer).seat.player;
  members_.erase(peer);
  if (player == 0) return;
  net::LobbySeat& left = seat(player);
  left = {.name = locked_ ? left.name : "",
          .team = teams_fixed_ ? left.team : empty_seat(player).team,
          .pauses_left = left.pauses_left};
}

Result<void> SeatTable::check_seat(int player, Occupant occupant) const {
  if (player < 1 || player > std::ssize(seats_)) {
    return fail(fmt::format("the match has no seat {}", player));
  }
  if (seats_[player - 1].occupant == occupant) return {};
  return fail(
      fmt::format("seat {} {}", player, occupant == Occupant::Bot ? "has no bot" : "is taken"));
}

Result<void> SeatTable::set_team(Member& member, const net::Request& request) {
  if (auto valid = check_team(request.team); !valid) return valid;
  if (request.seat != 0 && request.seat != member.seat.player) {
    if (auto valid = check_seat(request.seat, Occupant::Bot); !valid) return valid;
    seat(request.seat).team = request.team;
    return {};
  }
  if (member.claimed.team != 0) return fail("the token fixes the team");
  member.seat.team = seat(member.seat.player).team = request.team;
  return {};
}

Result<void> SeatTable::take_seat(Member& member, int player) {
  if (member.claimed.player != 0) return fail("the token fixes the seat");
  if (auto valid = check_seat(player, Occupant::Nobody); !valid) return valid;
  const std::uint8_t team = member.claimed.team != 0 ? member.seat.team : seat(player).team;
  seat(player) = std::exchange(seat(member.seat.player), empty_seat(member.seat.player));
  seat(player).team = team;
  member.seat = {static_cast<net::PlayerId>(player), team};
  return {};
}

Result<void> SeatTable::rearrange(Member& member, const net::Request& request) {
  using enum net::RequestKind;
  if (request.kind == SetTeam) return set_team(member, request);
  if (request.kind == TakeSeat) return take_seat(member, request.seat);
  if (request.kind == AddBot) {
    const int player = request.seat != 0 ? request.seat : free_seat("");
    if (player == 0) return fail("the match is full");
    if (auto valid = check_seat(player, Occupant::Nobody); !valid) return valid;
    const std::uint8_t team = request.team != 0 ? request.team : seat(player).team;
    if (auto valid = check_team(team); !valid) return valid;
    seat(player).team = team;
    put_bot(player);
  } else if (request.kind == RemoveBot) {
    if (auto valid = check_seat(request.seat, Occupant::Bot); !valid) return valid;
    seat(request.seat) = empty_seat(request.seat);
  } else {
    seat(member.seat.player).ready = request.kind == Ready;
  }
  return {};
}

void SeatTable::restore_teams() {
  for (int player = 1; player <= std::ssize(seats_); ++player) {
    seat(player).team = empty_seat(player).team;
  }
  for (auto& [peer, member] : members_) {
    if (member.seat.player == 0) continue;
    if (member.claimed.team == 0) member.seat.team = seat(member.seat.player).team;
    seat(member.seat.player).team = member.seat.team;
  }
}

bool SeatTable::all_ready() const {
  const auto count = [&](Occupant occupant) {
    return std::ranges::count(seats_, occupant, &net::LobbySeat::occupant);
  };
  if (members_.empty() || (count(Occupant::Client) == 0 && count(Occupant::Nobody) > 0)) {
    return false;
  }
  return std::ranges::all_of(seats_, [](const net::LobbySeat& taken) {
    return taken.occupant != Occupant::Client || (taken.ready && taken.connected);
  });
}

Result<void> SeatTable::can_start(EmptySeats empty_seats) const {
  std::set<std::uint8_t> teams;
  for (const net::LobbySeat& each : seats_) {
    const bool empty = each.occupant == Occupant::Nobody;
    if (empty && empty_seats == EmptySeats::Wait) return fail("waiting until every seat is taken");
    if (!empty || empty_seats == EmptySeats::Bots) teams.insert(each.team);
  }
  if (teams.size() < 2 && seats_.size() > 1) return fail("waiting for a second team");
  return {};
}

void SeatTable::lock(EmptySeats empty_seats) {
  locked_ = teams_fixed_ = true;
  for (int player = static_cast<int>(seats_.size()); player >= 1; --player) {
    if (seat(player).occupant != Occupant::Nobody) continue;
    if (empty_seats == EmptySeats::Bots) {
      put_bot(player);
      continue;
    }
    renumbered_ |= player < std::ssize(seats_);
    seats_.erase(seats_.begin() + player - 1);
    for (auto& [peer, member] : members_) {
      if (member.seat.player > player) --member.seat.player;
    }
  }
}

}  // namespace tickmarch::server
