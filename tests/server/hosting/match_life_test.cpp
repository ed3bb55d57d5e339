// Lobbies, pauses, chat, spectators, fog and several matches at once, in virtual time.
#include <gmock/gmock.h>
#include <malloc.h>

#include <future>
#include <thread>

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

using net::Occupant;
using net::Phase;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using enum net::RequestKind;

struct MatchLife : ::testing::Test, Hosted {
  std::vector<NoteKind> noted(sim::PlayerId player) {
    server->stop();
    std::vector<NoteKind> kinds;
    for (const Note& note : last_replay().timeline().notes) {
      if (note.player == player) kinds.push_back(note.kind);
    }
    return kinds;
  }

  // Ada and Bo play a skirmish, and the server stops.
  std::filesystem::path interrupted(const std::function<void(Guest&)>& ada_plays = {}) {
    Hosted earlier;
    earlier.host_skirmish();
    Guest& ada = earlier.join({.name = "Ada"});
    earlier.join({.name = "Bo"});
    earlier.start();
    if (ada_plays) ada_plays(ada);
    earlier.pass(ada_plays ? 90s : 1s);
    known_before = ada.units();
    earlier.server->stop();
    EXPECT_TRUE(earlier.server->wait_for_replays(10s));
    const std::filesystem::path file = folder.path() / "earlier.tmr";
    std::filesystem::copy_file(earlier.status().replay, file);
    return file;
  }
  void resume(const std::filesystem::path& file) {
    settings.host.grace = 20s;
    host(resumed_entry(file, {}, live));
  }

  std::vector<net::Unit> known_before;
  MatchPolicy& policy = settings.plan.policy;
};

net::Request saying(net::RequestKind kind, std::string text) {
  return {.kind = kind, .text = std::move(text)};
}

std::vector<net::UnitId> own(const Guest& guest, const std::string& type) {
  std::vector<net::UnitId> ids;
  for (const net::Unit& unit : guest.units()) {
    const bool fits = guest.client->match().unit_types[unit.type].name == type;
    if (fits && unit.player == guest.client->seat().player) ids.push_back(unit.id);
  }
  return ids;
}

net::OrderKind order_named(const Guest& guest, const std::string& name) {
  const std::vector<std::string>& names = guest.client->match().order_names;
  return static_cast<net::OrderKind>(net::kFirstOwnKind +
                                     (std::ranges::find(names, name) - names.begin()));
}

TEST_F(MatchLife, ALobbyIsArrangedCountsDownAndFillsItsEmptySeats) {
  settings.plan.seating.teams = 2;
  policy.empty_seats = EmptySeats::Bots;
  host_skirmish(4);
  Guest &ada = join({.name = "Ada"}), &bo = join({.name = "Bo"}), &eve = join({.spectate = true});
  EXPECT_EQ(bo.client->seat(), (net::Seat{2, 1}));
  EXPECT_EQ(ask(bo, {TakeSeat, 1}), "seat 1 is taken");
  EXPECT_EQ(ask(bo, {TakeSeat, 5}), "the match has no seat 5");
  EXPECT_EQ(ask(bo, {SetTeam, 1, 2}), "seat 1 has no bot");
  EXPECT_EQ(ask(bo, {SetTeam, 0, 17}), "a team is from 1 to 16, not 17");
  EXPECT_EQ(ask(bo, {static_cast<net::RequestKind>(99)}), "there is no request of kind 99");
  EXPECT_EQ(ask(eve, {AddBot}), "spectators can only watch and chat");
  EXPECT_EQ(ask(bo, {TakeSeat, 4}), "");
  EXPECT_EQ(ask(ada, {AddBot, 3, 9}), "");
  EXPECT_EQ(eve.lobby().seats[2].team, 9);
  EXPECT_EQ(ask(ada, {RemoveBot, 3}), "");
  EXPECT_EQ(bo.client->seat(), (net::Seat{4, 2}));
  ada.order({.kind = net::OrderKind::Surrender});

  ask(ada, {Ready});
  EXPECT_EQ(ada.all(EventKind::Rejected).at(0).text, "the match has not begun");
  EXPECT_EQ(eve.lobby().phase, Phase::Lobby);
  ask(bo, {Ready});
  EXPECT_EQ(std::pair(eve.lobby().phase, eve.lobby().remaining_ms),
            std::pair(Phase::Countdown, 5000U));
  pass(4s);
  ask(bo, {Unready});
  pass(5s);
  EXPECT_EQ(eve.lobby().phase, Phase::Lobby);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  start();
  EXPECT_THAT(bo.client->match().players,
              ElementsAre(net::Player{"Ada", 1}, net::Player{"Bot 2", 1, true},
                          net::Player{"Bot 3", 2, true}, net::Player{"Bo", 2}));
  EXPECT_EQ(ask(bo, {TakeSeat, 2}), "the match has begun");
  EXPECT_EQ(join().farewell(), "the match has begun");
  EXPECT_EQ(ask(bo, {Inspect}), "the server does not allow debugging");
  for (net::PlayerId player = 1; player <= 4; ++player) {
    EXPECT_EQ(bo.client->player_fields(player).empty(), player < 3);
    EXPECT_FALSE(eve.client->player_fields(player).empty());
  }
  EXPECT_THAT(noted(2), ElementsAre(NoteKind::Bot));
  EXPECT_EQ(last_replay().summarise().players.at(1).name, "Bot 2");
  EXPECT_GT(last_replay().summarise().orders, 0);
}

