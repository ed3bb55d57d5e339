#include <fmt/core.h>

#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/hosting/source/match_source.h"
#include "tickmarch/server/hosting/source/wire.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::server {
namespace {

// In a replay, player 0 says both the server's announcements and the spectators' lines.
net::Channel channel_of(const Note& note) {
  using enum net::Channel;
  if (note.kind == NoteKind::Chat) return note.player == 0 ? Announcement : All;
  return note.player == 0 ? Spectators : Team;
}

// Plays back a replay's track, so it needs neither the mode nor the same simulation version.
class RecordedMatch final : public MatchSource {
 public:
  RecordedMatch(Replay replay, sim::Executor* executor)
      : replay_(std::move(replay)),
        threads_(1, executor),
        summary_(replay_.summarise()),
        heights_(to_wire(maps::LevelShape::of(replay_.start()->scenario->setup.map).get())) {}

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
  TeamFrame team_frame(sim::TeamId /*team*/) const override {
    const UnitTable units = track_.units();
    return {{track_.tick(),
             units.x,
             units.y,
             units.height,
             units.player,
             units.type,
             units.generation,
             units.fields,
             {},
             units.status},
            track_.ground().cells(),
            track_.ground_changes(),
            track_.events(),
            effects_};
  }
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const override {
    return track_.player_fields(player);
  }
  net::PlayerStatus player_status(sim::PlayerId player) const override {
    return player_status_of(track_.player_status(player));
  }
  net::HeightMap heights() const override { return heights_; }
  std::span<const net::Chat> chat() const override { return chat_; }

  sim::ThreadPool& threads() override { return threads_; }
  void step() override {
    damaged_ = !track_.next();
    effects_.clear();
    for (const ShownEffect& shown : track_.effects()) effects_.push_back(shown.effect);
    chat_.clear();
    for (const Note& note : track_.notes()) {
      if (note.kind != NoteKind::Chat && note.kind != NoteKind::TeamChat) continue;
      chat_.push_back({channel_of(note), note.player, note.name, note.text});
    }
  }
  std::optional<ReplayEnd> ending() const override {
    if (!damaged_ && track_.tick() < replay_.last_tick()) return std::nullopt;
    return summary_.end.value_or(ReplayEnd{"the replay is cut short"});
  }

 private:
  Replay replay_;
  sim::ThreadPool threads_;
  ReplaySummary summary_;
  net::HeightMap heights_;
  TrackPlayer track_{replay_};
  std::vector<game::Effect> effects_;
  std::vector<net::Chat> chat_;
  bool damaged_ = false;
};

}  // namespace

RotationEntry replay_entry(std::filesystem::path replay, sim::Tick tick) {
  SourceFactory make = [file = std::move(replay),
                        tick](const Lineup& lineup) -> Result<std::unique_ptr<MatchSource>> {
    Result<Replay> opened = Replay::open(file);
    if (!opened) return fail(opened.error());
    if (!opened->start()) return fail(file.string() + ": the map and the units are missing");
    auto source = std::make_unique<RecordedMatch>(std::move(*opened), lineup.executor);
    if (!source->seek(tick)) {
      return fail(fmt::format("{}: there is nothing to show from tick {} on", file.string(), tick));
    }
    return source;
  };
  return {"", std::move(make)};
}

}  // namespace tickmarch::server
