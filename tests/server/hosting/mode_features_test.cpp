// What a mode's status, effects, sides and choices become on their way to the clients.
#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

#include "tickmarch/server/hosting/room/publisher.h"
#include "tickmarch/tests/server/game/replay/showcase.h"
#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

struct ModeFeatures : Hosted, ::testing::Test {
  using Kind = net::RequestKind;

  void host_mode(Scenario scenario) {
    settings.plan.lobby = scenario.mode.lobby;
    settings.plan.policy.countdown = 0s;
    const int players = scenario.setup.player_count();
    host(scenario_entry(std::move(scenario), live), players);
  }
  void pass_until(const Guest& guest, net::Tick tick) {
    for (int i = 0; i < 2000 && guest.client->tick() < tick; ++i) pass(10ms);
    ASSERT_GE(guest.client->tick(), tick);
  }
  static std::optional<net::Unit> unit_in(const Guest& guest, Cell cell) {
    for (const net::Unit& unit : guest.units()) {
      const bool is_there =
          static_cast<int>(unit.x) == cell.x && static_cast<int>(unit.y) == cell.y;
      if (is_there && !guest.client->unit_status(unit.id).value().stowed) return unit;
    }
    return std::nullopt;
  }
  static net::UnitStatus status_in(const Guest& guest, Cell cell) {
    return guest.client->unit_status(unit_in(guest, cell).value().id).value();
  }
  static std::vector<net::Effect> effects_of(Guest& guest, std::uint16_t kind) {
    std::vector<net::Effect> effects;
    guest.client->take_effects(effects);
    std::erase_if(effects, [&](const net::Effect& effect) { return effect.kind != kind; });
    return effects;
  }
  // What one who sees all of player 1's units knows of show_everything(), from tick 40 to 60.
  static void expect_changed_units(const Guest& guest) {
    EXPECT_EQ(status_in(guest, {10, 10}),
              (net::UnitStatus{.frozen = true, .speed = 1, .sight = 10, .detection = 2}));
    EXPECT_NEAR(unit_in(guest, {10, 10}).value().facing, std::numbers::pi / 2, 1e-6);
    EXPECT_TRUE(status_in(guest, {10, 12}).cloaked);
    EXPECT_EQ(status_in(guest, {6, 6}).open_to, 0b110);
    const net::UnitId wagon = unit_in(guest, {10, 12}).value().id;
    EXPECT_EQ(std::ranges::count_if(guest.units(),
                                    [&](const net::Unit& unit) {
                                      return guest.client->unit_status(unit.id)->carrier == wagon;
                                    }),
              1);
  }
};

TEST_F(ModeFeatures, EachClientGetsTheStatusAndEffectsThatItMayKnow) {
  host_mode(showcase_scenario(2, show_everything));
  Guest &first = join(), &second = join(), &watcher = join({.spectate = true});
  start();
  const net::MatchInfo& match = first.client->match();
  EXPECT_EQ(match.players.at(2), (net::Player{"creeps", 3, true, true}));
  EXPECT_EQ(first.lobby().seats.size(), 2);
  EXPECT_THAT(match.effect_names, ::testing::ElementsAre("bolt", "blast"));
  EXPECT_TRUE(match.unit_types[2].gate && match.unit_types[2].size_y == 3);

  pass_until(first, 50);
  expect_changed_units(first);
  expect_changed_units(watcher);
  EXPECT_TRUE(status_in(second, {10, 10}).frozen);
  EXPECT_FALSE(unit_in(second, {10, 12}));
  EXPECT_EQ(effects_of(first, 1025).size(), 0);
  EXPECT_EQ(effects_of(watcher, 1025).at(0).x, 41.5);
  const net::Effect bolt = effects_of(second, 1024).back();
  EXPECT_EQ(bolt.source, unit_in(second, {10, 10}).value().id);
  EXPECT_EQ(bolt.target, unit_in(second, {14, 10}).value().id);
  EXPECT_EQ(std::tuple(bolt.x, bolt.to_x, bolt.ticks, bolt.values[0]),
            std::tuple(10.5F, 14.5F, 3U, static_cast<int>(bolt.tick)));

  pass_until(first, 70);
  EXPECT_EQ(first.client->player_status(1), net::PlayerStatus{.allies = 1 << 3});
  EXPECT_EQ(first.client->player_status(2), net::PlayerStatus{});
  EXPECT_EQ(second.client->player_status(2), (net::PlayerStatus{0, 1 << 1, 1 << 1}));
  EXPECT_EQ(watcher.client->player_status(2), second.client->player_status(2));

  pass_until(first, 90);
  for (const Guest* guest : {&first, &second, &watcher}) {
    const net::Unit turned = unit_in(*guest, {10, 14}).value();
    EXPECT_EQ(std::tuple(turned.player, turned.type), std::tuple(2, 1));
    EXPECT_FALSE(status_in(*guest, {10, 10}).frozen);
  }
}

