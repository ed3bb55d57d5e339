// Stages on which a match is simulated, for clients and bots to play.
#pragma once

#include "tickmarch/server/game/replay/prune.h"
#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/hosting/source/match_source.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::server {

struct LiveSettings {
  sim::Execution execution;
  std::filesystem::path replay_folder;  // empty records nothing
  ReplayLimits keep;                    // the folder is pruned as each match is prepared
  BotLevel bot_level = BotLevel::Hard;
  PhaseCallback watch;
};

// Creates the folder if need be, and tries writing a file in it.
Result<void> check_replay_folder(const std::filesystem::path& folder);

// Each match plays the scenario. One from a lobby has that lobby's teams, and a seed of its own.
RotationEntry scenario_entry(Scenario scenario, LiveSettings settings);
// Goes on from a tick of the replay, by default its last. It prunes nothing.
RotationEntry resumed_entry(std::filesystem::path replay, std::optional<sim::Tick> tick,
                            LiveSettings settings);

}  // namespace tickmarch::server
