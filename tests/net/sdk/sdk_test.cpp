// The examples, the bindings and the client command, against the real server.
#include <gmock/gmock.h>

#include <cmath>

#include "tickmarch/net/client_c.h"
#include "tickmarch/net/keys.h"
#include "tickmarch/tests/support/shell.h"

namespace tickmarch::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr std::string_view kMove = R"({"order": "move", "units": [0], "to": [5, 2]})";

struct Hosted : ::testing::Test {
  ServerProcess serve(Words flags = {}, int ticks = 2000) {
    folder.write("field.map",
                 "type octile\nheight 4\nwidth 8\nmap\n"
                 "........\n........\n........\n.......T\n");
    const auto scenario = folder.write(
        "field.json", R"({"map": "field.map", "ticks": )" + std::to_string(ticks) + R"(,
      "unit_types": {"éclaireur": {"radius": 0.25, "speed": 8}},
      "units": [{"player": 1, "type": "éclaireur", "at": [2, 2]},
                {"player": 2, "type": "éclaireur", "at": [1, 1]}]})");
    flags.insert(flags.end(), {"--scenario", scenario});
    return ServerProcess(flags);
  }

  static ServerProcess serve_skirmish() {
    return ServerProcess({"--mode", "skirmish", "--players", "2", "--map-size", "64", "--countdown",
                          "0", "--result-time", "0", "--debug"});
  }

  ServerProcess serve_showcase(Words flags = {}) {
    std::string map = "type octile\nheight 48\nwidth 48\nmap\n";
    for (int row = 0; row < 48; ++row) map += std::string(48, '.') + '\n';
    flags.insert(flags.end(), {"--mode", fixture("net/sdk/showcase/mode.lua"), "--players", "1",
                               "--countdown", "0", "--map", folder.write("open.map", map)});
    return ServerProcess(flags);
  }

  // Ground at height 2, and a ridge that is 5.2 high at x = 32.
  static ServerProcess serve_level() {
    return ServerProcess({"--map", fixture("maps/navmesh/files/ridge.obj"), "--units", "4"});
  }

  void expect_march(const std::string& command) {
    const ServerProcess server = serve();
    const Finished march = shell(command + " " + server.udp);
    EXPECT_EQ(march.out, "éclaireur 0 arrived at 5, 2\n");
    EXPECT_EQ(march.exit_code, 0);
  }

  static void expect_offline_march(const std::string& command) {
    const Finished march = shell(command + " --offline");
    EXPECT_THAT(march.out, ContainsRegex("^[a-z]+ 0 arrived at [0-9]+, [0-9]+\n$"));
    EXPECT_EQ(march.exit_code, 0);
  }

  ScratchFolder folder;
};

TEST_F(Hosted, CExample) { expect_march(in_quotes(MARCH_C)); }

TEST_F(Hosted, CExampleOffline) { expect_offline_march(in_quotes(MARCH_C)); }

TEST_F(Hosted, CppExample) { expect_march(in_quotes(MARCH_CPP)); }

TEST_F(Hosted, PythonExampleAndBindings) {
  SKIP_WITHOUT("python3");
  const std::string python = "LD_LIBRARY_PATH=" + in_quotes(LIBRARY_DIR) +
                             " PYTHONIOENCODING=utf-8 PYTHONPATH=" + source("net/bindings/python") +
                             " python3 -B ";
  expect_march(python + source("examples/clients/march.py"));
  const ServerProcess server = serve({"--password-file", folder.write("password", "sésame")});
  const ServerProcess skirmish = serve_skirmish();
  const ServerProcess level = serve_level();
  const ServerProcess showcase = serve_showcase();
  const Finished tour = shell(python + source("tests/net/sdk/tour.py") + " " + server.udp + " " +
                              skirmish.udp + " " + level.udp + " " + showcase.udp);
  EXPECT_EQ(tour.out, "done\n");
}

