#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/hosting/stage.h"
#include "tickmarch/server/replay/players.h"

namespace tickmarch::server {
namespace {

class ReplayStage : public Stage {
 public:
  explicit ReplayStage(Replay replay)
      : replay_(std::move(replay)), terrain_(scenario().setup.map.terrain) {}

  bool seek(sim::Tick tick) {
    if (!track_.seek(tick)) return false;
    players_.assign(track_.players().begin(), track_.players().end());
    types_.assign(track_.types().begin(), track_.types().end());
    for (std::size_t unit = 0; unit < types_.size(); ++unit) {
      if (types_[unit] >= scenario().setup.unit_types.size()) players_[unit] = types_[unit] = 0;
    }
    take_tick();
    return true;
  }

  const Scenario& scenario() const override { return *replay_.start()->scenario; }
  const maps::Terrain& terrain() const override { return terrain_; }
  net::Frame frame() const override {
    return {tick_, places_[kX], places_[kY], places_[kHeight], players_, types_};
  }
  bool over() const override { return tick_ >= replay_.last_tick(); }

  Result<void> submit(sim::Order) override { return fail("this is a replay"); }
  Changes step() override {
    edits_.clear();
    events_.clear();
    if (track_.next() && track_.players().size() == players_.size()) {
      take_tick();
    } else {
      tick_ = replay_.last_tick();  // the rest is damaged
    }
    return {edits_, events_};
  }

 private:
  // Nothing in the file is trusted to lie on the map.
  void take_tick() {
    apply_edits_until(track_.tick());
    tick_ = track_.tick();
    constexpr Coord kFarthest = maps::kMaxMapSide * kCell;
    for (const Channel channel : {kX, kY, kHeight}) {
      places_[channel] = track_.sample()[channel];
      for (Coord& value : places_[channel]) {
        value = std::clamp(value, channel == kHeight ? -kFarthest : 0, kFarthest - 1);
      }
    }
    for (const auto& [tick, event] : track_.stretch().events) {
      if (tick == tick_ && event.unit < players_.size()) events_.push_back(event);
    }
  }

  // Edits are in the chunks that a seek skips, too.
  void apply_edits_until(sim::Tick tick) {
    const std::vector<Chunk>& chunks = replay_.stretches();
    for (;;) {
      for (; !inputs_.empty() && inputs_.begin()->first < tick; inputs_.erase(inputs_.begin())) {
        for (const maps::Edit& edit : inputs_.begin()->second.edits) {
          if (!terrain_.contains(edit.cells)) continue;
          terrain_.apply(edit);
          edits_.push_back(edit);
        }
      }
      if (next_chunk_ == chunks.size() || chunks[next_chunk_].first_tick >= tick) return;
      if (Result<Stretch> stretch = replay_.read(chunks[next_chunk_++])) {
        inputs_ = std::move(stretch->inputs);
      }
    }
  }

  Replay replay_;
  TrackPlayer track_{replay_};
  maps::Terrain terrain_;
  sim::Tick tick_ = 0;
  Sample places_;
  Buffer players_, types_;
  std::size_t next_chunk_ = 0;
  Script inputs_;
  std::vector<maps::Edit> edits_;
  std::vector<sim::Event> events_;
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
