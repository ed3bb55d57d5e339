#include <fmt/core.h>

#include "tickmarch/server/hosting/stage.h"
#include "tickmarch/server/replay/players.h"

namespace tickmarch::server {
namespace {

class ReplayStage : public Stage {
 public:
  explicit ReplayStage(Replay replay) : replay_(std::move(replay)) {}

  bool seek(sim::Tick tick) { return track_.seek(tick); }

  const Scenario& scenario() const override { return *replay_.start()->scenario; }
  const maps::Terrain& terrain() const override { return track_.ground(); }
  net::Frame frame() const override {
    const UnitTable units = track_.units();
    return {track_.tick(), units.x, units.y, units.height, units.player, units.type};
  }
  bool over() const override { return damaged_ || track_.tick() >= replay_.last_tick(); }

  Result<void> submit(sim::Order) override { return fail("this is a replay"); }
  Changes step() override {
    damaged_ = !track_.next();
    edits_.clear();
    for (const CellRect cells : track_.ground_changes()) edits_.push_back({.cells = cells});
    return {edits_, track_.events()};
  }

 private:
  Replay replay_;
  TrackPlayer track_{replay_};
  bool damaged_ = false;
  std::vector<maps::Edit> edits_;
};

}  // namespace

StageMaker replay_stages(std::filesystem::path replay, sim::Tick tick) {
  return [file = std::move(replay), tick]() -> Result<std::unique_ptr<Stage>> {
    Result<Replay> opened = Replay::open(file);
    if (!opened) return fail(opened.error());
    if (!opened->start()) return fail(file.string() + ": the map and the units are missing");
    auto stage = std::make_unique<ReplayStage>(std::move(*opened));
    if (!stage->seek(tick)) {
      return fail(fmt::format("{}: there is nothing to show from tick {} on", file.string(), tick));
    }
    return std::unique_ptr<Stage>(std::move(stage));
  };
}

}  // namespace tickmarch::server
