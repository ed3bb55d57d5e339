#include "tickmarch/server/hosting/room/lobby_controller.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

using net::Occupant;

bool names_other_seat(const net::Request& request, const Member& member) {
  return request.seat != 0 && request.seat != member.seat.player;
}

}  // namespace

Result<LobbyController::Update> LobbyController::update(net::Time now) {
  if (!seats_.has_players()) {
    deadline_.reset();
  } else if (!deadline_ && policy_.lobby_time.count() > 0) {
    deadline_ = now + policy_.lobby_time;
  }
  Update update;
  if (std::exchange(has_taken_ready_back_, false)) {
    update.announcements.emplace_back("the teams have changed, so say ready again");
  }
  Awaited awaited = find_awaited(now);
  update.changed = awaited != awaited_;
  awaited_ = std::move(awaited);
  if (is_out_of_time(now) && !can_start(now)) {
    restore_teams();
    if (!can_start(now)) return fail("the lobby's time is up, and there is no second team");
    update.announcements.emplace_back(
        "the lobby's time is up, so the teams are as the server dealt them");
    cancel_countdown();  // it starts again below, which reports the change
  }
  const Result<void> possible = can_start(now);
  const bool ready = all_ready() || is_out_of_time(now);
  const std::string obstacle = ready && !possible ? possible.error() : "";
  if (std::exchange(obstacle_, obstacle) != obstacle && !obstacle.empty()) {
    update.announcements.push_back(obstacle);
  }
  const bool counts_down = ready && possible;
  update.changed |= counts_down != countdown_ends_.has_value();
  if (!counts_down) {
    cancel_countdown();
    return update;
  }
  if (!countdown_ends_) countdown_ends_ = now + policy_.countdown;
  update.starts = now >= *countdown_ends_;
  if (update.starts) seats_.lock(policy_.empty_seats);
  return update;
}

void LobbyController::on_player_left(net::Time now) {
  if (!is_out_of_time(now)) cancel_countdown();
}

// A lobby with no client in a seat is ready only if bots fill it and someone is watching.
bool LobbyController::all_ready() const {
  if (seats_.members().empty()) return false;
  if (!seats_.has_players()) return seats_.count(Occupant::Nobody) == 0;
  return std::ranges::all_of(seats_.all(), [](const net::LobbySeat& seat) {
    return seat.occupant != Occupant::Client || (seat.ready && seat.connected);
  });
}

Result<void> LobbyController::can_start(net::Time now) const {
  if (!awaited_.names.empty()) return fail("waiting for the other players of the last match");
  const bool waits = policy_.empty_seats == EmptySeats::Wait && !is_out_of_time(now);
  std::set<std::uint8_t> teams;
  for (const net::LobbySeat& seat : seats_.all()) {
    const bool empty = seat.occupant == Occupant::Nobody;
    if (empty && waits) return fail("waiting until every seat is taken");
    if (!empty || policy_.empty_seats == EmptySeats::Bots) teams.insert(seat.team);
  }
  if (teams.size() < 2 && seats_.size() > 1 && !seats_.rules().co_op)
    return fail("waiting for a second team");
  return {};
}

LobbyController::Awaited LobbyController::find_awaited(net::Time now) const {
  Awaited awaited;
  if (is_out_of_time(now) || seats_.count(Occupant::Nobody) == 0) return awaited;
  std::set<const Rematch*> listed;
  for (const auto& [peer, member] : seats_.members()) {
    const Rematch* rematch = member.rematch.get();
    if (rematch == nullptr || now >= rematch->deadline || !listed.insert(rematch).second) continue;
    for (const Member& absent : rematch->absent) {
      if (awaited.names.size() == net::kMaxPlayers) break;
      awaited.names.push_back(shown_name(absent.name, absent.seat.player));
      awaited.until = std::max(awaited.until.value_or(now), rematch->deadline);
    }
  }
  return awaited;
}

// For each seat, its team if the match began now, or 0 if it would be left out.
std::vector<std::uint8_t> LobbyController::teams_in_play() const {
  std::vector<std::uint8_t> teams;
  for (const net::LobbySeat& seat : seats_.all()) {
    const bool plays = seat.occupant != Occupant::Nobody || policy_.empty_seats == EmptySeats::Bots;
    teams.push_back(plays ? seat.team : 0);
  }
  return teams;
}

void LobbyController::unready_all_but(const Member& member) {
  for (const auto& [peer, other] : seats_.members()) {
    if (&other == &member || other.seat.player == 0 || !other.confirms_teams) continue;
    has_taken_ready_back_ |= std::exchange(seats_.seat(other.seat.player).ready, false);
  }
}

// Puts each seat back in the team that it was dealt, unless a token fixes its team.
void LobbyController::restore_teams() {
  for (int player = 1; player <= seats_.size(); ++player) {
    seats_.seat(player).team = seats_.empty_seat(player).team;
  }
  for (auto& [peer, member] : seats_.members()) {
    if (member.seat.player == 0) continue;
    net::LobbySeat& seat = seats_.seat(member.seat.player);
    if (member.claimed.team == 0) member.seat.team = seat.team;
    seat.team = member.seat.team;
  }
}

