#include "tickmarch/server/hosting/room/seat_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {

using net::Occupant;

std::string describe(const Member& member, const std::string& what) {
  const std::string id = member.client_id ? fmt::format(" client={}", *member.client_id) : "";
  return fmt::format("{} address={}{} name={}", what, net::to_string(member.address), id,
                     json_text(member.name));
}

std::string shown_name(const std::string& name, int player) {
  return name.empty() ? fmt::format("Player {}", player) : name;
}

std::string bot_name(int player) { return fmt::format("Bot {}", player); }

Result<void> check_team(int team) {
  if (team >= 1 && team <= sim::kMaxPlayers) return {};
  return fail(fmt::format("a team is from 1 to {}, not {}", sim::kMaxPlayers, team));
}

SeatTable::SeatTable(SeatLayout layout, int pauses, LobbyRules rules)
    : layout_(layout),
      pauses_(static_cast<std::uint8_t>(pauses)),
      rules_(std::move(rules)),
      teams_fixed_(rules_.co_op) {
  if (rules_.co_op) layout_.teams = 1;
  for (int player = 1; player <= layout_.players; ++player) {
    seats_.push_back(empty_seat(player));
    if (player > layout_.players - layout_.bots) put_bot(player);
  }
}

net::LobbySeat SeatTable::empty_seat(int player) const {
  const int teams = layout_.teams > 0 ? layout_.teams : layout_.players;
  const auto team = static_cast<std::uint8_t>((player - 1) * teams / layout_.players + 1);
  net::LobbySeat empty{.team = team, .pauses_left = pauses_};
  for (const net::Choice& choice : rules_.choices)
    empty.picks.push_back(static_cast<std::uint8_t>((player - 1) % choice.options.size()));
  return empty;
}

void SeatTable::put_bot(int player) {
  seat(player) = {.occupant = Occupant::Bot,
                  .name = bot_name(player),
                  .team = seat(player).team,
                  .ready = true,
                  .bot_playing = true,
                  .pauses_left = pauses_,
                  .picks = seat(player).picks};
}

void SeatTable::fit(const net::MatchInfo& match, const std::vector<ReplaySeat>& earlier) {
  teams_fixed_ = match.fog;
  // A seat beyond the match's own would have no team view under fog, or would be the mode's side.
  const std::size_t own = std::ranges::count(match.players, false, &net::Player::seatless);
  if (match.fog || own < match.players.size()) seats_.resize(std::min(seats_.size(), own));
  for (std::size_t i = 0; i < std::min(seats_.size(), match.players.size()); ++i) {
    seats_[i].team = match.players[i].team;
  }
  for (const ReplaySeat& holder : earlier) {
    if (holder.player < 1 || holder.player > seats_.size()) continue;
    if (holder.bot) {
      put_bot(holder.player);
    } else {
      reserved_[holder.player] = holder.name;
    }
  }
}

void SeatTable::fit(LobbyRules rules, const std::vector<std::vector<std::uint8_t>>& picks) {
  rules_ = std::move(rules);
  picks_fixed_ = true;
  teams_fixed_ |= rules_.co_op;
  for (int player = 1; player <= size(); ++player)
    seat(player).picks = player <= std::ssize(picks) ? picks[player - 1] : empty_seat(player).picks;
}

int SeatTable::count(Occupant occupant) const {
  return static_cast<int>(std::ranges::count(seats_, occupant, &net::LobbySeat::occupant));
}

int SeatTable::spectators() const {
  return static_cast<int>(std::ranges::count_if(
      members_, [](const auto& entry) { return entry.second.seat.player == 0; }));
}

std::vector<net::PlayerId> SeatTable::empty_reserved_seats() const {
  std::vector<net::PlayerId> players;
  for (const auto& [player, name] : reserved_) {
    if (seats_[player - 1].occupant != Occupant::Nobody) continue;
    players.push_back(static_cast<net::PlayerId>(player));
  }
  return players;
}

int SeatTable::free_seat(const std::string& reserved_for) const {
  for (int player = 1; player <= size(); ++player) {
    const auto found = reserved_.find(player);
    const std::string holder = found == reserved_.end() ? "" : found->second;
    if (holder == reserved_for && seats_[player - 1].occupant == Occupant::Nobody) return player;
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
  if (player > size()) return fail(fmt::format("the match has no seat {}", player));
  if (player != 0 && seats_[player - 1].occupant == Occupant::Client) {
    return fail(fmt::format("seat {} is taken", player));
  }
  if (player == 0) player = free_seat(claims.name);
  if (player == 0) player = free_seat();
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
                    .pauses_left = seat(player).pauses_left,
                    .out = seat(player).out,
                    .picks = seat(player).picks};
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
          .pauses_left = left.pauses_left,
          .out = left.out,
          .picks = picks_fixed_ ? left.picks : empty_seat(player).picks};
}

void SeatTable::lock(EmptySeats empty_seats) {
  locked_ = teams_fixed_ = picks_fixed_ = true;
  for (int player = size(); player >= 1; --player) {
    if (seat(player).occupant != Occupant::Nobody) continue;
    if (empty_seats == EmptySeats::Bots) {
      put_bot(player);
      continue;
    }
    renumbered_ |= player < size();
    seats_.erase(seats_.begin() + player - 1);
    for (auto& [peer, member] : members_) {
      if (member.seat.player > player) --member.seat.player;
    }
  }
}

}  // namespace tickmarch::server
