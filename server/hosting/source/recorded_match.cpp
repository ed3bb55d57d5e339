#include <fmt/core.h>

#include "tickmarch/server/game/replay/players.h"
#include "tickmarch/server/hosting/source/match_source.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::server {
namespace {

class RecordedMatch : public MatchSource {
 public:
  explicit RecordedMatch(Replay replay)
      : replay_(std::move(replay)), summary_(replay_.summarise()) {}

  bool seek(sim::Tick tick) { return track_.seek(tick); }

  net::MatchInfo info() const override {
    const ReplayStart& start = *replay_.start();
    net::MatchInfo info = match_info(start, program_modes());
    for (const ReplaySeat& seat : summary_.players) {
      if (seat.player > info.players.size()) continue;
      info.players[seat.player - 1].name = seat.name;
      info.players[seat.player - 1].bot = seat.bot;
    }
    return info;
  }

  // Everyone is a spectator.
  Snapshot snapshot(sim::TeamId /*team*/) const override {
    const UnitTable units = track_.units();
    return {{track_.tick(), units.x, units.y, units.height, units.player, units.type,
             units.generation, units.fields},
            track_.ground().cells(),
            track_.ground_changes(),
            track_.events()};
  }
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const override {
    return track_.player_fields(player);
  }
  std::span<const Note> notes() const override { return track_.notes(); }

  void step() override { damaged_ = !track_.next(); }
  std::optional<ReplayEnd> ending() const override {
    if (!damaged_ && track_.tick() < replay_.last_tick()) return std::nullopt;
    return summary_.end.value_or(ReplayEnd{"the replay is cut short"});
  }

 private:
  Replay replay_;
  ReplaySummary summary_;
  TrackPlayer track_{replay_};
  bool damaged_ = false;
};

}  // namespace

SourceFactory replay_stages(std::filesystem::path replay, sim::Tick tick) {
  return [file = std::move(replay), tick](const Lineup&) -> Result<std::unique_ptr<MatchSource>> {
    Result<Replay> opened = Replay::open(file);
    if (!opened) return fail(opened.error());
    if (!opened->start()) return fail(file.string() + ": the map and the units are missing");
    auto stage = std::make_unique<RecordedMatch>(std::move(*opened));
    if (!stage->seek(tick)) {
      return fail(fmt::format("{}: there is nothing to show from tick {} on", file.string(), tick));
    }
    return std::unique_ptr<MatchSource>(std::move(stage));
  };
}

}  // namespace tickmarch::server
