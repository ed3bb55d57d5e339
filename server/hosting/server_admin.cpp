// What an operator can ask of a server.
#include <fmt/core.h>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/server_parts.h"

namespace tickmarch::server {

using net::Phase;

Result<void> Server::Parts::for_rooms(std::string_view name, const char* unless,
                                      const std::function<bool(const Room&)>& applies,
                                      const std::function<void(Room&)>& work) {
  bool found = false, applied = false;
  for (const auto& room : rooms_) {
    if (!name.empty() && room->name() != name) continue;
    found = true;
    if (!applies(*room)) continue;
    applied = true;
    guard(*room, [&] { work(*room); });
  }
  if (applied) return {};
  if (name.empty()) return fail(fmt::format("no match {}", unless));
  return fail(found ? fmt::format("no match named {} {}", json_text(name), unless)
                    : "there is no match named " + json_text(name));
}

void Server::set_bans(BanList bans) {
  parts_->bans_ = std::move(bans);
  parts_->remove_banned();
}

Result<void> Server::kick(net::PeerId client, std::string_view reason) {
  Room* room = parts_->room_of(client);
  if (room == nullptr) return fail(fmt::format("there is no client {}", client));
  Parts::guard(*room, [&] { room->dismiss(client, net::Cause::Kicked, reason); });
  return {};
}

Result<void> Server::say(std::string_view match, std::string_view text) {
  if (text.empty() || text.size() > net::kMaxChatBytes) {
    return fail(fmt::format("a line of chat has 1 to {} bytes", net::kMaxChatBytes));
  }
  return parts_->for_rooms(
      match, "is open", [](const Room&) { return true; },
      [&](Room& room) { room.announce(std::string(text)); });
}

Result<void> Server::pause(std::string_view match) {
  return parts_->for_rooms(
      match, "is running", [](const Room& room) { return room.is_running(); },
      [](Room& room) { room.pause(0); });
}

Result<void> Server::resume(std::string_view match) {
  return parts_->for_rooms(
      match, "is paused", [](const Room& room) { return room.phase() == Phase::Paused; },
      [](Room& room) { room.resume(0); });
}

Result<void> Server::end(std::string_view match) {
  return parts_->for_rooms(
      match, "has begun or has clients",
      [](const Room& room) { return !room.is_vacant() && !room.is_over(); },
      [](Room& room) { room.end({"stopped"}); });
}

void Server::set_plan(MatchPlan plan) {
  if (plan.rotation.empty()) return;
  parts_->plan_ = std::make_shared<const MatchPlan>(std::move(plan));
  parts_->turn_ = 0;
  for (const auto& room : parts_->rooms_) {
    if (room->is_vacant()) {
      room->close("stopped", net::Cause::MatchEnded);
    } else if (room->replan(parts_->plan_, parts_->turn_)) {
      ++parts_->turn_;
    }
  }
}

void Server::drain() {
  parts_->draining_ = true;
  for (const auto& room : parts_->rooms_) {
    if (!room->has_begun()) room->close("stopped", net::Cause::ServerClosed);
  }
}

void Server::stop() {
  parts_->draining_ = parts_->stopping_ = true;
  for (const auto& room : parts_->rooms_) {
    Parts::guard(*room, [&] { room->close("stopped", net::Cause::ServerClosed); });
  }
}

}  // namespace tickmarch::server
