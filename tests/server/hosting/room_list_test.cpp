// The rooms of a server and their ticks, with members who have no connection.
#include "tickmarch/server/hosting/room_list.h"

#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

// Two rooms at once and three matches in all, each with one seat.
struct RoomListTest : ::testing::Test, Hosted {
  // The name of the room that takes the joiner, or why none does.
  std::string seat_joiner(const std::string& match = "", bool overloaded = false) {
    const Result<Room*> found = rooms.room_for({.match = match}, overloaded);
    if (!found) return found.error();
    Room& room = **found;
    EXPECT_EQ(room.takes_joiners(), true);
    room.join(++last_peer, {.seat = {1, 1}}, match);
    room.update();
    return room.name();
  }
  void close(const std::string& name) {
    const auto close_room = [](Room& room) { room.close("stopped", net::Cause::MatchEnded); };
    EXPECT_TRUE(rooms.for_each(name, "is running", &Room::is_running, close_room));
    rooms.update();
  }

  net::Host udp = net::Host::create({.public_addresses = {kServerAddress}}, port).value();
  HostOutbox outbox{udp};
  WorkerPool pool{0};
  ServerContext context{.clients = outbox, .views = outbox, .pool = pool};
  RoomList rooms{context, {.rotation = {sandbox()}, .seating = {.players = 1}}, 2, 3};
  net::PeerId last_peer = 0;
};

TEST_F(RoomListTest, OpensRoomsWithinBothLimits) {
  EXPECT_EQ(seat_joiner(), "1");
  EXPECT_EQ(seat_joiner("", true), "the server is overloaded");
  EXPECT_EQ(seat_joiner("ours"), "ours");
  EXPECT_EQ(seat_joiner(), "the match is full");
  EXPECT_EQ(rooms.room_of(2)->name(), "ours");

  close("1");
  EXPECT_EQ(rooms.room_of(1), nullptr);
  EXPECT_EQ(seat_joiner("1"), "there is no match 1");
  EXPECT_EQ(seat_joiner("3"), "3");
  close("3");
  EXPECT_EQ(seat_joiner(), "the server has no room for another match");
  EXPECT_FALSE(rooms.is_done());
  close("ours");
  EXPECT_TRUE(rooms.is_done());
}

TEST_F(RoomListTest, DrainingClosesOnlyTheRoomsThatHaveNotBegun) {
  seat_joiner();
  rooms.update();
  const auto running = [&](const char* name) {
    return rooms.for_each(name, "is running", &Room::is_running, [](Room&) {});
  };
  EXPECT_EQ(running("2").error(), R"(no match named "2" is running)");
  rooms.drain();
  rooms.update();
  EXPECT_EQ(running("2").error(), R"(there is no match named "2")");
  EXPECT_TRUE(running("1"));
}

TEST_F(RoomListTest, TheSchedulerStepsEachRoomByItsOwnClock) {
  TickScheduler scheduler(rooms, context.totals);
  const auto step = [&](net::Time time) {
    scheduler.start_turns(time);
    scheduler.collect_turns();
  };
  EXPECT_FALSE(scheduler.next_due());
  const net::Time start = context.steady;
  seat_joiner();
  context.steady += 20ms;
  seat_joiner();
  step(start + 20ms);  // opens the replays
  EXPECT_EQ(scheduler.next_due(), start + 50ms);

  step(start + 50ms);
  EXPECT_EQ(context.totals.ticks, 1);
  EXPECT_EQ(scheduler.next_due(), start + 70ms);
  step(start + 120ms);
  EXPECT_EQ(rooms.room_of(1)->status().tick, 2);
  EXPECT_EQ(rooms.room_of(2)->status().tick, 1);
  EXPECT_EQ(context.totals.late_ticks, 1);
  scheduler.count_times(3h);
  EXPECT_EQ(context.totals.ticks_by_bucket.back(), 3);
  EXPECT_NEAR(scheduler.tick_times().mean, 3'600'000, 60'000);
}

}  // namespace
}  // namespace tickmarch::server