TEST_F(MatchLife, ClosedSeatsAreTakenAwayAndAResultIsFollowedByTheNextMap) {
  policy.result_time = 5s;
  settings.plan.rotation = {skirmish(3, "second")};
  host_skirmish(3);
  Guest &ada = join(), &bo = join();
  ask(bo, {TakeSeat, 3});
  ask(bo, {SetTeam, 0, 1});
  start();
  EXPECT_THAT(ada.chat(), ElementsAre("waiting for a second team"));
  ask(bo, {SetTeam, 0, 5});
  pass(6s);
  EXPECT_EQ(bo.client->seat(), (net::Seat{2, 5}));
  EXPECT_THAT(own(bo, "base"), ::testing::SizeIs(1));

  ada.client->leave();
  pass(1s);
  EXPECT_THAT(bo.all(EventKind::MatchEnded).at(0).text,
              ContainsRegex(R"(victory.*"winners": \[2\])"));
  EXPECT_EQ(ask(bo, saying(ChatToAll, "gg")), "");
  EXPECT_EQ(join().lobby().map_name, "second");
  pass(5s);
  EXPECT_EQ(bo.farewell(), "match ended");
  EXPECT_EQ(last_replay().summarise().end->result_json, status().result);
}

TEST_F(MatchLife, NobodyHoldsALobbyUpPastItsTime) {
  policy.lobby_time = 60s;
  policy.empty_seats = EmptySeats::Wait;
  host_skirmish(3);
  Guest &ada = join(), &idler = join();
  ask(ada, {Ready});
  pass(58s);
  EXPECT_EQ(ada.lobby().phase, Phase::Lobby);
  pass(2s);
  EXPECT_EQ(ask(idler, {Unready}), "the lobby's time is up");
  pass(5s);
  EXPECT_EQ(ada.client->match().players.size(), 2);
}

TEST_F(MatchLife, ALobbyOfOneTeamGetsItsTeamsBackWhenTimeIsUp) {
  policy.lobby_time = 2s;
  host_skirmish();
  Guest& ada = join();
  EXPECT_EQ(ask(ada, {AddBot, 2, 1}), "");
  pass(8s);
  EXPECT_EQ(ada.lobby().phase, Phase::Playing);
  EXPECT_EQ(ada.lobby().seats[1].team, 2);
}

TEST_F(MatchLife, ALobbyThatCannotStartClosesWhenTimeIsUp) {
  policy.lobby_time = 2s;
  host_skirmish();
  const Guest& alone = join();
  pass(3s);
  EXPECT_THAT(alone.farewell(), HasSubstr("no second team"));
  EXPECT_EQ(join().lobby().match, "2");
}

TEST_F(MatchLife, NoBotTakesASeatThatIsWaitedFor) {
  policy.empty_seats = EmptySeats::Wait;
  settings.plan.seating.bots = 1;
  host_skirmish(3);
  Guest& ada = join();
  for (const net::Request& request : {net::Request{AddBot}, {RemoveBot, 3}, {SetTeam, 3, 1}}) {
    EXPECT_THAT(ask(ada, request), HasSubstr("waits for players"));
  }
  EXPECT_EQ(ask(ada, {SetTeam, 1, 2}), "");
}