Result<void> LobbyController::request(Member& member, const net::Request& request, net::Time now) {
  using enum net::RequestKind;
  if (is_out_of_time(now) && countdown_ends_ && request.kind != Ready) {
    return fail("the lobby's time is up");
  }
  // In either case, the empty seats may be meant for players who are on their way.
  if (request.kind == AddBot || request.kind == RemoveBot ||
      ((request.kind == SetTeam || request.kind == Choose) && names_other_seat(request, member))) {
    if (policy_.empty_seats == EmptySeats::Wait) {
      return fail("this lobby waits for players, so its bots cannot be changed");
    }
    if (member.claimed.player != 0) return fail("a token that fixes the seat cannot change bots");
  }
  const std::vector<std::uint8_t> teams = teams_in_play();
  const std::uint8_t own_team = member.seat.team;
  Result<void> applied = apply(member, request);
  if (teams != teams_in_play() || own_team != member.seat.team) unready_all_but(member);
  // Nobody should be sent into a match that changed in its last second.
  if (applied && request.kind != Ready) cancel_countdown();
  return applied;
}

Result<void> LobbyController::apply(Member& member, const net::Request& request) {
  using enum net::RequestKind;
  const bool names_team = request.kind == SetTeam || (request.kind == AddBot && request.team != 0);
  if (seats_.rules().co_op && names_team && request.team != 1) {
    return fail("in this mode, all players are one team");
  }
  if (request.kind == SetTeam) return set_team(member, request);
  if (request.kind == Choose) return choose(member, request);
  if (request.kind == TakeSeat) return take_seat(member, request.seat);
  if (request.kind == AddBot) return add_bot(request);
  if (request.kind == RemoveBot) {
    if (auto valid = check_seat(request.seat, Occupant::Bot); !valid) return valid;
    seats_.seat(request.seat) = seats_.empty_seat(request.seat);
  } else {
    seats_.seat(member.seat.player).ready = request.kind == Ready;
  }
  return {};
}

Result<void> LobbyController::check_seat(int player, Occupant expected) const {
  if (player < 1 || player > seats_.size()) {
    return fail(fmt::format("the match has no seat {}", player));
  }
  if (seats_.seat(player).occupant == expected) return {};
  return fail(
      fmt::format("seat {} {}", player, expected == Occupant::Bot ? "has no bot" : "is taken"));
}

Result<void> LobbyController::set_team(Member& member, const net::Request& request) {
  if (auto valid = check_team(request.team); !valid) return valid;
  if (names_other_seat(request, member)) {
    if (auto valid = check_seat(request.seat, Occupant::Bot); !valid) return valid;
    seats_.seat(request.seat).team = request.team;
    return {};
  }
  if (member.claimed.team != 0) return fail("the token fixes the team");
  member.seat.team = seats_.seat(member.seat.player).team = request.team;
  return {};
}

Result<void> LobbyController::choose(const Member& member, const net::Request& request) {
  const bool is_for_bot = names_other_seat(request, member);
  if (auto valid = check_seat(request.seat, Occupant::Bot); is_for_bot && !valid) return valid;
  const std::vector<net::Choice>& choices = seats_.rules().choices;
  if (choices.empty()) return fail("this mode has nothing to choose");
  const std::size_t equals = request.text.find('=');
  if (equals == std::string::npos) {
    return fail(
        fmt::format("a choice is written as {}={}", choices[0].name, choices[0].options[0]));
  }
  const std::string name = request.text.substr(0, equals), wanted = request.text.substr(equals + 1);
  const auto choice = std::ranges::find(choices, name, &net::Choice::name);
  if (choice == choices.end()) return fail("this mode has no choice " + json_text(name));
  const auto option = std::ranges::find(choice->options, wanted);
  if (option == choice->options.end()) {
    return fail(fmt::format("{} is one of: {}", name, fmt::join(choice->options, ", ")));
  }
  seats_.seat(is_for_bot ? request.seat : member.seat.player).picks[choice - choices.begin()] =
      static_cast<std::uint8_t>(option - choice->options.begin());
  return {};
}

Result<void> LobbyController::take_seat(Member& member, int player) {
  if (member.claimed.player != 0) return fail("the token fixes the seat");
  if (auto valid = check_seat(player, Occupant::Nobody); !valid) return valid;
  net::LobbySeat& seat = seats_.seat(player);
  const std::uint8_t team = member.claimed.team != 0 ? member.seat.team : seat.team;
  seat = std::exchange(seats_.seat(member.seat.player), seats_.empty_seat(member.seat.player));
  seat.team = team;
  member.seat = {static_cast<net::PlayerId>(player), team};
  return {};
}

Result<void> LobbyController::add_bot(const net::Request& request) {
  const int player = request.seat != 0 ? request.seat : seats_.free_seat();
  if (player == 0) return fail("the match is full");
  if (auto valid = check_seat(player, Occupant::Nobody); !valid) return valid;
  const std::uint8_t team = request.team != 0 ? request.team : seats_.seat(player).team;
  if (auto valid = check_team(team); !valid) return valid;
  seats_.seat(player).team = team;
  seats_.put_bot(player);
  return {};
}

}  // namespace tickmarch::server