TEST_F(ModeFeatures, ADelayedSpectatorAndAReplaysViewerGetThemToo) {
  const auto watch = [&](Guest& watcher) {
    pass_until(watcher, 50);
    expect_changed_units(watcher);
    EXPECT_EQ(watcher.client->match().players.at(2), (net::Player{"creeps", 3, true, true}));
    EXPECT_EQ(watcher.client->player_status(2), net::PlayerStatus{});
    EXPECT_EQ(effects_of(watcher, 1025).at(0).tick, 40);
    pass_until(watcher, 70);
    EXPECT_EQ(watcher.client->player_status(2).controls, 1 << 1);
    EXPECT_EQ(effects_of(watcher, 1024).back().to_x, 14.5);
    pass(5s);
  };
  settings.plan.policy.spectator_delay = 2s;
  host_mode(showcase_scenario(2, show_everything));
  join(), join();
  Guest& delayed = join({.spectate = true});
  start();
  watch(delayed);

  ASSERT_TRUE(server->wait_for_replays(10s));
  const std::string file = status().replay;
  settings = {.threads = 0};
  host(replay_entry(file, 0), 0);
  watch(join());
}

TEST_F(ModeFeatures, WhoeverGivesAnOrderGetsItsVerdictAndBothHearTheArrival) {
  host_mode(showcase_scenario(3, [](game::Game& game, auto) {
    if (game.tick() == 40) game.share_control(1, 2, true);
  }));
  Guest &owner = join(), &helper = join(), &other = join();
  start();
  const auto move_scout = [&](Guest& guest) {
    guest.order({.units = {unit_in(guest, {10, 10}).value().id}, .to = {12 * kCell, 8 * kCell}});
    pass(200ms);
  };
  move_scout(helper);
  EXPECT_THAT(helper.all(EventKind::Rejected).at(0).text, ::testing::HasSubstr("player 1"));
  pass_until(helper, 45);
  const net::UnitId scout = unit_in(helper, {10, 10}).value().id;
  move_scout(other);
  move_scout(helper);
  pass(2s);
  EXPECT_EQ(other.all(EventKind::Rejected).size(), 1);
  EXPECT_EQ(helper.all(EventKind::Accepted).size(), 1);
  EXPECT_EQ(owner.all(EventKind::Accepted).size(), 0);
  EXPECT_THAT(helper.all(EventKind::Notice).at(0).units, ::testing::ElementsAre(scout));
  EXPECT_EQ(owner.all(EventKind::Notice).size(), 1);
  EXPECT_EQ(other.all(EventKind::Notice).size(), 0);
}