TEST_F(MatchLife, APlayerSeatedByATokenCannotChangeBots) {
  settings.host.private_key = net::random_key();
  host_skirmish();
  const auto token = net::make_token(
      {.servers = {kServerAddress}, .created_unix_s = now.unix_s, .claims = {.seat = {1, 1}}},
      *settings.host.private_key);
  EXPECT_THAT(ask(join({.token = token.value()}), {AddBot}), HasSubstr("fixes the seat"));
}

TEST_F(MatchLife, ASpectatorNeitherNamesNorHoldsALobby) {
  host_skirmish();
  net::ClientOptions watching{.spectate = true};
  const Guest& eve = join(watching);
  watching.match = "x";
  EXPECT_EQ(join(watching).farewell(), "there is no match x");
  Guest& ada = join({.match = "x"});
  EXPECT_EQ(join(watching).lobby().match, "x");
  EXPECT_EQ(ask(ada, {AddBot}), "");
  ada.client->leave();
  pass(1s);
  EXPECT_EQ(eve.lobby().seats[1].occupant, Occupant::Nobody);
  EXPECT_EQ(join().lobby().match, "1");
}

TEST_F(MatchLife, AnAbandonedMatchHasItsPlayersStatistics) {
  policy.on_drop = DropPolicy::Bot;
  host_skirmish();
  Guest &ada = join(), &bo = join();
  start();
  ada.client->leave();
  bo.client->leave();
  pass(1s);
  EXPECT_THAT(status().result, ContainsRegex(R"("abandoned", "winners": \[\].*"player": 2.*gold)"));
  EXPECT_EQ(last_replay().summarise().end->result_json, status().result);
}

TEST_F(MatchLife, AMatchThatAllHaveLeftMakesRoomForTheNextAtOnce) {
  host_skirmish();
  Guest* player = &join();
  // One leaves late in the next one's handshake. In some rounds, one tick learns of both.
  for (int round = 0; round < 5; ++round) {
    ASSERT_EQ(ask(*player, {AddBot}), "");
    ASSERT_EQ(ask(*player, {Ready}), "");
    pass(policy.countdown + 1s + round * 10ms);
    Guest& next = begin_to_join();
    pass(40ms);
    player->client->leave();
    pass(1s);
    ASSERT_EQ(next.farewell(), "still there") << round;
    EXPECT_EQ(next.lobby().match, std::to_string(round + 2));
    player = &next;
  }
}

TEST_F(MatchLife, AResumedMatchStandsStillUntilItsPlayersAreBack) {
  resume(interrupted());
  const net::Tick from = match().tick;
  Guest& bo = join({.name = "Bo"});
  pass(15s);
  EXPECT_EQ(ask(bo, {Resume}), "only the one who paused may resume");
  EXPECT_EQ(match().tick, from);
  join({.name = "Ada"});
  EXPECT_GT(match().tick, from);
  server->stop();
  EXPECT_THAT(last_replay().summarise().damage, IsEmpty());
  EXPECT_GT(last_replay().last_tick(), from);
}

TEST_F(MatchLife, ABotStandsInForWhoeverMissesAResumedMatch) {
  policy.on_drop = DropPolicy::Bot;
  resume(interrupted());
  const Guest& bo = join({.name = "Bo"});
  EXPECT_FALSE(bo.lobby().seats[0].bot_playing);
  pass(21s);
  EXPECT_EQ(bo.lobby().phase, Phase::Playing);
  EXPECT_TRUE(bo.lobby().seats[0].bot_playing);
  join({.name = "Ada"});
  EXPECT_FALSE(bo.lobby().seats[0].bot_playing);
}

TEST_F(MatchLife, AResumedMatchCanWaitPastItsGrace) {
  policy.on_drop = DropPolicy::Wait;
  resume(interrupted());
  const net::Tick from = match().tick;
  const Guest& bo = join({.name = "Bo"});
  pass(30s);
  EXPECT_EQ(match().tick, from);
  EXPECT_TRUE(bo.lobby().may_resume);
  join({.name = "Ada"});
  EXPECT_EQ(bo.lobby().phase, Phase::Playing);
}

