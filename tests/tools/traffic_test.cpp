// What users see and set of traffic: its tuning, `replay explain`, and the page's debug view.
#include <gmock/gmock.h>

#include <chrono>
#include <cstring>
#include <nlohmann/json.hpp>
#include <thread>

#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/sim/tuning_keys.h"
#include "tickmarch/tests/support/process.h"
#include "tickmarch/tools/bridge/page_source.h"

namespace tickmarch::tools {
namespace {

class Armies : public ::testing::Test {
 protected:
  // 96 by 96 cells.
  void draw_map(const std::function<bool(int, int)>& is_open) {
    std::string map = "type octile\nheight 96\nwidth 96\nmap\n";
    for (int y = 0; y < 96; ++y) {
      for (int x = 0; x < 96; ++x) map += is_open(x, y) ? '.' : '@';
      map += '\n';
    }
    folder.write("field.map", map);
  }
  void add(Cell corner, int side, std::optional<Cell> goal, int player = 1) {
    nlohmann::json ids;
    for (int i = 0; i < side * side; ++i) {
      ids.push_back(scenario["units"].size());
      const int x = corner.x + i % side, y = corner.y + i / side;
      scenario["units"].push_back({{"player", player}, {"type", "a"}, {"at", {x + 0.5, y + 0.5}}});
    }
    if (!goal) return;
    scenario["orders"].push_back({{"tick", 0},
                                  {"player", player},
                                  {"order", "move"},
                                  {"units", ids},
                                  {"to", {goal->x, goal->y}}});
  }
  // Units 0 to 399 face a wall with three narrow gaps.
  void face_gaps() {
    draw_map([](int x, int y) { return x != 32 || y / 2 == 20 || y / 2 == 24 || y / 2 == 28; });
    add({4, 39}, 20, Cell{52, 49});
  }
  // Units 0 to 399 go east, and 400 to 799 south.
  void cross() {
    draw_map([](int, int) { return true; });
    add({4, 38}, 20, Cell{84, 48});
    add({38, 4}, 20, Cell{48, 84});
  }
  // Units 0 to 63 go east, past 400 friends who stand in their way.
  void pass_a_camp() {
    draw_map([](int, int) { return true; });
    add({4, 44}, 8, Cell{88, 48});
    add({40, 38}, 20, {});
  }

  std::string write() { return folder.write("armies.json", scenario.dump()); }
  std::string record() {
    std::string replay = folder.path() / (std::to_string(++replays_) + ".tmr");
    const testing::Finished run = testing::run_tickmarch({"run", write(), "--record", replay});
    EXPECT_EQ(run.exit_code, 0) << run.err;
    return replay;
  }
  static std::string explain(const std::string& replay, const std::vector<int>& units) {
    std::string stories;
    for (const int unit : units) {
      const testing::Finished told =
          testing::run_tickmarch({"replay", "explain", replay, "--unit", std::to_string(unit)});
      EXPECT_EQ(told.exit_code, 0) << told.err;
      stories += told.out;
    }
    return stories;
  }
  static sim::MovementTuning tuning_in(const std::filesystem::path& replay) {
    return server::Replay::open(replay).value().start().value().scenario->setup.tuning;
  }

  testing::ScratchFolder folder;
  nlohmann::json scenario =
      R"({"map": "field.map", "ticks": 40, "unit_types": {"a": {}}, "units": []})"_json;