TEST_F(ModeFeatures, PlayersChooseInTheLobbyAndTheMatchHasTheirPicks) {
  settings.plan.seating.bots = 2;
  host_mode(showcase_scenario(4, {}));
  Guest& guest = join();
  const auto picks = [&] {
    std::vector<Buffer> all;
    for (const net::LobbySeat& seat : guest.lobby().seats) all.push_back(seat.picks);
    return all;
  };
  const auto choose = [&](const std::string& text, std::uint8_t seat = 0) {
    return ask(guest, {.kind = Kind::Choose, .seat = seat, .text = text});
  };
  EXPECT_EQ(guest.lobby().choices.at(1), (net::Choice{"hero", {"mage", "knight"}}));
  EXPECT_EQ(picks(), (std::vector<Buffer>{{0, 0}, {1, 1}, {2, 0}, {0, 1}}));
  EXPECT_EQ(choose("orcs"), "a choice is written as faction=humans");
  EXPECT_EQ(choose("race=orcs"), R"(this mode has no choice "race")");
  EXPECT_EQ(choose("faction=ents"), "faction is one of: humans, orcs, elves");
  EXPECT_EQ(choose("faction=orcs", 2), "seat 2 has no bot");
  EXPECT_EQ(choose("faction=orcs", 9), "the match has no seat 9");
  EXPECT_EQ(choose("faction=elves"), "");
  EXPECT_EQ(choose("faction=orcs", 4), "");
  EXPECT_EQ(ask(guest, {.kind = Kind::TakeSeat, .seat = 2}), "");
  EXPECT_EQ(picks(), (std::vector<Buffer>{{0, 0}, {2, 0}, {2, 0}, {1, 1}}));

  // The empty seat goes, and the others keep their picks.
  Guest& watcher = join({.spectate = true});
  start();
  EXPECT_EQ(picks(), (std::vector<Buffer>{{2, 0}, {2, 0}, {1, 1}}));
  EXPECT_THAT(watcher.client->player_fields(1), ::testing::ElementsAre(2));
  EXPECT_THAT(watcher.client->player_fields(3), ::testing::ElementsAre(1));
  EXPECT_EQ(choose("faction=humans"), "the match has begun");
}

TEST_F(ModeFeatures, OnePlayerMayStartACoOpMatchAndNobodyLeavesTheTeam) {
  Scenario scenario = showcase_scenario(3, {});
  scenario.mode.co_op = true;
  host_mode(scenario);
  Guest& guest = join();
  EXPECT_TRUE(guest.lobby().co_op);
  EXPECT_THAT(guest.lobby().seats, ::testing::Each(::testing::Field(&net::LobbySeat::team, 1)));
  for (const Kind kind : {Kind::SetTeam, Kind::AddBot}) {
    EXPECT_EQ(ask(guest, {.kind = kind, .team = 2}), "in this mode, all players are one team");
  }
  start();
  EXPECT_EQ(guest.client->match().players.at(1), (net::Player{"creeps", 2, true, true}));
  guest.order({.kind = net::OrderKind::Surrender});
  pass(1s);
  EXPECT_THAT(guest.all(EventKind::MatchEnded).at(0).text,
              ::testing::StartsWith(R"({"reason": "defeat", "winners": [])"));
}

TEST_F(ModeFeatures, WithNoLobbyNobodyIsSeatedAsASide) {
  Scenario scenario = showcase_scenario(1, {});
  scenario.fog = false;
  scenario.choices = {{2, 1}};
  host(scenario_entry(scenario, live), 4);
  EXPECT_EQ(join().lobby().seats.at(0).picks, (Buffer{2, 1}));
  EXPECT_EQ(join().farewell(), "the match is full");
}