TEST_F(MatchLife, AResumedTeamKnowsWhatItKnew) {
  resume(interrupted([](Guest& ada) {
    const std::vector<net::UnitId> scouts = own(ada, "worker");
    ada.order({.units = scouts, .to = ada.client->match().starts[1]});
    net::Order back{.units = scouts, .to = ada.client->match().starts[0]};
    back.queued = true;
    ada.order(back);
  }));
  const auto owners = [](const std::vector<net::Unit>& units) {
    std::map<net::UnitId, int> found;
    for (const net::Unit& unit : units) found[unit.id] = unit.player;
    return found;
  };
  ASSERT_GT(std::ranges::count(known_before, 2, &net::Unit::player), 0);
  const Guest& ada = join({.name = "Ada"});
  join({.name = "Bo"});
  EXPECT_EQ(owners(ada.units()), owners(known_before));
}

TEST_F(MatchLife, AResumeThatNobodyJoinsLeavesNoReplay) {
  resume(interrupted());
  pass(1s);
  server->stop();
  EXPECT_TRUE(server->wait_for_replays(10s));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(MatchLife, PruningSparesTheReplayThatIsResumed) {
  const std::filesystem::path file = interrupted();
  for (const char* copy : {"b.tmr", "c.tmr"})
    std::filesystem::copy_file(file, folder.path() / copy);
  std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - 1h);
  live.keep.count = 1;
  resume(folder.path() / "." / file.filename());
  join({.name = "Ada"});
  pass(1s);
  EXPECT_TRUE(std::filesystem::exists(file));
}

TEST_F(MatchLife, UnderFogAStrangerWatchesOnlyIfTheOperatorAllowsIt) {
  policy.guards_fog = true;
  host_skirmish();
  EXPECT_THAT(join({.spectate = true}).farewell(), HasSubstr("--spectator-delay"));
  EXPECT_EQ(join().farewell(), "still there");
  EXPECT_EQ(join({.spectate = true}, net::Address::v4({127, 0, 0, 1}, 5)).farewell(),
            "still there");

  Hosted clear, resumed;
  clear.settings.plan.policy = resumed.settings.plan.policy = policy;
  clear.host_sandbox();
  EXPECT_EQ(clear.join({.spectate = true}).farewell(), "still there");
  resumed.host(resumed_entry(interrupted(), {}, resumed.live));
  EXPECT_THAT(resumed.join({.spectate = true}).farewell(), HasSubstr("fog"));
}

TEST_F(MatchLife, AStallOfTheServerUsesUpNoTimeOutGraceOrPause) {
  settings.host.grace = 8s;
  policy.on_drop = DropPolicy::Wait;
  policy.pause_time = 9s;
  host_skirmish();
  Guest &ada = join(), &bo = join();
  start();
  bo.plugged = false;
  pass(settings.host.timeout + 1s);
  ASSERT_EQ(match().phase, Phase::Paused);

  now.steady += 10s;
  server->update(now);
  EXPECT_EQ(match().phase, Phase::Paused);
  ASSERT_EQ(match().clients.size(), 2);
  EXPECT_TRUE(match().seats[0].connected);
  bo.plugged = true;
  pass(1s);
  EXPECT_EQ(ada.farewell(), "still there");
  EXPECT_EQ(match().seats[0].pauses_left, policy.pauses);
}

TEST_F(MatchLife, ChatReachesOnlyItsAudienceAndIsLimited) {
  settings.plan.seating.teams = 2;
  host_skirmish(3);
  Guest &ada = join(), &ally = join(), &foe = join();
  Guest &eve = join({.spectate = true}), &fay = join({.spectate = true});
  start();
  ask(ada, saying(ChatToAll, "all"));
  ask(ada, saying(ChatToTeam, "team"));
  ask(eve, saying(ChatToAll, "look out"));
  ask(eve, saying(ChatToTeam, "behind you"));
  ASSERT_TRUE(server->say("", "closing soon"));
  EXPECT_EQ(ask(ada, saying(ChatToAll, "  ")), "the line is empty");
  EXPECT_THAT(ally.chat(), ElementsAre("all", "team", "closing soon"));
  EXPECT_THAT(foe.chat(), ElementsAre("all", "closing soon"));
  EXPECT_THAT(fay.chat(), ElementsAre("all", "look out", "behind you", "closing soon"));

  for (int i = 0; i < 20; ++i) ASSERT_TRUE(foe.client->request(saying(ChatToTeam, "spam")));
  pass(1s);
  EXPECT_EQ(foe.all(EventKind::Refused).size(), 12);
  EXPECT_THAT(noted(1), ElementsAre(NoteKind::Joined, NoteKind::Chat, NoteKind::TeamChat));
}

