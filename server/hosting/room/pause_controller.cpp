#include "tickmarch/server/hosting/room/pause_controller.h"

namespace tickmarch::server {

void PauseController::begin(Pause pause) {
  if (pause.player != 0 && policy_.limits_pauses) --seats_.seat(pause.player).pauses_left;
  if (pause.player != 0 && !policy_.limits_pauses) pause.ends.reset();
  current_ = pause;
  hooks_.on_change(pause.player);
}

void PauseController::resume(net::PlayerId player) {
  current_.reset();
  hooks_.on_change(player);
}

// Those who wait for a dropped player may choose to go on.
bool PauseController::may_resume(net::PlayerId player) const {
  return current_ && player != 0 &&
         (current_->reason == Reason::Dropped || current_->player == player);
}

Result<void> PauseController::request_pause(net::PlayerId player, net::Time now) {
  if (current_) return fail("the match is paused");
  if (!hooks_.is_playing(player)) return fail("only those who are still playing may pause");
  if (seats_.seat(player).pauses_left == 0) return fail("there are no pauses left");
  begin({player, Reason::Requested, now + policy_.pause_time});
  return {};
}

Result<void> PauseController::request_resume(net::PlayerId player) {
  if (!current_) return fail("the match is not paused");
  if (!may_resume(player)) return fail("only the one who paused may resume");
  resume(player);
  return {};
}

void PauseController::on_arrived(net::PeerId peer, net::PlayerId player) {
  dropped_.erase(peer);
  std::erase(overdue_, player);
  if (current_ && current_->reason == Reason::Dropped && current_->player == player) resume();
}

void PauseController::on_left(net::PeerId peer, net::PlayerId player) {
  dropped_.erase(peer);
  if (current_ && player != 0 && current_->player == player) resume();
}

void PauseController::await_returns(net::Time deadline) {
  if (yet_to_return().empty()) return;
  returns_due_ = deadline;
  begin({0, Reason::Reopened, deadline});
}

std::vector<net::PlayerId> PauseController::yet_to_return() const {
  std::vector<net::PlayerId> players = seats_.empty_reserved_seats();
  std::erase_if(players, std::not_fn(hooks_.is_playing));
  return players;
}

std::vector<net::PlayerId> PauseController::end_wait_for_returns(net::Time now) {
  if (!returns_due_) return {};
  std::vector<net::PlayerId> absent = yet_to_return();
  if (!absent.empty() && now < *returns_due_) return {};
  returns_due_.reset();
  if (current_ && current_->reason == Reason::Reopened) resume();
  if (policy_.on_drop == DropPolicy::Wait) overdue_ = absent;
  return absent;
}

void PauseController::pause_for_absent(net::PlayerId player, net::Time now) {
  if (player == 0 || seats_.seat(player).pauses_left == 0 || !hooks_.is_playing(player)) return;
  begin({player, Reason::Dropped, now + policy_.pause_time});
}

std::vector<net::PlayerId> PauseController::update(net::Time now) {
  std::vector<net::PlayerId> missed = end_wait_for_returns(now);
  if (current_ && current_->ends && now >= *current_->ends) resume();
  while (!current_ && !overdue_.empty()) {
    pause_for_absent(overdue_.back(), now);
    overdue_.pop_back();
  }
  while (!current_ && !dropped_.empty() && policy_.on_drop == DropPolicy::Wait) {
    const net::PeerId peer = dropped_.extract(dropped_.begin()).value();
    pause_for_absent(seats_.members().at(peer).seat.player, now);
  }
  return missed;
}

}  // namespace tickmarch::server
