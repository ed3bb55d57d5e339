#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <random>

#include "tickmarch/server/hosting/stage.h"
#include "tickmarch/server/match/match.h"

namespace tickmarch::server {
namespace {

constexpr SpoolSettings kLive{.live = true};

// Sorts by time. The random part lets servers share a folder.
std::filesystem::path new_replay_in(const std::filesystem::path& folder) {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> when{};
  std::strftime(when.data(), when.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
  return folder / fmt::format("{}-{:08x}.tmr", when.data(), std::random_device()());
}

class LiveStage : public Stage {
 public:
  LiveStage(Match match, std::filesystem::path folder)
      : match_(std::move(match)), folder_(std::move(folder)) {}

  // For a match that is already being recorded.
  void resume(std::filesystem::path file, const std::vector<ReplaySeat>& players) {
    file_ = std::move(file);
    for (const ReplaySeat& player : players) reserved_[player.player] = player.name;
  }

  const Scenario& scenario() const override { return match_.scenario(); }
  const maps::Terrain& terrain() const override { return match_.world().terrain(); }
  net::Frame frame() const override {
    const sim::UnitsView units = match_.world().units();
    return {match_.world().tick(), units.x, units.y, units.height, units.player, units.type};
  }
  bool over() const override { return match_.over(); }
  bool plays_out() const override { return scenario().ticks < kMaxTicks; }
  std::map<net::PlayerId, std::string> reserved_seats() const override { return reserved_; }
  sim::PathStats path_stats() const override { return match_.world().path_stats(); }

  std::filesystem::path begin() override {
    if (file_.empty() && !folder_.empty()) {
      file_ = new_replay_in(folder_);
      match_.record_to(create_file_later(file_), kLive);
    }
    return file_;
  }
  Recorder* recorder() override { return match_.recorder(); }
  Result<void> submit(sim::Order order) override { return match_.submit(std::move(order)); }
  Changes step() override {
    const sim::TickInput& input = match_.step();
    return {input.edits, match_.simulation().events()};
  }
  std::unique_ptr<Recorder> finish(const std::string& reason) override {
    return match_.finish(reason);
  }

 private:
  Match match_;
  std::filesystem::path folder_, file_;
  std::map<net::PlayerId, std::string> reserved_;
};

Result<std::unique_ptr<Stage>> fresh_stage(std::shared_ptr<const Scenario> scenario,
                                           const LiveSettings& settings) {
  Result<Match> match = Match::create(std::move(scenario), settings.execution);
  if (!match) return fail(match.error());
  return std::unique_ptr<Stage>(
      std::make_unique<LiveStage>(std::move(*match), settings.replay_folder));
}

Result<std::unique_ptr<Stage>> resumed_stage(const Replay& replay, sim::Tick tick,
                                             const LiveSettings& settings) {
  if (tick > replay.last_tick()) return fail(fmt::format("it ends at tick {}", replay.last_tick()));
  if (replay.start() && tick >= replay.start()->scenario->ticks) {
    return fail(fmt::format("the match is over at tick {}; resume it from an earlier one", tick));
  }
  std::filesystem::path file;
  if (!settings.replay_folder.empty()) file = new_replay_in(settings.replay_folder);
  Result<Match> match = Match::resume(replay, tick, settings.execution,
                                      file.empty() ? nullptr : create_file_later(file), kLive);
  if (!match) return fail(match.error());
  auto stage = std::make_unique<LiveStage>(std::move(*match), settings.replay_folder);
  stage->resume(file, replay.summarise().players);
  return std::unique_ptr<Stage>(std::move(stage));
}

}  // namespace

Result<void> check_replay_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  std::string probe = folder / ".probe-XXXXXX";
  if (!error) {
    const int file = mkstemp(probe.data());
    if (file < 0 || write(file, "?", 1) != 1) error.assign(errno, std::generic_category());
    if (file >= 0) close(file), unlink(probe.c_str());
  }
  if (error) return fail("cannot write replays in " + folder.string() + ": " + error.message());
  return {};
}

StageMaker live_stages(Scenario scenario, LiveSettings settings) {
  return [shared = std::make_shared<const Scenario>(std::move(scenario)),
          settings = std::move(settings)] { return fresh_stage(shared, settings); };
}

StageMaker resumed_stages(std::filesystem::path replay, std::optional<sim::Tick> tick,
                          LiveSettings settings) {
  return
      [file = std::move(replay), tick, settings = std::move(settings),
       scenario = std::shared_ptr<const Scenario>()]() mutable -> Result<std::unique_ptr<Stage>> {
        if (scenario) return fresh_stage(scenario, settings);
        const Result<Replay> opened = Replay::open(file);
        if (!opened) return fail(opened.error());
        auto stage = resumed_stage(*opened, tick.value_or(opened->last_tick()), settings);
        if (!stage) return fail(file.string() + ": " + stage.error());
        scenario = std::make_shared<Scenario>((*stage)->scenario());
        return stage;
      };
}

}  // namespace tickmarch::server