TEST_F(MatchLife, PausesAreLimitedInNumberAndLength) {
  policy.pauses = 2;
  policy.pause_time = 10s;
  host_sandbox();
  Guest &ada = join(), &bo = join();
  ask(ada, {Pause});
  const net::Tick paused_at = match().tick;
  bo.order({.kind = net::OrderKind::Stop, .units = {3}});
  EXPECT_EQ(ask(bo, {Resume}), "only the one who paused may resume");
  EXPECT_EQ(bo.all(EventKind::Rejected).at(0).text, "the match is paused");
  EXPECT_TRUE(ada.lobby().may_resume && !bo.lobby().may_resume);
  pass(9s);
  EXPECT_EQ(match().tick, paused_at);
  EXPECT_EQ(bo.client->render_tick(), paused_at);
  pass(2600ms);
  EXPECT_NEAR(match().tick, paused_at + 40, 2);
  EXPECT_EQ(status().totals.late_ticks, 0);

  EXPECT_EQ(ask(ada, {Pause}), "");
  EXPECT_EQ(ask(ada, {Resume}), "");
  EXPECT_EQ(ask(ada, {Pause}), "there are no pauses left");
  ASSERT_TRUE(server->pause("1"));
  pass(1min);
  EXPECT_EQ(ask(bo, {Resume}), "only the one who paused may resume");
  ASSERT_TRUE(server->resume(""));
  EXPECT_EQ(server->resume("").error(), "no match is paused");
  using enum NoteKind;
  EXPECT_THAT(noted(1), ElementsAre(Joined, Paused, Paused, Unpaused));
}

TEST_F(MatchLife, AMatchCanWaitForADroppedPlayer) {
  policy.on_drop = DropPolicy::Wait;
  policy.pauses = 1;
  host_skirmish();
  Guest &ada = join(), &bo = join();
  start();
  for (const Phase expected : {Phase::Paused, Phase::Playing}) {
    ada.plugged = false;
    pass(8s);
    EXPECT_EQ(bo.lobby().phase, expected);
    EXPECT_FALSE(bo.lobby().seats[0].connected);
    ada.plugged = true;
    pass(3s);
    EXPECT_EQ(ada.lobby().phase, Phase::Playing);
    EXPECT_FALSE(ada.client->player_fields(1).empty());
  }
}

TEST_F(MatchLife, ABotStandsInUntilThePlayerIsBack) {
  policy.on_drop = DropPolicy::Bot;
  host_skirmish();
  Guest &ada = join(), &bo = join();
  start();
  const std::size_t workers = own(ada, "worker").size();
  ada.plugged = false;
  pass(30s);
  EXPECT_TRUE(bo.lobby().seats[0].bot_playing);
  ada.plugged = true;
  pass(3s);
  EXPECT_FALSE(bo.lobby().seats[0].bot_playing);
  EXPECT_GT(own(ada, "worker").size(), workers);
  EXPECT_EQ(own(bo, "worker").size(), workers);
  using enum NoteKind;
  EXPECT_THAT(noted(1), ElementsAre(Joined, Dropped, Bot, Resumed));
}