TEST_F(Hosted, CSharpExampleAndBindings) {
  SKIP_WITHOUT("mcs");
  const auto build = [&](const std::string& file) {
    const std::string program = in_quotes(folder.path() / "program.exe");
    const Finished built = shell("mcs -out:" + program + " " + source("net/bindings/csharp") +
                                 "/*.cs " + source(file));
    EXPECT_EQ(built.exit_code, 0) << built.out;
    return "LC_ALL=C.UTF-8 LD_LIBRARY_PATH=" + in_quotes(LIBRARY_DIR) + " mono " + program;
  };
  const std::string march = build("examples/clients/March.cs");
  expect_march(march);
  expect_offline_march(march);
  const ServerProcess server = serve({"--password-file", folder.write("password", "sésame")});
  const ServerProcess skirmish = serve_skirmish();
  const ServerProcess level = serve_level();
  const ServerProcess showcase = serve_showcase();
  EXPECT_EQ(shell(build("tests/net/sdk/Tour.cs") + " " + server.udp + " " + skirmish.udp + " " +
                  level.udp + " " + showcase.udp)
                .out,
            "done\n");
}

TEST_F(Hosted, TheCAbiRefusesBadArgumentsAndTakesStructsOfOtherVersions) {
  const ServerProcess server = serve();
  TickmarchOptions options{};
  EXPECT_EQ(tickmarch_connect(server.udp.c_str(), &options), nullptr);
  EXPECT_THAT(tickmarch_error(), HasSubstr("size"));
  EXPECT_EQ(tickmarch_connect(nullptr, nullptr), nullptr);
  EXPECT_EQ(tickmarch_poll(nullptr, 0), -1);
  tickmarch_close(nullptr);

  options.size = offsetof(TickmarchOptions, token);
  options.token = "past the end of an older struct";
  TickmarchClient* client = tickmarch_connect(server.udp.c_str(), &options);
  ASSERT_NE(client, nullptr) << tickmarch_error();
  struct {
    TickmarchOrder known{.size = sizeof known + sizeof(double)};
    double later = 1;
  } order;
  EXPECT_EQ(tickmarch_order(client, &order.known), 0);
  order.known.x = NAN;
  EXPECT_EQ(tickmarch_order(client, &order.known), -1);
  order.known = {.size = sizeof order.known, .unit_count = 1};
  EXPECT_EQ(tickmarch_order(client, &order.known), -1);
  EXPECT_EQ(tickmarch_unit_type(client, 0), nullptr);
  EXPECT_EQ(tickmarch_seat(client, 0), nullptr);
  EXPECT_EQ(tickmarch_choice(client, 0), nullptr);
  EXPECT_EQ(tickmarch_effect_name(client, 0), nullptr);
  EXPECT_EQ(tickmarch_unit_status(client, 0), nullptr);
  EXPECT_EQ(tickmarch_next_effect(client), nullptr);
  EXPECT_EQ(tickmarch_player_status(client, 257)->allies, 0);
  EXPECT_EQ(tickmarch_player_fields(client, 257), nullptr);
  const TickmarchRequest request{.size = sizeof request, .kind = TICKMARCH_TAKE_SEAT, .seat = 257};
  EXPECT_EQ(tickmarch_request(client, &request), -1);
  tickmarch_close(client);
}

TEST_F(Hosted, TheClientAnswersEachLineInOrder) {
  const ServerProcess server = serve();
  Process client({"client", server.udp, "--every", "0"});
  const std::string move(kMove);
  client.write("\xEF\xBB\xBF" + move + " \r\nnonsense\r\n\r\n");
  client.write(R"({"order": "stop", "units": [1]})" + ("\r" + std::string(9 << 20, ' ')));
  client.write("\n" + move);
  client.close_input();
  EXPECT_THAT(client.line_with("order"), HasSubstr(R"("accepted", "order": 0,)"));
  EXPECT_THAT(client.line_with("order"), HasSubstr(R"("rejected", "order": 1,)"));
  EXPECT_THAT(client.line_with("order"), ContainsRegex(R"("rejected", "order": 3,.*player 2)"));
  EXPECT_THAT(client.line_with("order"), ContainsRegex(R"("rejected", "order": 4,.*limit)"));
  EXPECT_THAT(client.line_with("order"), HasSubstr(R"("accepted", "order": 5,)"));
}

