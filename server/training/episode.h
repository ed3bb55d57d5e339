// One match, as the agents that are being trained meet it: actions in, and observations, masks and
// rewards out. Bots have the other seats.
#pragma once

#include <filesystem>
#include <memory>

#include "tickmarch/server/library/local_match.h"
#include "tickmarch/server/training/commander.h"
#include "tickmarch/server/training/observation.h"

namespace tickmarch::training {

// Of the actions that an episode keeps for its replay, four bytes each. The end of an agent's step
// counts as one.
inline constexpr std::size_t kMaxLoggedActions = 1 << 24;

// What all episodes of an environment share.
struct Design {
  server::PreparedScenario plan;
  std::vector<sim::PlayerId> players;  // the agents' seats
  std::optional<server::BotLevel> bots;
  sim::Tick ticks_per_step = 1;
  std::uint32_t max_steps = 0;                  // 0 for no limit
  std::uint32_t max_units = 0, max_others = 0;  // rows
  int grid_width = 0, grid_height = 0;          // 0 for no grid
  Coord stride = 0;
  ActionTable actions;
};

// How a step went for one agent. Python reads these as an array.
struct Report {
  double reward = 0, terminated = 0, truncated = 0;
  double outcome = 0;  // 1 for a win and -1 for a loss
  double tick = 0, refused = 0, unlisted = 0;
};

// Where one agent's arrays go.
struct Outputs {
  float *units, *others, *player, *grid;
  std::uint8_t* mask;
  Report* report;
};

class Episode {
 public:
  // All calls throw what the match's mode throws.
  Episode(std::shared_ptr<const Design> design, std::uint64_t seed);
  Episode(const Episode& other);

  // Takes an action from the table for each own row of each agent. One that is masked is a "wait".
  void step(std::span<const std::int64_t> actions);
  // After a call has thrown. It can then only be saved as a replay, up to its last whole step.
  void note_failure() { has_failed_ = true; }
  bool has_failed() const { return has_failed_; }
  // Whether every agent has been terminated or truncated.
  bool is_over() const;
  void write(std::size_t agent, const Outputs& outputs);
  // Plays the episode again from its seed and its actions, with a recorder. So an episode pays for
  // a replay only if one is wanted.
  Result<void> save_replay(const std::filesystem::path& file) const;

 private:
  struct Agent {
    sim::PlayerId player;
    Rows rows;
    Commander commander;
    Grid grid;
    Report report{};
    double lead = 0;
    std::vector<Pick> picks{};  // for the coming step

    bool is_done() const { return report.terminated != 0 || report.truncated != 0; }
  };

  Sight sight_of(const Agent& agent) const;
  void carry_out_picks();
  void look();
  void judge(Agent& agent) const;

  std::shared_ptr<const Design> design_;
  std::uint64_t seed_;
  server::LocalMatch local_;
  std::vector<Agent> agents_;
  std::uint32_t steps_ = 0;
  bool has_failed_ = false;
  sim::Tick last_step_ticks_ = 0;
  std::int64_t first_strength_ = 0;     // of all players together
  std::vector<Result<void>> verdicts_;  // scratch
  std::vector<Pick> log_;               // for each step and agent, its picks and then a "wait"
};

}  // namespace tickmarch::training
