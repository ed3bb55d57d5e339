// The example in C, and the C# classes under Mono.
#include "tickmarch/tests/server/library/field.h"
#include "tickmarch/tests/support/shell.h"

namespace tickmarch::testing {
namespace {

TEST_F(Library, TheExampleWinsAFightByLookingAhead) {
  const Finished played = shell(in_quotes(LOOKAHEAD) + " " + in_quotes(path("fight.tmr")));
  EXPECT_THAT(played.out, ::testing::MatchesRegex("victory at tick [0-9]+; player 1 won\n"));
  EXPECT_EQ(run_tickmarch({"replay", "verify", path("fight.tmr")}).exit_code, 0);
}

TEST_F(Library, CSharpMakesEveryCall) {
  SKIP_WITHOUT_LUA();
  SKIP_WITHOUT("mcs");
  write_plain("open.map", 48, 48);
  const std::string program = in_quotes(path("tour.exe"));
  const Finished built = shell("mcs -out:" + program + " " + source("net/bindings/csharp") +
                               "/*.cs " + source("tests/server/library/MatchTour.cs"));
  ASSERT_EQ(built.exit_code, 0) << built.out;
  EXPECT_EQ(shell("LC_ALL=C.UTF-8 LD_LIBRARY_PATH=" + in_quotes(LIBRARY_DIR) + " mono " + program +
                  " " + source("tests/net/sdk/showcase/mode.lua") + " " + in_quotes(talker()) +
                  " " + in_quotes(folder.path()))
                .out,
            "done\n");
}

}  // namespace
}  // namespace tickmarch::testing
