// The benchmark suites at their quick sizes. Only results that do not depend on time are checked.
#include <gmock/gmock.h>

#include <sstream>

#include "tickmarch/tests/support/files.h"
#include "tickmarch/tests/support/process.h"

namespace tickmarch::tools {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string run_suite(const std::string& suite) {
  const testing::Finished done = testing::run_tickmarch({"bench", suite, "--quick"});
  EXPECT_EQ(done.exit_code, 0) << done.err;
  return done.out;
}

// A number in the first table row that starts with `label`. The label is column 0.
double number_at(const std::string& tables, const std::string& label, int column) {
  std::istringstream row(tables.substr(tables.find("| " + label) + 1));
  std::string cell;
  for (int i = 0; i <= column; ++i) std::getline(row, cell, '|');
  return std::stod(cell);
}

TEST(PathsBench, ComparesEverySearchWithTheBaselines) {
  constexpr int kWorstCost = 6, kMissed = 7;
  const std::string out = run_suite("paths");
  EXPECT_THAT(out, AllOf(HasSubstr("textbook A*"), HasSubstr("Detour"), HasSubstr("repair us")));
  for (const char* search : {"exact", "fast, smoothed", "navmesh", "Detour"}) {
    EXPECT_EQ(number_at(out, search, kMissed), 0) << search;
    EXPECT_LT(number_at(out, search, kWorstCost), 1.25) << search;
  }
  EXPECT_GT(number_at(out, "depth-first", kWorstCost), 2);
}

TEST(QueueBench, TheRequestQueueStarvesNoUnitWhereACapDoes) {
  constexpr int kLongestWait = 3, kMeanIdle = 4;
  const std::string out = run_suite("queue");
  for (const int column : {kLongestWait, kMeanIdle}) {
    EXPECT_LT(2 * number_at(out, "Tickmarch", column), number_at(out, "cap of", column));
  }
}

TEST(LibraryBench, TheLearnersOrdersAreAcceptedAndTheirUnitsFight) {
  constexpr int kLiving = 2, kAccepted = 3;
  const std::string out = run_suite("library");
  EXPECT_EQ(number_at(out, "160", kAccepted), 100);
  EXPECT_LT(number_at(out, "160", kLiving), 160);
  EXPECT_GT(number_at(out, "160", kLiving), 80);
}

TEST(HordeBench, TheHordeKeepsWalkingAndCatchesTargets) {
  constexpr int kWalking = 3, kCaught = 4;
  const std::string out = run_suite("horde");
  for (const char* scene : {"caught targets die, grid", "caught targets die, navmesh"}) {
    EXPECT_GT(number_at(out, scene, kWalking), 550) << scene;
    EXPECT_GT(number_at(out, scene, kCaught), 0) << scene;
  }
}

TEST(BattleBench, UnitsFightInTheBattleAndNotInTheMarch) {
  constexpr int kFighting = 2;
  const std::string out = run_suite("battle");
  EXPECT_EQ(number_at(out, "march", kFighting), 0);
  EXPECT_GT(number_at(out, "one front", kFighting), 20);
}

TEST(MatchBench, PlaysBesideItsBaselinesAndLeavesAReplayThatVerifies) {
  const testing::ScratchFolder folder;
  const testing::Finished done =
      testing::run_tickmarch({"bench", "match", "--quick", "--replay-dir", folder.path()});
  ASSERT_EQ(done.exit_code, 0) << done.err;
  EXPECT_THAT(done.out, AllOf(HasSubstr("the whole tick"), HasSubstr("DetourCrowd")));
  const std::filesystem::path replay = *std::filesystem::directory_iterator(folder.path());
  const testing::Finished verified = testing::run_tickmarch({"replay", "verify", replay});
  EXPECT_EQ(verified.exit_code, 0) << verified.err;
}

}  // namespace
}  // namespace tickmarch::tools
