// What a server shows its clients: a match that is being played, or one from a replay.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "tickmarch/server/hosting/roster.h"
#include "tickmarch/server/replay/recorder.h"

namespace tickmarch::server {

class Stage {
 public:
  // Valid until the next step.
  struct Changes {
    std::span<const maps::Edit> edits;
    std::span<const game::Event> events;
  };

  virtual ~Stage() = default;

  virtual const Scenario& scenario() const = 0;
  virtual const maps::Terrain& terrain() const = 0;
  virtual net::Frame frame() const = 0;
  virtual bool over() const = 0;
  // Whether it goes on to its end when everyone has left.
  virtual bool plays_out() const { return false; }
  virtual std::map<net::PlayerId, std::string> reserved_seats() const { return {}; }
  virtual sim::PathStats path_stats() const { return {}; }

  // Before the first step. Returns the file that it is recorded to, if any.
  virtual std::filesystem::path begin() { return {}; }
  virtual Recorder* recorder() { return nullptr; }
  virtual Result<void> submit(sim::Order order) = 0;
  virtual Changes step() = 0;
  // The recorder, if any, is still writing.
  virtual std::unique_ptr<Recorder> finish(const std::string& /*reason*/) { return nullptr; }
};

// Called for each match in turn.
using StageMaker = std::function<Result<std::unique_ptr<Stage>>()>;

struct LiveSettings {
  sim::Execution execution;
  std::filesystem::path replay_folder;  // empty records nothing
};

// Creates the folder if need be, and tries writing a file in it.
Result<void> check_replay_folder(const std::filesystem::path& folder);

StageMaker live_stages(Scenario scenario, LiveSettings settings);
// The first goes on from a tick of the replay, by default its last; the others start afresh.
StageMaker resumed_stages(std::filesystem::path replay, std::optional<sim::Tick> tick,
                          LiveSettings settings);
// Each shows the replay's track from a tick on.
StageMaker replay_stages(std::filesystem::path replay, sim::Tick tick);

}  // namespace tickmarch::server
