#include "tickmarch/server/hosting/room/spectator_feed.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace tickmarch::server {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Writes down what the feed sends.
struct LoggingOutbox : ClientOutbox, ViewOutbox {
  void tell(net::PeerId peer, net::Tick tick, const net::Chat& chat) override {
    sent.push_back(fmt::format("{} hears {} at {}", peer, chat.text, tick));
  }
  void show(net::PeerId peer, net::ViewId) override {
    sent.push_back(fmt::format("show {}", peer));
  }
  void publish(net::ViewId, const std::shared_ptr<const net::ViewUpdate>& update) override {
    sent.push_back(fmt::format("tick {}", update->tick));
  }
  void close_view(net::ViewId, std::string_view result) override { sent.emplace_back(result); }
  Result<net::ViewId> open_view(const net::MatchInfo&) override { return 1; }

  void admit(net::PeerId, net::Seat, net::Tick) override {}
  void dismiss(net::PeerId, net::Cause, std::string_view) override {}
  void accept(net::PeerId, std::uint64_t, net::Tick) override {}
  void reject(net::PeerId, std::uint64_t, std::string_view) override {}
  void refuse(net::PeerId, net::RequestKind, std::string_view) override {}
  void tell(net::PeerId, const net::Lobby&) override {}
  void tell(net::PeerId, const net::Inspection&) override {}
  void notify(net::PeerId, net::NoticeKind, net::Tick, std::span<const net::UnitId>) override {}
  void tell_fields(net::PeerId, net::Tick, net::PlayerId, std::span<const std::int32_t>) override {}
  void tell_status(net::PeerId, net::Tick, net::PlayerId, net::PlayerStatus) override {}

  std::vector<std::string> sent;
};

// A match that is delayed by two ticks. Team 1 has a view too, which spectators must not get.
struct SpectatorFeedTest : ::testing::Test {
  void record() {
    const auto update = std::make_shared<net::ViewUpdate>();
    update->has_frame = true;
    update->tick = tick;
    feed.record(Publication{tick, {{0, {update}}, {1, {update}}}});
  }
  bool step() {
    if (tick == 0) record();
    ++tick;
    record();
    feed.record(Publication{tick});  // a turn without a step
    return feed.publish();
  }
  std::vector<std::string> sent() { return std::exchange(outbox.sent, {}); }

  net::Tick tick = 0;
  LoggingOutbox outbox;
  SpectatorFeed feed{outbox, outbox, {}, {{.name = "Ada"}}, 2};
};

TEST_F(SpectatorFeedTest, SendsEachTickLateWithItsChatAndPlaysOnAfterTheEnd) {
  feed.add(7);
  feed.add(8);
  feed.remove(8);
  step();
  feed.record(net::Chat{.text = "hello"});
  EXPECT_THAT(sent(), IsEmpty());
  step();
  EXPECT_THAT(sent(), ElementsAre("tick 0", "show 7"));

  feed.publish();
  feed.add(9);
  EXPECT_THAT(sent(), ElementsAre("tick 1", "7 hears hello at 1", "show 9"));
  EXPECT_FALSE(feed.has_ended());
  feed.publish();
  EXPECT_TRUE(feed.has_ended());
  feed.close("result");
  EXPECT_THAT(sent(), ElementsAre("tick 2", "result"));
}

TEST_F(SpectatorFeedTest, DelaysTheSeatsTheStartAndTheEndButNotAPause) {
  using enum net::Phase;
  EXPECT_EQ(feed.delay({.phase = Playing, .seats = {{.name = "Ada"}}}).phase, Starting);
  EXPECT_FALSE(step());
  EXPECT_TRUE(step());

  const net::Lobby live{.phase = Over, .seats = {{.name = "Bo"}}, .debug = true};
  EXPECT_EQ(feed.delay(live), (net::Lobby{.phase = Playing, .seats = {{.name = "Ada"}}}));
  EXPECT_FALSE(step());
  EXPECT_TRUE(step());
  EXPECT_EQ(feed.delay({.phase = Paused}), (net::Lobby{.phase = Paused, .seats = live.seats}));
}

}  // namespace
}  // namespace tickmarch::server