TEST_F(ModeFeatures, AModesErrorIsInTheResultThatTheOperatorGets) {
  host_mode(showcase_scenario(2, [](game::Game& game, auto) {
    if (game.tick() == 30) (void)game.place_of(7777);
  }));
  join();
  const Guest& guest = join();
  start();
  pass(2s);
  EXPECT_EQ(guest.all(EventKind::MatchEnded).at(0).text, R"({"reason": "error"})");
  EXPECT_THAT(status().result, ::testing::ContainsRegex(R"("error": ".*place_of.*7777)"));
  EXPECT_EQ(last_replay().summarise().end.value().result_json, status().result);
}

// All that is encoded for a team. Player 2's scout is cloaked, and then does what `unseen` says.
Buffer stream_of(sim::TeamId team, const ShowcaseScript& unseen) {
  const auto script = [&](game::Game& game, auto units) {
    if (game.tick() == 1) (void)game.set_cloaked(units[5], true);
    if (game.tick() == 20) game.move(units[0], {centre_of({20, 10})});
    if (game.tick() > 10) unseen(game, units);
    game.show({.source = units[0], .target = units[1]});
  };
  const auto source = scenario_entry(showcase_scenario(2, script), {}).make_source({}).value();
  Publisher publisher(source->info(), {}, {});
  Buffer stream;
  const auto add = [&](const auto& list) {
    for (const std::byte byte : std::as_bytes(std::span(list)))
      stream.push_back(static_cast<std::uint8_t>(byte));
  };
  for (int tick = 0; tick < 100; ++tick, source->step()) {
    const Publication publication = publisher.publish(*source, {team});
    const auto& [update, notices] = publication.views.at(team);
    for (const net::UnitChanges& changes : update->units) add(changes.bytes);
    for (const Buffer& batch : update->effect_batches) add(batch);
    for (const Publication::Notice& notice : notices) add(notice.units);
    add(std::array{publication.player_status[team - 1]});
  }
  return stream;
}

TEST(CloakedUnit, ChangesNoByteOfAnotherTeamsStream) {
  const auto idle = [](game::Game&, auto) {};
  const auto busy = [](game::Game& game, auto units) {
    if (!game.alive(units[5])) return;
    if (game.tick() == 15) game.move(units[5], {centre_of({8, 10})});
    if (game.tick() == 50) (void)game.set_type(units[5], 1);
    if (game.tick() == 60) game.freeze(units[5]);
    game.set_speed(units[5], kCell + static_cast<Coord>(game.tick()));
    game.face(units[5], {kCell, static_cast<Coord>(game.tick()) * 20});
    game.show({.source = units[5], .target = units[0]});
    game.show({.source = units[0], .target = units[5]});
    if (game.tick() == 80) game.remove(units[5]);
  };
  EXPECT_GT(stream_of(1, idle).size(), 2000);
  EXPECT_EQ(stream_of(1, idle), stream_of(1, busy));
  EXPECT_NE(stream_of(2, idle), stream_of(2, busy));
}

TEST(MarchingUnits, TheirStatusAddsUnderAHundredthToTheirBytes) {
  const Scenario sandbox = make_sandbox({.map_size = 96, .players = 2, .units = 100}).value();
  const auto source = scenario_entry(sandbox, {}).make_source({}).value();
  const Vec2 goal = centre_of(sandbox.setup.map.starts[1]);
  net::Order march{.units = std::vector<net::UnitId>(100), .to = {goal.x, goal.y}};
  std::iota(march.units.begin(), march.units.end(), 0);
  ASSERT_TRUE(source->live()->submit(std::move(march), 1));
  Publisher publisher(source->info(), {}, {});
  std::size_t status_bytes = 0, other_bytes = 0;
  (void)publisher.publish(*source, {0});
  for (int tick = 0; tick < 400; ++tick) {
    source->step();
    const Publication publication = publisher.publish(*source, {0});
    for (const net::UnitChanges& changes : publication.views.at(0).update->units)
      (changes.contents == net::kStatus ? status_bytes : other_bytes) += changes.bytes.size();
  }
  RecordProperty("status_bytes", static_cast<int>(status_bytes));
  RecordProperty("other_bytes", static_cast<int>(other_bytes));
  EXPECT_GT(other_bytes, 5000);
  EXPECT_LT(status_bytes, other_bytes / 100);
}

}  // namespace
}  // namespace tickmarch::server
