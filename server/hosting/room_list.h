#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/server/hosting/room/room.h"

namespace tickmarch::server {

// Owns a server's rooms. It opens them within the limits, deals out the plan's rotation, and picks
// the room for each joiner.
class RoomList {
 public:
  // `max_open` rooms may be open at once, and `max_total` matches are played in all; 0 is no limit.
  RoomList(ServerContext& context, MatchPlan plan, int max_open, std::uint64_t max_total);

  // The oldest first.
  std::span<const std::unique_ptr<Room>> all() const { return rooms_; }
  Room* room_of(net::PeerId peer) const;
  // The room that a Joining event should go to. The error is for the joiner.
  Result<Room*> room_for(const net::HostEvent& joiner, bool overloaded);
  // A room with nobody in it. Opens one if there is none and the limits allow; else null.
  Room* vacant_room();
  // Removes the closed rooms, and keeps a vacant one, so that it is prepared before anyone comes.
  void update();

  // Does `work` to each room that has the name, or any name if that is empty, and for which
  // `applies` holds. If there is none, the error ends with `condition`, such as "is paused".
  Result<void> for_each(std::string_view name, const char* condition,
                        const std::function<bool(const Room&)>& applies,
                        const std::function<void(Room&)>& work);
  void set_plan(MatchPlan plan);
  // Closes the rooms that have not begun, and opens no more.
  void drain();

  int max_open() const { return max_open_; }
  bool is_draining() const { return draining_; }
  bool is_playing() const;
  // No match is being played, and none will be.
  bool is_done() const;

 private:
  Room* find(const std::function<bool(const Room&)>& fits) const;

  ServerContext& context_;
  MatchPlan plan_;
  int max_open_;
  std::uint64_t max_total_;
  std::vector<std::unique_ptr<Room>> rooms_;
  std::uint64_t opened_ = 0;
  std::size_t rotation_index_ = 0;
  bool draining_ = false;
};

}  // namespace tickmarch::server