TEST_F(MatchLife, ASpectatorGetsEverythingLate) {
  policy.spectator_delay = 10s;
  policy.debug = true;
  host_skirmish();
  Guest &ada = join(), &bo = join(), &early = join({.spectate = true});
  start();
  pass(8s);
  EXPECT_THAT(early.all(EventKind::MatchStarted), IsEmpty());
  EXPECT_EQ(early.lobby().phase, Phase::Starting);

  const std::vector<std::string> names = ada.client->match().player_field_names;
  const auto spent = [&](const Guest& guest) {
    return guest.client->player_fields(1)[std::ranges::find(names, "spent") - names.begin()];
  };
  ada.order({.kind = order_named(ada, "train"),
             .units = own(ada, "base"),
             .data = {*default_rules()->type_named("worker")}});
  ada.order({.units = own(ada, "worker"), .to = ada.client->match().starts[1]});
  ask(ada, saying(ChatToAll, "here I come"));
  pass(1s);
  const net::Tick then = ada.client->tick();
  const std::vector<net::Unit> known = ada.units();
  const net::Unit walker = *std::ranges::find(known, own(ada, "worker")[0], &net::Unit::id);
  Guest& late = join({.spectate = true});
  bo.client->leave();
  pass(7s);
  EXPECT_EQ(ada.farewell(), "match ended");
  EXPECT_GT(spent(ada), 0);
  EXPECT_EQ(spent(late), 0);
  EXPECT_THAT(late.chat(), IsEmpty());
  EXPECT_EQ(late.lobby().phase, Phase::Playing);
  EXPECT_TRUE(late.lobby().seats[1].connected);
  EXPECT_EQ(ask(late, {Inspect}), "the server does not allow debugging");

  while (late.client->tick() < then) pass(10ms);
  EXPECT_EQ(spent(late), spent(ada));
  EXPECT_THAT(late.chat(), ElementsAre("here I come"));
  EXPECT_TRUE(std::ranges::any_of(late.units(), [&](const net::Unit& unit) {
    return unit.type == walker.type && std::hypot(unit.x - walker.x, unit.y - walker.y) < 0.5;
  }));
  EXPECT_THAT(late.all(EventKind::MatchEnded), IsEmpty());
  pass(2s);
  for (const Guest* spectator : {&early, &late}) {
    EXPECT_EQ(spectator->all(EventKind::MatchEnded).at(0).text, status().result);
    EXPECT_EQ(spectator->farewell(), "match ended");
  }
}

TEST_F(MatchLife, MatchesThatDelayedSpectatorsLeaveEarlyKeepNoMemory) {
  policy.spectator_delay = 1s;
  live.replay_folder.clear();
  host_sandbox();
  const auto bytes_held_after = [&](int matches) {
    for (int match = 0; match < matches; ++match) {
      join();
      const Guest& spectator = join({.spectate = true});
      pass(1s);
      EXPECT_TRUE(spectator.client->synced());
      for (Guest& guest : guests) guest.client->leave();
      pass(1s);
      guests.clear();
    }
    return mallinfo2().uordblks;
  };
  const std::size_t warm = bytes_held_after(5);
  // Each token that was used is remembered, up to a limit. The map alone has 4,096 cells.
  EXPECT_LT(bytes_held_after(20), warm + std::size_t{20} * 2048);
}

TEST_F(MatchLife, APlayerInspectsOnlyItsOwnUnits) {
  policy.debug = true;
  host_sandbox();
  Guest &ada = join(), &eve = join({.spectate = true});
  ada.order({.units = {0}, .to = start_of(ada, 3)});
  pass(1s);
  EXPECT_EQ(ask(ada, {.kind = Inspect, .unit = 3}), "unit 3 is not yours");
  EXPECT_EQ(ask(eve, {.kind = Inspect, .unit = 0}), "");
  EXPECT_EQ(eve.client->inspection().corners.size(), 2);
  EXPECT_NEAR(eve.client->inspection().route.back().x, start_of(ada, 3).x, kCell);
}

// All that player 1 gets, to the size and the time of each datagram, while it probes every id.
std::string heard_by_the_first(const std::function<void(Hosted&, Guest&)>& second_plays) {
  Hosted hosted;
  hosted.host_skirmish();
  Guest &first = hosted.join(), &second = hosted.join();
  hosted.start();
  second_plays(hosted, second);
  std::ostringstream heard;
  first.order({.kind = order_named(first, "train"),
               .units = own(first, "base"),
               .data = {*default_rules()->type_named("worker")}});
  for (net::UnitId id = 0; id < 900; ++id) {
    first.order({.kind = net::OrderKind::Stop, .units = {id}});
    first.order({.kind = order_named(first, "attack"),
                 .units = own(first, "worker"),
                 .to = first.client->match().starts[0],
                 .target = id});
    hosted.pass(50ms);
    for (const net::Unit& unit : first.units()) {
      heard << unit.id << ' ' << +unit.player << ' ' << +unit.type << ' ' << unit.x << ' '
            << unit.y;
      for (const std::int32_t value : first.client->fields(unit.id)) heard << ' ' << value;
    }
    for (net::PlayerId player = 1; player <= 2; ++player) {
      for (const std::int32_t value : first.client->player_fields(player)) heard << ' ' << value;
    }
  }
  for (const net::Event& event : first.events) {
    heard << static_cast<int>(event.kind) << ' ' << event.tick << ' ' << event.text;
    for (const net::UnitId unit : event.units) heard << ' ' << unit;
  }
  for (const auto& [time, size] : first.arrivals) {
    heard << time.time_since_epoch().count() << ' ' << size;
  }
  for (const std::uint8_t cell : first.client->terrain()) heard << static_cast<char>(cell);
  EXPECT_THAT(second.all(EventKind::Rejected), IsEmpty());
  return heard.str();
}

