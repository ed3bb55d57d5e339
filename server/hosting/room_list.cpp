#include "tickmarch/server/hosting/room_list.h"

#include <fmt/core.h>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {

RoomList::RoomList(ServerContext& context, MatchPlan plan, int max_open, std::uint64_t max_total)
    : context_(context), plan_(std::move(plan)), max_open_(max_open), max_total_(max_total) {}

Room* RoomList::find(const std::function<bool(const Room&)>& fits) const {
  for (const auto& room : rooms_) {
    if (fits(*room)) return room.get();
  }
  return nullptr;
}

Room* RoomList::room_of(net::PeerId peer) const {
  return find([&](const Room& room) { return room.seats().members().contains(peer); });
}

Result<Room*> RoomList::room_for(const net::HostEvent& joiner, bool overloaded) {
  const std::string& name = joiner.match;
  const bool watches = joiner.claims.spectator || plan_.seating.players == 0;
  std::string refusal = "the server has no room for another match";
  for (const auto& room : rooms_) {
    if (room->is_ending() || room->is_vacant()) continue;
    if (name == room->name()) return room.get();
    if (!name.empty() || (room->is_named() && !watches)) continue;
    const Result<net::Seat> seat = room->seats().seat_for(joiner.claims);
    if (seat) return room.get();
    refusal = seat.error();
  }
  Room* vacant = vacant_room();
  // A joiner may give a new room any name but a number, since the server hands those out.
  if (is_number(name)) {
    vacant = find([&](const Room& room) { return room.is_vacant() && room.name() == name; });
    if (vacant == nullptr) return fail("there is no match " + name);
  } else if (!name.empty() && watches && !joiner.client_id) {
    return fail("there is no match " + name);
  } else if (!name.empty() && vacant == nullptr) {
    // Spectators alone do not keep players out of a lobby.
    vacant = find([](const Room& room) { return room.is_unclaimed() && !room.is_named(); });
  }
  if (vacant == nullptr) return fail(refusal);
  if (overloaded && is_playing()) return fail("the server is overloaded");
  return vacant;
}

Room* RoomList::vacant_room() {
  int open = 0;
  std::uint64_t promised = context_.totals.matches_started;
  for (const auto& room : rooms_) {
    if (room->is_vacant()) return room.get();
    open += room->is_ending() ? 0 : 1;
    promised += room->phase() <= net::Phase::Starting ? 1 : 0;
  }
  if (draining_ || open >= max_open_ || (max_total_ > 0 && promised >= max_total_)) return nullptr;
  return rooms_.emplace_back(std::make_unique<Room>(context_, ++opened_, plan_, rotation_index_++))
      .get();
}

void RoomList::update() {
  std::erase_if(rooms_, [](const auto& room) { return room->is_closed(); });
  vacant_room();
}

Result<void> RoomList::for_each(std::string_view name, const char* condition,
                                const std::function<bool(const Room&)>& applies,
                                const std::function<void(Room&)>& work) {
  bool found = false, applied = false;
  for (const auto& room : rooms_) {
    if (!name.empty() && room->name() != name) continue;
    found = true;
    if (!applies(*room)) continue;
    applied = true;
    room->guard([&] { work(*room); });
  }
  if (applied) return {};
  if (name.empty()) return fail(fmt::format("no match {}", condition));
  return fail(found ? fmt::format("no match named {} {}", json_text(name), condition)
                    : "there is no match named " + json_text(name));
}

void RoomList::set_plan(MatchPlan plan) {
  if (plan.rotation.empty()) return;
  plan_ = std::move(plan);
  rotation_index_ = 0;
  for (const auto& room : rooms_) {
    if (room->is_vacant()) {
      room->close("stopped", net::Cause::MatchEnded);
    } else if (room->replan(plan_, rotation_index_)) {
      ++rotation_index_;
    }
  }
}

void RoomList::drain() {
  draining_ = true;
  for (const auto& room : rooms_) {
    if (!room->has_begun()) room->close("stopped", net::Cause::ServerClosed);
  }
}

bool RoomList::is_playing() const {
  return find([](const Room& room) { return room.has_begun() && !room.is_over(); }) != nullptr;
}

bool RoomList::is_done() const {
  const bool has_played_all = max_total_ > 0 && context_.totals.matches_ended >= max_total_;
  return (draining_ || has_played_all) && !is_playing();
}

}  // namespace tickmarch::server
