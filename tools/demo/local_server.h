// The demos, and what they share: hosting on a free loopback port, and reporting on the match.
#pragma once

#include <functional>

#include "tickmarch/server/hosting/service.h"
#include "tickmarch/tools/bots/bots.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

inline constexpr int kDemoPlayers = 2;

// Hosts the scenario under the plan, calls `play` with the address, and stops when that returns.
// With `replays`, it lists its finished matches there.
Result<server::ServerStatus> host_while(const server::Scenario& scenario, server::MatchPlan plan,
                                        std::uint64_t matches, const Arguments& arguments,
                                        const std::function<Result<void>(const std::string&)>& play,
                                        std::shared_ptr<server::FinishedReplays> replays = {});

struct Played {
  server::ServerStatus status;
  std::vector<BotReport> bots;
};

// Plays one match, with a bot client in each seat.
Result<Played> play_with_bots(const server::Scenario& scenario, server::MatchPlan plan,
                              BotSettings bots, const Arguments& arguments);
// Verifies the replay, and prints the lines on ticks, bandwidth and the replay.
Result<void> print_figures(const Played& played, const server::Scenario& scenario,
                           const Arguments& arguments);

// Two armies cross a map in a sandbox.
Result<void> demo_march(const Arguments& arguments);
// A whole match of a mode.
Result<void> demo_match(const Arguments& arguments);

}  // namespace tickmarch::tools
