// Many episodes of one design, which step together on a pool of threads. Their arrays lie one after
// another in memory that the caller owns.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/server/training/episode.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::training {

inline constexpr std::uint32_t kMaxEpisodes = 1 << 16;
inline constexpr std::uint32_t kMaxThreads = 1024;
inline constexpr std::uint32_t kMaxTicksPerStep = 100'000;
inline constexpr std::uint32_t kMaxGridSide = 512;
inline constexpr std::uint64_t kMaxArrayBytes = 4'294'967'296;  // of all Buffers

// As the user gave them. Those that are 0 or empty get their defaults, where they have one.
struct Settings {
  std::vector<std::uint32_t> players;  // by default every seat
  std::optional<server::BotLevel> bots;
  std::optional<std::vector<std::string>> actions;
  std::uint32_t ticks_per_step = 0, max_steps = 0, max_units = 0, max_others = 0;
  std::uint32_t grid_width = 0, grid_height = 0;
  double stride = 0;  // in cells
  std::uint32_t episodes = 0, threads = 0;
};

enum class Command : std::uint8_t { Skip, Step, Reset };

// The first two have an element for each episode, and the rest a block for each agent of each.
struct Buffers {
  const Command* commands;
  const std::uint64_t* seeds;  // for Reset
  const std::int64_t* actions;
  Outputs outputs;
};

class Batch {
 public:
  static Result<std::unique_ptr<Batch>> create(server::PreparedScenario plan,
                                               const Settings& settings);
  // With threads of its own.
  std::unique_ptr<Batch> clone() const;

  // The design as JSON, with the names of the actions and of the columns.
  const std::string& description() const { return description_; }
  // Bad input changes nothing. If an episode's mode fails, the other episodes go on, and that one
  // must be reset.
  Result<void> run(const Buffers& buffers);
  Result<void> save_replay(std::uint32_t episode, const std::filesystem::path& file) const;

 private:
  // The number of elements in one agent's block.
  struct Sizes {
    std::size_t unit_columns, player, grid;
  };

  Batch(std::shared_ptr<const Design> design, Sizes sizes, std::size_t episodes, int threads);

  std::span<const std::int64_t> actions_of(const Buffers& buffers, std::size_t episode) const;
  Result<void> check(const Buffers& buffers, std::size_t episode) const;
  void run_one(const Buffers& buffers, std::size_t episode);

  std::shared_ptr<const Design> design_;
  Sizes sizes_;
  std::string description_;
  std::vector<std::unique_ptr<Episode>> episodes_;  // null until it is reset
  std::vector<std::string> failures_;               // by episode, in the last run
  int threads_;
  sim::ThreadPool pool_;
};

}  // namespace tickmarch::training
