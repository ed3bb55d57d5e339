#include <gmock/gmock.h>

#include "tickmarch/tests/support/files.h"
#include "tickmarch/tests/support/process.h"

namespace tickmarch::tools {
namespace {

TEST(MatchBench, PlaysBesideItsPeersAndLeavesAReplayThatVerifies) {
  const testing::ScratchFolder folder;
  const testing::Finished done =
      testing::run_tickmarch({"bench", "match", "--quick", "--replay-dir", folder.path()});
  ASSERT_EQ(done.exit_code, 0) << done.err;
  EXPECT_THAT(done.out, ::testing::AllOf(::testing::HasSubstr("the whole tick"),
                                         ::testing::HasSubstr("DetourCrowd")));
  const std::filesystem::path replay = *std::filesystem::directory_iterator(folder.path());
  const testing::Finished verified = testing::run_tickmarch({"replay", "verify", replay});
  EXPECT_EQ(verified.exit_code, 0) << verified.err;
}

}  // namespace
}  // namespace tickmarch::tools