TEST(Fog, MatchesThatDifferOnlyOutOfSightSendATeamTheSame) {
  const std::string idle = heard_by_the_first([](Hosted&, Guest&) {});
  const std::string busy = heard_by_the_first([](Hosted&, Guest& second) {
    const net::Point home = second.client->match().starts[1];
    const std::vector<net::UnitId> workers = own(second, "worker");
    second.order({.kind = order_named(second, "build"),
                  .units = {workers[0]},
                  .to = {home.x, home.y + 5 * kCell},
                  .data = {*default_rules()->type_named("house")}});
    second.order({.kind = order_named(second, "train"),
                  .units = own(second, "base"),
                  .data = {*default_rules()->type_named("worker")}});
    second.order({.kind = net::OrderKind::Patrol,
                  .units = {workers[1]},
                  .to = {home.x, home.y - 6 * kCell}});
    ASSERT_TRUE(second.client->request(saying(ChatToTeam, "quietly")));
  });
  const std::string seen = heard_by_the_first([](Hosted&, Guest& second) {
    second.order({.units = own(second, "worker"), .to = second.client->match().starts[0]});
  });
  EXPECT_TRUE(idle == busy);
  EXPECT_FALSE(idle == seen);
}

TEST_F(MatchLife, OnePortHoldsSeveralMatchesByNameOrByToken) {
  settings.max_matches = 3;
  settings.threads = 2;
  settings.host.private_key = net::random_key();
  host_sandbox();
  EXPECT_EQ(join({.match = "ours"}).lobby().match, "ours");
  for (const char* expected : {"2", "2", "3"}) EXPECT_EQ(join().lobby().match, expected);
  EXPECT_EQ(join({.match = "theirs"}).farewell(), "the server has no room for another match");
  EXPECT_EQ(join({.match = "2"}).farewell(), "the match is full");
  EXPECT_EQ(join({.match = "9"}).farewell(), "there is no match 9");
  const auto token = net::make_token(
      {.servers = {kServerAddress}, .created_unix_s = now.unix_s, .claims = {.match = "ours"}},
      *settings.host.private_key);
  EXPECT_EQ(join({.match = "3", .token = token.value()}).lobby().match, "ours");

  ASSERT_TRUE(server->kick(match(1).clients.at(0).id, "idle"));
  ASSERT_TRUE(server->end("ours"));
  server->drain();
  pass(1s);
  EXPECT_EQ(guests[0].farewell(), "match ended");
  EXPECT_EQ(guests[1].farewell(), "idle");
  EXPECT_EQ(guests[2].farewell(), "still there");
  EXPECT_THAT(join({.match = "new"}).farewell(), HasSubstr("no room"));
  for (Guest& guest : guests) guest.client->leave();
  pass(4s);
  EXPECT_TRUE(server->stopped());
}

// Throws in its hundredth step.
struct Brittle : MatchSource {
  net::HeightMap heights() const override { return {}; }
  sim::ThreadPool& threads() override { return one_thread; }
  TeamFrame team_frame(sim::TeamId) const override { return {{tick}, ground}; }
  std::span<const std::int32_t> player_fields(sim::PlayerId) const override { return {}; }
  net::MatchInfo info() const override { return {.width = 1, .height = 1}; }
  std::optional<ReplayEnd> ending() const override { return std::nullopt; }
  void step() override {
    if (++tick == 100) throw std::runtime_error("a secret");
  }

  net::Tick tick = 0;
  Buffer ground = {'.'};
  sim::ThreadPool one_thread{1};
};

// Throws for any order.
struct Touchy : game::Mode {
  Result<void> check(const game::Game&, const game::Order&) const override { throw 1; }
};

