#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tickmarch/tests/support/process.h"

namespace tickmarch::tools {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using tickmarch::testing::Finished;

class PathCommand : public ::testing::Test {
 protected:
  Finished path(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"path", "--map", map_});
    return testing::run_tickmarch(flags);
  }
  Finished across(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--from", "0,0", "--to", "6,0", "--json"});
    return path(flags);
  }

  testing::ScratchFolder folder_;
  std::string map_ = folder_.write("small.map",
                                   "type octile\nheight 4\nwidth 9\nmap\n"
                                   "...@...W.\n"
                                   "...S...W.\n"
                                   "...@...W.\n"
                                   ".......W.\n");
};

TEST_F(PathCommand, PrintsAQueryAndASummaryAsJsonLines) {
  const Finished done = path({"--from", "0,3", "--to", "6.0, 3.5", "--json"});
  EXPECT_EQ(done.exit_code, 0);
  EXPECT_THAT(done.out, ::testing::StartsWith(
                            R"({"query": 0, "status": "found", "cost": 55, "points": )"
                            "[[0.5, 3.5], [6.0, 3.5]]}\n{\"queries\": 1, \"prepare_ms\": "));
}

TEST_F(PathCommand, EveryGridSearchCostsItsStepsAlike) {
  for (const char* search : {"fast", "exact", "astar"}) {
    const auto cost = [&](const char* factor) {
      return across({"--search", search, "--no-smooth", "--cost", factor}).out;
    };
    EXPECT_THAT(cost("S=1"), HasSubstr(R"("cost": 68,)")) << search;
    EXPECT_THAT(cost("S=2"), HasSubstr(R"("cost": 78,)")) << search;
    EXPECT_THAT(cost("S=9"), HasSubstr(R"("cost": 96,)")) << search;
  }
  EXPECT_THAT(across({"--no-smooth", "--diagonal", "never"}).out, HasSubstr(R"("cost": 80,)"));
}

TEST_F(PathCommand, SaysWhenAChoiceGivesUpOptimality) {
  EXPECT_THAT(across({}).err, HasSubstr("near-optimal"));
  EXPECT_THAT(across({"--search", "bfs"}).err, HasSubstr("bfs is not optimal"));
  EXPECT_THAT(across({"--search", "dfs"}).err, HasSubstr("dfs is not optimal"));
  EXPECT_THAT(across({"--search", "astar", "--heuristic", "manhattan"}).err,
              HasSubstr("manhattan is not optimal"));
  EXPECT_EQ(across({"--search", "astar", "--heuristic", "manhattan", "--diagonal", "never"}).err,
            "");
  EXPECT_EQ(across({"--search", "exact"}).err, "");
}

TEST_F(PathCommand, CrossesWaterByClassOrByLinkOnBothGraphs) {
  for (const char* graph : {"grid", "navmesh"}) {
    const auto to_island = [&](std::vector<std::string> flags) {
      flags.insert(flags.end(), {"--graph", graph, "--from", "5,1", "--to", "8,1", "--json"});
      return path(flags).out;
    };
    EXPECT_THAT(to_island({}), HasSubstr(R"("status": "nearest")")) << graph;
    EXPECT_THAT(to_island({"--class", "amphibious"}), HasSubstr(R"("found", "cost": 30,)"));
    EXPECT_THAT(to_island({"--link", "6,1:8,2:50"}),
                AllOf(HasSubstr(R"("found", "cost": 70,)"), HasSubstr(R"("by_link": [2])")));
    EXPECT_THAT(to_island({"--radius", "3"}), HasSubstr(R"("none", "cost": 0, "points": []})"));
  }
}

TEST_F(PathCommand, AnswersAScenarioFileInOrder) {
  const auto scen = folder_.write(
      "small.scen", "version 1\n0 small.map 9 4 0 0 2 0 2\n0 small.map 9 4 0 0 8 0 0\n");
  EXPECT_THAT(path({"--scen", scen}).out,
              AllOf(::testing::StartsWith("0: found, cost 20, length 2.00: 0.50,0.50 2.50,0.50\n"
                                          "1: nearest"),
                    HasSubstr("2 queries in")));
}

TEST_F(PathCommand, DrawsWhatItSearched) {
  const std::string file = folder_.path() / "path.svg";
  ASSERT_EQ(across({"--svg", file}).exit_code, 0);
  EXPECT_THAT(testing::read_bytes(file),
              AllOf(HasSubstr(R"(id="explored")"), HasSubstr(R"(id="searched")"),
                    HasSubstr(R"(id="smoothed")"), Not(HasSubstr("navmesh"))));
  ASSERT_EQ(across({"--svg", file, "--graph", "navmesh"}).exit_code, 0);
  EXPECT_THAT(testing::read_bytes(file), HasSubstr(R"(id="navmesh")"));
}

TEST_F(PathCommand, NamesTheCauseOfBadInput) {
  const auto expect = [](const Finished& done, int exit_code, const char* cause) {
    EXPECT_EQ(done.exit_code, exit_code) << cause;
    EXPECT_THAT(done.err, HasSubstr(cause));
    EXPECT_EQ(done.out, "");
  };
  expect(path({"--from", "0,0"}), 2, "--to");
  expect(path({"--from", "0;0", "--to", "1,1"}), 2, "--from: expected X,Y");
  expect(path({"--from", "0,0", "--to", "nan,1"}), 2, "--to: expected X,Y");
  expect(path({"--from", "0,0", "--to", "9,0"}), 1, "outside the map, which is 9 by 4");
  expect(across({"--cost", "S=17"}), 2, "--cost");
  expect(across({"--link", "0,0:1,1:-5"}), 2, "--link: the cost");
  expect(across({"--link", "0,0:1,4"}), 1, "--link: (1.5, 4.5) is outside");
  expect(across({"--svg", folder_.path() / "missing" / "a.svg"}), 1, "cannot write");
}

}  // namespace
}  // namespace tickmarch::tools