TEST_F(Hosted, TheClientTellsTheGroundsHeightOnceItKnowsIt) {
  const ServerProcess server = serve_level();
  Process client({"client", server.udp, "--every", "0"});
  client.write("{\"ground_height\": [10, 20.5]}\n{\"ground_height\": [32, 9]}\n");
  EXPECT_THAT(client.line_with("ground_height"), HasSubstr(R"([10.000, 20.500], "height": 2})"));
  EXPECT_THAT(client.line_with("ground_height"), HasSubstr(R"("height": 5.1875})"));
}

TEST_F(Hosted, TheClientStaysToTheEnd) {
  const ServerProcess server = serve({}, 20);
  const Finished finished = run_tickmarch({"client", server.udp});
  EXPECT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_EQ(finished.out,
            R"({"event": "joined", "player": 1, "tick": 0}
{"event": "state", "tick": 20, "units": [)"
            R"({"id": 0, "player": 1, "type": "éclaireur", "x": 2.000, "y": 2.000}, )"
            R"({"id": 1, "player": 2, "type": "éclaireur", "x": 1.000, "y": 1.000}]}
{"event": "left", "reason": "match ended"}
)");
}

TEST_F(Hosted, TheClientMakesRequestsInALobbyAndItsOrdersWaitForTheMatch) {
  const ServerProcess server = serve_skirmish();
  Process client({"client", server.udp, "--unready", "--name", "Ada", "--match", "ours"});
  client.write(R"({"request": "seat", "seat": 2}
{"request": "chat", "text": "say \"hi\""}
{"request": "pause"}
{"request": "team"}
)");
  EXPECT_THAT(client.line_with("rejected"), ContainsRegex(R"("order": 3,.*team)"));
  EXPECT_THAT(client.line_with(R"("chat")"),
              HasSubstr(R"("to": "all", "player": 2, "name": "Ada", "text": "say \"hi\"")"));
  EXPECT_THAT(client.line_with("refused"), HasSubstr("the match is not running"));
  client.write(R"({"order": "train", "type": "castle"})"
               "\n");
  EXPECT_THAT(client.line_with(R"("event": "match")"), HasSubstr(R"("name": "Ada", "bot": false)"));
  EXPECT_THAT(client.line_with("rejected"), ContainsRegex(R"("order": 4,.*castle)"));
  EXPECT_THAT(client.line_with(R"("state")"), HasSubstr(R"([{"player": 2, "fields": {"gold": )"));
  client.write(R"({"order": "surrender"})"
               "\n");
  EXPECT_THAT(client.line_with(R"("result")"), ContainsRegex(R"("winners": ?\[1\])"));
  EXPECT_EQ(client.finish().exit_code, 0);
}

TEST_F(Hosted, TheClientChoosesAndPrintsStatusAndEffectsAndSoDoesTheReplay) {
  ServerProcess server = serve_showcase({"--matches", "1", "--result-time", "0"});
  Process client({"client", server.udp, "--unready"});
  client.write(R"({"request": "choose", "choice": "clan", "option": "fox"}
{"request": "choose", "choice": "clan", "option": "bear"}
)");
  EXPECT_THAT(client.line_with("refused"),
              HasSubstr(R"("choose", "reason": "clan is one of: wolf, bear")"));
  EXPECT_THAT(client.line_with(R"("clan": "bear")"),
              HasSubstr(R"("choices": {"clan": ["wolf", "bear"]}, "co_op": true})"));
  client.write(R"({"request": "ready"})"
               "\n");
  EXPECT_THAT(client.line_with(R"("event": "match")"),
              HasSubstr(R"("name": "creeps", "bot": true, "seatless": true})"));
  EXPECT_THAT(
      client.line_with(R"("effect": "bolt")"),
      HasSubstr(
          R"("ticks": 5, "source": 0, "from": [2.500, 1.500], "to": [7.000, 2.000], "values": [9, -1, 0, 0]})"));
  const std::string state = client.line_with(R"("stowed")");
  for (
      const char* part :
      {R"("allies": [2], "controls": [2])", R"("stowed": true, "carrier": 0})", R"("open_to": [1])",
       R"("facing": 1.571, "cloaked": true, "frozen": true, "speed": 1.500, "detection": 3.000})"}) {
    EXPECT_THAT(state, HasSubstr(part));
  }
  client.write(R"({"order": "surrender"})"
               "\n");
  EXPECT_EQ(client.finish().exit_code, 0);
  EXPECT_EQ(server.process.finish().exit_code, 0);

  const std::string file = std::filesystem::directory_iterator(server.replays.path())->path();
  const auto replay = [&](Words words) {
    words.insert(words.begin() + 1, file);
    words.insert(words.begin(), "replay");
    return run_tickmarch(words).out;
  };
  EXPECT_THAT(replay({"info", "--json"}),
              ContainsRegex(R"("sides": \["creeps"\].*"picks": \{"clan": "bear"\})"));
  EXPECT_EQ(replay({"export", "--effects", "-", "--to-tick", "1"}),
            "tick,effect,ticks,source,from_x,from_y,from_height,target,to_x,to_y,to_height,values\n"
            "1,bolt,5,0,2.5000,1.5000,0.0000,,7.0000,2.0000,0.0000,9 -1 0 0\n");
  Words trace = {"export",      "--trace", "-",         "--format", "jsonl",
                 "--from-tick", "2",       "--to-tick", "2"};
  const std::string simulated = replay(trace);
  EXPECT_THAT(
      simulated,
      HasSubstr(
          R"("facing":1.571,"cloaked":true,"frozen":true,"speed":1.5000,"detection":3.0000,)"));
  trace.emplace_back("--track");
  EXPECT_EQ(replay(trace), simulated);
  EXPECT_THAT(replay({"explain", "--unit", "0"}),
              ContainsRegex("has a speed of 1.5\n.*is frozen\n"));
  EXPECT_THAT(replay({"explain", "--unit", "1"}),
              HasSubstr("is stowed in unit 0 (scout of player 1)"));
}

TEST_F(Hosted, TheClientReadsUtf16AndTakesItsSeatBackAfterACrash) {
  const ServerProcess server = serve();
  const Words words = {"client", server.udp, "--ticket-file", folder.path() / "ticket"};
  Process(words).line_with("joined");

  Process again(words);
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string(kMove) + "\r\n" + std::string(kMove) + "\r\n") {
    wide += {letter, '\0'};
  }
  again.write(wide);
  EXPECT_THAT(again.line_with("joined"), HasSubstr(R"("player": 1)"));
  again.line_with(R"("accepted", "order": 1)");
  again.send_signal(SIGTERM);
  EXPECT_EQ(again.finish().exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(words.back()));
}

TEST_F(Hosted, KeysAndTokensOpenAClosedServer) {
  const std::string key_file = folder.path() / "server.key";
  const Finished keygen = run_tickmarch({"keygen", key_file});
  EXPECT_TRUE(net::parse_key(keygen.out));
  using enum std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(key_file).permissions(), owner_read | owner_write);
  EXPECT_EQ(run_tickmarch({"keygen", key_file}).exit_code, 1);
  EXPECT_EQ(run_tickmarch({"keygen", key_file, "--show"}).out, keygen.out);

  const ServerProcess server = serve({"--key-file", key_file});
  const Finished refused = run_tickmarch({"client", server.udp, "--server-key", keygen.out});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("needs a connect token"));

  const Words token = {"token", "--key-file", key_file, "--server", server.udp, "--seat"};
  for (const Words& more : {Words{"2"}, Words{"1", "--binary"}}) {
    Words words = token;
    words.insert(words.end(), more.begin(), more.end());
    Process client({"client", "--token-file", folder.write("token", run_tickmarch(words).out)});
    EXPECT_THAT(client.line_with("joined"), HasSubstr(R"("player": )" + more[0]));
  }
}

}  // namespace
}  // namespace tickmarch::testing
