// The way of a match's state from its turns to its clients.
#include "tickmarch/server/hosting/room/publisher.h"

#include <gmock/gmock.h>

#include "tickmarch/net/replication/replicated_view.h"
#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

struct Publishing : ::testing::Test, Hosted {
  // Two teams under fog. A wall is built at tick 60.
  RotationEntry foggy(int units = 3) const {
    Scenario scenario = make_sandbox({.map_size = 192, .players = 2, .units = units}).value();
    scenario.fog = true;
    scenario.script[60].edits.push_back({.cells = {{126, 5}, {130, 5}}});
    return scenario_entry(scenario, live);
  }
  static bool has_wall(const Guest& guest) { return guest.client->terrain()[5 * 192 + 129] >= 128; }
};

TEST_F(Publishing, OnlyWatchedViewsAreEncodedAndEachTickOnce) {
  const std::unique_ptr<MatchSource> source = foggy().make_source({}).value();
  Publisher publisher(source->info(), {}, {});
  const auto teams = [&](const TeamSet& watched) {
    TeamSet found;
    for (const auto& [team, view] : publisher.publish(*source, watched).views) found.insert(team);
    return found;
  };
  EXPECT_EQ(teams({}), TeamSet());
  EXPECT_EQ(teams({1}), TeamSet{1});
  EXPECT_EQ(teams({0, 1}), TeamSet{0});
  source->step();
  EXPECT_EQ(teams({1, 2}), (TeamSet{1, 2}));
}

TEST_F(Publishing, TheHostsCopyOfEachViewFollowsAWholeFight) {
  const std::unique_ptr<MatchSource> source = skirmish().make_source({.teams = {1, 2}}).value();
  for (sim::PlayerId player = 1; player <= 2; ++player) source->live()->set_bot(player, true);
  Publisher publisher(source->info(), {}, {});
  std::vector<net::ReplicatedView> copies(3, net::ReplicatedView(source->info()));
  std::size_t removals = 0;
  for (int tick = 0; tick < 12'000 && removals < 20; ++tick, source->step()) {
    const TeamSet watched = tick % 50 < 40 ? TeamSet{0, 1, 2} : TeamSet{2};
    for (const auto& [team, view] : publisher.publish(*source, watched).views) {
      copies[team].apply(view.update);
      for (const auto& notice : view.notices) removals += notice.kind == net::NoticeKind::Removed;
    }
    for (const sim::TeamId team : watched) {
      const net::Frame frame = source->team_frame(team).frame;
      for (std::uint32_t slot = 0; slot < frame.x.size(); ++slot) {
        const net::UnitRecord record = copies[team].record(slot);
        ASSERT_EQ(record.identity.player, frame.player[slot]);
        if (frame.player[slot] == 0) continue;
        ASSERT_EQ(record.identity.generation, frame.generation[slot]);
        ASSERT_NEAR(record.keyframe.at(frame.tick).x, frame.x[slot], net::Tolerance().moving);
        for (std::size_t field = 0; field < frame.fields.size(); ++field) {
          ASSERT_EQ(record.fields[field], frame.fields[field][slot]) << tick;
        }
      }
    }
  }
  EXPECT_GE(removals, 20);
}

TEST_F(Publishing, AViewThatNobodyWatchedIsUpToDateForTheNextJoinerEvenInAPause) {
  host(foggy());
  Guest& player = join();
  Guest& early = join({.spectate = true});
  ASSERT_TRUE(early.client->synced());
  ASSERT_FALSE(has_wall(early));
  early.client->leave();
  player.order({.kind = net::OrderKind::Move,
                .units = {player.units().at(0).id},
                .to = {96 * kCell, 96 * kCell}});
  pass(4s);
  ASSERT_TRUE(server->pause(""));
  pass(100ms);

  const Guest& late = join({.spectate = true});
  ASSERT_TRUE(late.client->synced());
  EXPECT_EQ(late.all(EventKind::MatchStarted).at(0).tick, match().tick);
  EXPECT_TRUE(has_wall(late));
  EXPECT_NEAR(late.units().at(0).x, player.units().at(0).x, 0.5);
  EXPECT_NEAR(late.units().at(0).y, player.units().at(0).y, 0.5);
}

TEST_F(Publishing, ASpectatorSeesAMatchThatAwaitsItsFirstPlayer) {
  settings.threads = 1;
  host(foggy());
  const Guest& spectator = join({.spectate = true});
  EXPECT_EQ(spectator.units().size(), 6);
  EXPECT_EQ(match().tick, 0);
  EXPECT_TRUE(join().client->synced());
  EXPECT_GT(spectator.client->tick(), 0);
  server->stop();
  pass(1s);
  EXPECT_EQ(last_replay().summarise().end.value().reason, "stopped");
}

TEST_F(Publishing, AViewOfSeveralPartsArrivesWholeFromSeveralThreads) {
  settings.threads = 3;
  host(foggy(net::UnitEncoder::kSlots / 2 + 100));
  join();
  const Guest& spectator = join({.spectate = true});
  pass(1s);
  ASSERT_TRUE(spectator.client->synced());
  EXPECT_EQ(spectator.units().size(), net::UnitEncoder::kSlots + 200);
}

}  // namespace
}  // namespace tickmarch::server