 private:
  int replays_ = 0;
};

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(Armies, ExplainSaysThatAnArmyWentRoundStandingFriends) {
  pass_a_camp();
  EXPECT_THAT(
      explain(record(), {0}),
      ContainsRegex("goes with its army of 64 by way of \\([^\n]*, to avoid standing friends\n"));
  scenario["movement"] = {{"avoid_traffic", false}};
  EXPECT_THAT(explain(record(), {0}), Not(HasSubstr("its army")));
}

TEST_F(Armies, ExplainSaysThatAnArmyWaited) {
  cross();
  scenario["movement"] = {{"bypass_cells", 0}, {"bypass_radii", 0}};
  EXPECT_THAT(explain(record(), {0, 400}),
              ContainsRegex("holds back with its army, to let the army of unit [0-9]+ pass\n"));
  scenario["movement"]["max_wait"] = 0;
  EXPECT_THAT(explain(record(), {0, 400}), Not(HasSubstr("holds back")));
}

TEST_F(Armies, SplittingCanBeTurnedOffAndTheReplayKeepsThat) {
  face_gaps();
  EXPECT_THAT(
      explain(record(), {0, 399}),
      ContainsRegex("splits off with [0-9]+ of its army by way of [^\n]*, to avoid a queue\n"));
  scenario["movement"] = {{"split_armies", false}};
  const std::string replay = record();
  EXPECT_THAT(explain(replay, {0, 399}), Not(HasSubstr("splits off")));
  EXPECT_THAT(testing::run_tickmarch({"replay", "verify", replay}).out, HasSubstr("verified 40"));
}

TEST_F(Armies, BothEndsOfEveryRangeArePlayedAndStoredAtAnyTickRate) {
  face_gaps();
  add({36, 44}, 10, Cell{10, 49});
  for (const int rate : {sim::kMinTicksPerSecond, sim::kMaxTicksPerSecond}) {
    scenario["ticks_per_second"] = rate;
    // Each key gets each of its ends, with the switches on and off.
    for (const unsigned high_keys : {0x00U, 0xFFU, 0x3CU, 0x4DU, 0x86U}) {
      sim::MovementTuning wanted;
      unsigned bits = high_keys;
      for (const sim::TuningKey& key : sim::kTuningKeys) {
        const int value = wanted.*key.member = (bits & 1) != 0 ? key.high : key.low;
        bits >>= 1;
        nlohmann::json& written = scenario["movement"][std::string(key.name)] = value;
        if (key.kind == sim::TuningKey::Kind::Time) written = value / 1000.0;
        if (key.kind == sim::TuningKey::Kind::Switch) written = value != 0;
      }
      EXPECT_EQ(tuning_in(record()), wanted) << high_keys;
    }
  }
}

TEST_F(Armies, TheTuningReachesAServerAndItsResumedMatch) {
  const auto play = [](testing::ServerProcess& server) {
    testing::Process client({"client", server.udp, "--every", "1"});
    client.line_with(R"("tick": 2)");
    server.process.send_signal(SIGTERM);
    EXPECT_EQ(server.process.finish().exit_code, 0);
    const std::filesystem::path replay =
        *std::filesystem::directory_iterator(server.replays.path());
    EXPECT_EQ(tuning_in(replay).min_gain_ms, 9'000);
    EXPECT_EQ(testing::run_tickmarch({"replay", "verify", replay}).exit_code, 0);
    return replay;
  };
  const std::string rules = folder.write("r.toml", "movement.min_gain = 9\nunits.a.health = 1");
  testing::ServerProcess first({"--rules", rules, "--map-size", "48", "--units", "1"});
  testing::ServerProcess resumed({"--resume", play(first), "--at", "1", "--grace", "0"});
  play(resumed);
}

// The tiles of the "traffic" section, or null if there is none, once the replay is simulated.
nlohmann::json traffic_from(PageSource& source, const SyncRequest& sync) {
  std::string bytes;
  for (int tries = 0; tries < 6000; ++tries) {
    SyncResponse response(sync);
    source.write(response, sync);
    bytes = response.take();
    const std::string inspected = R"("inspection":{"tick":)" + std::to_string(sync.tick) + ",";
    if (bytes.find(inspected) != std::string::npos && bytes.find("shortfall") == std::string::npos)
      break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const std::size_t at = bytes.find("traffic ");
  if (at == std::string::npos) return nullptr;
  std::uint32_t size = 0;
  std::memcpy(&size, &bytes[at + 12], sizeof size);
  return nlohmann::json::parse(bytes.substr(at + 16, size))["tiles"];
}

TEST_F(Armies, ThePageGetsTheTrafficOfItsViewOnlyWhileItAsks) {
  draw_map([](int, int) { return true; });
  add({4, 44}, 8, Cell{88, 48});
  add({80, 80}, 4, {}, 2);
  const auto source = replay_source(record()).value();
  SyncRequest sync{.tick = 10, .camera = {0, 0, 96, 96}, .debug = true};
  EXPECT_EQ(traffic_from(*source, sync), nullptr);

  sync.traffic = true;
  sync.team = 2;
  const nlohmann::json standing = traffic_from(*source, sync);
  ASSERT_EQ(standing.size(), 1);
  EXPECT_EQ(standing[0], (nlohmann::json{80, 80, 4, 128, 0, 0, 10}));

  sync.team = 0;
  EXPECT_THAT(traffic_from(*source, sync), ::testing::Contains(standing[0]));
  sync.camera = {60, 0, 4, 96};
  const nlohmann::json ahead = traffic_from(*source, sync);
  EXPECT_FALSE(ahead.empty());
  for (const nlohmann::json& tile : ahead) {
    EXPECT_EQ(tile[0], 60);
    EXPECT_GT(tile[4], 120) << "it heads east";
    EXPECT_GT(tile[6], 200) << "it has 48 cells to walk";
  }
}

}  // namespace
}  // namespace tickmarch::tools