TEST_F(MatchLife, AMatchThatFailsEndsAlone) {
  Scenario touchy = make_sandbox({.map_size = 64, .players = 2, .units = 3}).value();
  touchy.mode.make = [] { return std::make_unique<Touchy>(); };
  settings.max_matches = 4;
  settings.threads = 2;
  const RotationEntry brittle{
      "", [](const Lineup&) { return std::unique_ptr<MatchSource>(new Brittle); }};
  const RotationEntry broken{
      "", [](const Lineup&) -> std::unique_ptr<MatchSource> { throw std::bad_alloc(); }};
  settings.plan.rotation = {brittle, scenario_entry(touchy, live), broken, broken};
  host(sandbox(), 1);
  Guest &sound = join(), &stepping = join(), &ordering = join();
  EXPECT_EQ(join().farewell(), "the server cannot start a match");
  ordering.order({.kind = net::OrderKind::Stop, .units = {0}});
  pass(1s);
  EXPECT_EQ(ordering.farewell(), "the match failed on the server");
  pass(5s);
  EXPECT_EQ(stepping.farewell(), "the match failed on the server");
  EXPECT_EQ(stepping.all(EventKind::MatchEnded).at(0).text, R"({"reason": "error"})");
  EXPECT_NEAR(sound.client->tick(), 8 * 20, 5);
  EXPECT_EQ(status().totals.matches_failed, 4);
}

TEST_F(MatchLife, PreparingAMatchHoldsUpNoOther) {
  std::promise<void> done;
  settings.max_matches = 2;
  settings.threads = 1;
  is_settled = [this] { return server->matches_away() <= 1; };
  settings.plan.rotation = {{"slow", [make = sandbox().make_source,
                                      waited = done.get_future().share()](const Lineup& lineup) {
                               waited.wait();
                               return make(lineup);
                             }}};
  host(sandbox(), 1);
  Guest &first = join(), &second = join({.connect_timeout = 24h});
  pass(4s);
  EXPECT_NEAR(first.client->tick(), 5 * 20, 5);
  EXPECT_EQ(second.client->state(), net::ClientState::Connecting);
  done.set_value();
  while (!second.client->synced() && second.farewell() == "still there") {
    std::this_thread::sleep_for(1ms);
    pass(50ms);
  }
  EXPECT_EQ(second.lobby().match, "2");
}

TEST_F(MatchLife, ANewPlanReachesOpenLobbiesAndLaterMatches) {
  settings.max_matches = 2;
  host_skirmish();
  const Guest& waiting = join({.match = "ours"});
  settings.plan.rotation = {skirmish(2, "changed")};
  server->set_plan(settings.plan);
  EXPECT_EQ(join().lobby().map_name, "changed");
  EXPECT_EQ(waiting.lobby().map_name, "changed");
}

TEST_F(MatchLife, ANewPlansPolicyGovernsAnOpenLobby) {
  host_skirmish();
  Guest& guest = join();
  settings.plan.policy.empty_seats = EmptySeats::Wait;
  server->set_plan(settings.plan);
  EXPECT_EQ(ask(guest, {net::RequestKind::AddBot}),
            "this lobby waits for players, so its bots cannot be changed");
}

TEST_F(MatchLife, ASpedUpMatchKeepsItsClientsClocksInStep) {
  policy.speed = 5;
  host_sandbox();
  const Guest& guest = join();
  const net::Tick before = match().tick;
  pass(4s);
  EXPECT_EQ(match().tick, before + 400);
  EXPECT_NEAR(guest.client->render_tick(), match().tick, 5);
}

TEST_F(MatchLife, AnOverloadedServerSlowsItsMatchesAndOpensNoMore) {
  settings.max_matches = 2;
  host(sandbox(), 1);
  const Guest& playing = join();
  for (int stall = 0; stall < 10; ++stall) {
    now.steady += 1s;
    pass(100ms);
  }
  EXPECT_TRUE(status().overloaded);
  EXPECT_EQ(join().farewell(), "the server is overloaded");
  EXPECT_EQ(join({.spectate = true}).farewell(), "still there");
  pass(10s);
  EXPECT_EQ(join().lobby().match, "2");
  EXPECT_EQ(playing.farewell(), "still there");
}

}  // namespace
}  // namespace tickmarch::server
