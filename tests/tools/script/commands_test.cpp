// The commands that take a mode in Lua, as real processes.
#include <gmock/gmock.h>

#include "tickmarch/tests/support/process.h"

namespace tickmarch::tools {
namespace {

using ::testing::ContainsRegex;
using testing::Finished;
using ::testing::HasSubstr;
using testing::run_tickmarch;

std::string example(const std::string& name) {
  return testing::fixture("../examples/" + name + "/mode.lua");
}

TEST(LuaCommands, RunRecordsAReplayThatVerifiesAlone) {
  const testing::ScratchFolder folder;
  const std::string mode = folder.write("mode.lua", testing::read_bytes(example("hill")));
  const std::string replay = folder.path() / "m.tmr";
  const Finished run = run_tickmarch({"run", "--mode", mode, "--bots", "2", "--map-size", "64",
                                      "--ticks", "300", "--record", replay});
  EXPECT_THAT(run.out, HasSubstr(R"("ticks": 300, "units": 16)")) << run.err;
  std::filesystem::remove(mode);
  EXPECT_EQ(run_tickmarch({"replay", "verify", replay}).exit_code, 0);
}

TEST(LuaCommands, RunPrintsAndFailsWithFileAndLine) {
  const testing::ScratchFolder folder;
  const std::string mode = folder.write(
      "m.lua", "return { tick = function()\n print('hello')\n while true do end\nend }");
  const Finished run = run_tickmarch({"run", "--mode", mode, "--bots", "2", "--map-size", "48"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr(mode + ":2: hello\n"));
  EXPECT_THAT(run.err, HasSubstr(mode + ":3: the script took more than"));
}

TEST(LuaCommands, AConfigFileNamesAScriptBesideIt) {
  const testing::ScratchFolder folder;
  folder.write("m.lua", "return { fgo = true }");
  const Finished check =
      run_tickmarch({"serve", "--config", folder.write("s.toml", "mode = 'm.lua'"), "--replay-dir",
                     folder.path(), "--check-config"});
  EXPECT_EQ(check.exit_code, 1);
  EXPECT_THAT(check.err, HasSubstr("m.lua: mode has the unknown key 'fgo'"));
}

TEST(LuaCommands, TheServerOutlivesAScriptsError) {
  const testing::ScratchFolder folder;
  const std::string mode = folder.write(
      "m.lua",
      "return { start = function() print('begun') end,\n tick = function() error('oh no') end }");
  testing::ServerProcess server({"--mode", mode, "--players", "1", "--map-size", "48",
                                 "--countdown", "0", "--result-time", "0"});
  for (int match = 0; match < 2; ++match) run_tickmarch({"bots", server.udp, "--count", "1"});
  server.process.send_signal(SIGTERM);
  const Finished served = server.process.finish();
  EXPECT_EQ(served.exit_code, 0);
  EXPECT_THAT(served.err, ContainsRegex("m.lua:2: oh no(.|\n)*m.lua:2: oh no"));
  EXPECT_THAT(served.err, HasSubstr("m.lua:1: begun"));
}

TEST(LuaCommands, BenchTimesAScript) {
  const Finished bench = run_tickmarch({"bench", "script", "--mode", example("hill"), "--quick"});
  EXPECT_THAT(bench.out, ContainsRegex("all +. +16")) << bench.err;
}

}  // namespace
}  // namespace tickmarch::tools
