// The PageSource for a replay. The page owns the playhead, and names the tick that it wants.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/source/traffic_tiles.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/bridge/match_sections.h"
#include "tickmarch/tools/bridge/page_json.h"
#include "tickmarch/tools/bridge/page_source.h"
#include "tickmarch/tools/bridge/replay_inspector.h"
#include "tickmarch/tools/export/log_rows.h"

namespace tickmarch::tools {
namespace {

using server::json_text;
using server::NoteKind;

// A longer jump counts as a seek, and the events that it skips are not sent.
constexpr net::Tick kMaxPlayedTicks = 64;
// The page draws no more effects than this at once, and none from further outside its camera.
constexpr std::size_t kMaxEffects = 600;
constexpr int kEffectMarginCells = 12;

// What happened in the ticks that were played since the last sync.
struct News {
  std::vector<net::UnitId> removed;
  std::vector<std::string> effects;
};

bool is_near(const net::Area& camera, Place place) {
  const Cell cell = cell_of(place.at);
  return cell.x >= camera.x - kEffectMarginCells && cell.y >= camera.y - kEffectMarginCells &&
         cell.x < camera.x + camera.width + kEffectMarginCells &&
         cell.y < camera.y + camera.height + kEffectMarginCells;
}

net::MatchInfo match_of(const server::ReplayStart& start, const server::ReplaySummary& summary) {
  net::MatchInfo match = server::match_info(start, server::program_modes());
  for (const server::ReplaySeat& seat : summary.players) {
    if (seat.player == 0 || seat.player > match.players.size()) continue;
    match.players[seat.player - 1].name = seat.name;
    match.players[seat.player - 1].bot = seat.bot;
  }
  return match;
}

std::string describe_chats(std::vector<server::Note> notes) {
  std::erase_if(notes, std::not_fn(is_chat));
  return json_list(notes, [](const server::Note& note) {
    using enum net::Channel;
    net::Channel channel = note.name.empty() && note.player == 0 ? Announcement : All;
    if (note.kind == NoteKind::TeamChat) channel = note.player == 0 ? Spectators : Team;
    return describe_chat(note.tick, {channel, note.player, note.name, note.text});
  });
}

// The ticks of a replay that can be shown, and those that are lost to damage.
struct Extent {
  net::Tick last_tick = 0;
  net::Tick end_tick = 0;                            // of the match, as far as the file tells
  std::vector<std::array<std::int64_t, 2>> missing;  // the first and last tick of each gap
};

// After a lost stretch, the track can be shown again from the next one that has a full frame.
Extent extent_of(const server::Replay& replay, bool is_damaged) {
  Extent extent;
  std::int64_t shown = -1;
  for (const server::Chunk& chunk : replay.stretches()) {
    if ((!chunk.full && chunk.first_tick != shown) || (is_damaged && !replay.read(chunk))) continue;
    if (chunk.first_tick > shown + 1) extent.missing.push_back({shown + 1, chunk.first_tick - 1});
    shown = extent.last_tick = chunk.last_tick;
  }
  extent.end_tick = replay.last_tick();
  for (const server::Chunk& chunk : replay.chunks()) {
    if (chunk.kind == server::ChunkKind::End)
      extent.end_tick = std::max(extent.end_tick, chunk.last_tick);
  }
  if (extent.end_tick > shown) extent.missing.push_back({shown + 1, extent.end_tick});
  return extent;
}

std::string describe_result(const std::optional<server::ReplayEnd>& end) {
  if (!end) return "null";
  return json_text(end->result_json.empty() ? end->reason : end->result_json);
}

std::string describe_timeline(const server::Replay& replay, const server::ReplaySummary& summary,
                              const server::Timeline& timeline, const Extent& extent) {
  const game::ModeInfo& mode = replay.start()->scenario->mode;
  const auto moment = [&](const server::Timeline::Point& point) {
    std::vector<std::string> rows;
    const std::size_t width = mode.player_fields.size();
    for (std::size_t at = 0; width > 0 && at + width <= point.player_fields.size(); at += width) {
      rows.push_back(json_numbers(std::span(point.player_fields).subspan(at, width)));
    }
    return fmt::format(R"({{"tick":{},"playerFields":{},"removed":{}}})", point.tick,
                       json_list(rows, std::identity()),
                       std::reduce(point.removed.begin(), point.removed.end()));
  };
  std::vector<std::string> marks;
  const auto mark = [&](net::Tick tick, std::string_view kind, int player) {
    marks.push_back(
        fmt::format(R"({{"tick":{},"kind":{},"player":{}}})", tick, json_text(kind), player));
  };
  for (const server::Note& note : timeline.notes) {
    if (note.tick == 0 && !is_chat(note)) continue;  // the players who were there from the start
    mark(note.tick, is_chat(note) ? "chat" : name_of(note.kind), note.player);
  }
  for (const auto& [tick, event] : timeline.notices) {
    mark(tick, server::name_of(event.kind, mode), event.player);
  }
  return fmt::format(
      R"({{"lastTick":{},"endTick":{},"result":{},"missing":{},"moments":{},"marks":{}}})",
      extent.last_tick, extent.end_tick, describe_result(summary.end),
      json_list(extent.missing, [](const auto& gap) { return json_numbers(gap); }),
      json_list(timeline.points, moment), json_list(marks, std::identity()));
}

// A page that stays open while another replay takes its port tells the two apart by this number.
int serial_of(const Section& overview, const server::ReplaySummary& summary) {
  return static_cast<int>((overview.hash ^ summary.hash.value_or(0)) & INT32_MAX);
}

class ReplaySource final : public PageSource {
 public:
  ReplaySource(std::filesystem::path file, server::Replay replay,
               const server::ReplaySummary& summary, const server::Timeline& timeline,
               const Extent& extent)
      : file_(std::move(file)),
        replay_(std::move(replay)),
        overview_(describe_timeline(replay_, summary, timeline, extent)),
        chat_(describe_chats(timeline.notes)),
        reveals_(timeline.reveals),
        sections_(match_of(start(), summary), start().scenario->setup.map,
                  serial_of(overview_, summary)) {
    sections_.set_elevations(start().scenario->rules->elevations);
    if (const auto level = maps::LevelShape::of(start().scenario->setup.map))
      sections_.set_solids(level->solids());
  }

  // If the tick is damaged, this stays on the tick that was shown and returns false.
  bool seek(net::Tick tick) {
    const net::Tick shown = track_.tick();
    if (!track_.seek(tick)) {
      ground_changed_ = true;
      track_.seek(shown);
      return false;
    }
    ground_changed_ = ground_changed_ || !track_.ground_changes().empty();
    return true;
  }

  void write(SyncResponse& response, const SyncRequest& sync) override {
    const std::uint8_t team = sections_.match().fog ? sync.team : 0;
    const News news = play_to(sync, team);
    if (std::exchange(ground_changed_, false)) sections_.set_terrain(track_.ground().cells());
    const UnitRows units = units_seen_by(team);
    sections_.update_fog(units, team, lookouts_of(team), track_.tick());
    response.add("replay", overview_);
    response.add("chat", chat_);
    sections_.write(response, sync, units);

    const auto for_players = [&](auto describe) {
      sim::PlayerId player = 0;
      return json_list(sections_.match().players,
                       [&](const net::Player&) { return describe(++player); });
    };
    response.add(
        "frame",
        Section(fmt::format(
            R"({{"tick":{},"playerFields":{},"playerStatus":{},"news":[{}],"effects":{},)"
            R"("newsEnd":{},{}}})",
            track_.tick(),
            for_players([&](auto player) { return json_numbers(track_.player_fields(player)); }),
            for_players(
                [&](auto player) { return describe_player_status(track_.player_status(player)); }),
            describe_notice(net::NoticeKind::Removed, sections_.match(), news.removed),
            json_list(news.effects, std::identity()), track_.tick() + 1,
            sync.debug ? inspect(response, sync) : kNoInspection)));
  }

 private:
  static constexpr const char* kNoInspection = R"("inspection":null)";

  const server::ReplayStart& start() const { return *replay_.start(); }

  // Moves to the requested tick, and returns what the team saw on the way. Team 0 sees all.
  News play_to(const SyncRequest& sync, std::uint8_t team) {
    const net::Tick wanted = std::min(sync.tick, replay_.last_tick());
    News news;
    if (sync.news_from != track_.tick() + 1 || wanted - track_.tick() > kMaxPlayedTicks) {
      seek(wanted);
      return news;
    }
    while (track_.tick() < wanted && seek(track_.tick() + 1)) {
      for (const game::Event& event : track_.events()) {
        if (event.kind == game::EventKind::Removed) news.removed.push_back(event.unit);
      }
      for (const server::ShownEffect& shown : track_.effects()) {
        if (news.effects.size() < kMaxEffects && is_drawn(shown, sync.camera, team))
          news.effects.push_back(describe_effect(shown.effect, track_.tick(), sections_.match()));
      }
    }
    return news;
  }

  bool is_drawn(const server::ShownEffect& shown, const net::Area& camera,
                std::uint8_t team) const {
    const game::Effect& effect = shown.effect;
    const int index = effect.kind - net::kFirstOwnKind;
    return index >= 0 && index < std::ssize(sections_.match().effect_names) &&
           (team == 0 || (shown.teams >> team & 1) != 0) &&
           (is_near(camera, effect.from) || is_near(camera, effect.to.value_or(effect.from)));
  }

  Lookouts lookouts_of(std::uint8_t team) const {
    const auto& players = sections_.match().players;
    const auto member = std::ranges::find(players, team, &net::Player::team);
    Lookouts lookouts{.teams = game::Teams{1} << team};
    if (member == players.end()) return lookouts;
    const auto player = static_cast<sim::PlayerId>(member - players.begin() + 1);
    lookouts.teams |= track_.player_status(player)[server::kSightFromStatus];
    for (const server::TrackEffect& reveal : reveals_) {
      if (reveal.tick > track_.tick() || lookouts.reveals.size() == server::kMaxReveals) break;
      const std::optional<Place>& middle = reveal.ends[0].place;
      if (!middle || track_.tick() - reveal.tick > reveal.ticks || (reveal.teams >> team & 1) == 0)
        continue;
      const Coord radius = std::clamp(reveal.values[0], 0, 2 * net::kMaxMapSide * kCell);
      lookouts.reveals.push_back({cell_of(middle->at), (radius + kCell / 2) / kCell});
    }
    return lookouts;
  }

  UnitRows units_seen_by(std::uint8_t team) const {
    const server::UnitTable units = track_.units();
    UnitRows rows(units.fields.size());
    for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
      const sim::PlayerId player = units.player[slot];
      const bool seen =
          team == 0 || player == sim::kNeutral || (units.seen_by[slot] >> (team - 1) & 1) != 0;
      if (player == 0 || !seen) continue;
      UnitRows::Row unit{units.id(slot), units.x[slot],    units.y[slot],
                         player,         units.type[slot], units.height[slot]};
      for (std::size_t column = 0; column < unit.status.size(); ++column)
        unit.status[column] = units.status[column][slot];
      const auto row = rows.add(unit);
      for (std::size_t field = 0; field < row.size(); ++field)
        row[field] = units.fields[field][slot];
    }
    return rows;
  }

  // Adds the traffic to the response if it is wanted, and returns the frame's members.
  std::string inspect(SyncResponse& response, const SyncRequest& sync) {
    const Result<net::Inspection> simulated = simulated_inspection(sync);
    if (sync.traffic) {
      std::vector<net::TrafficTile> tiles;
      if (simulated) tiles = server::traffic_tiles_in(sync.camera, simulated->traffic);
      response.add("traffic", Section(describe_traffic(tiles)));
    }
    if (simulated) return R"("inspection":)" + describe_inspection(*simulated);

    // Without a simulation, the track still has the unit's path state and move state.
    net::Inspection states{.tick = track_.tick()};
    const server::UnitTable units = track_.units();
    if (const std::uint32_t slot = game::slot_of(sync.unit); slot < units.size()) {
      states.unit = units.id(slot);
      states.path_state = server::name_at(start().state_names.path, units.path_state[slot]);
      states.move_state = server::name_at(start().state_names.move, units.move_state[slot]);
    }
    return fmt::format(R"("inspection":{},"shortfall":{})", describe_inspection(states),
                       json_text(simulated.error()));
  }

  Result<net::Inspection> simulated_inspection(const SyncRequest& sync) {
    if (!inspector_) {
      Result<server::Replay> again = server::Replay::open(file_);
      if (!again) return fail(again.error());
      inspector_.emplace(std::move(*again));
    }
    return inspector_->inspect(track_.tick(), {sync.unit, sync.traffic, sync.team});
  }

  std::filesystem::path file_;
  server::Replay replay_;
  server::TrackPlayer track_{replay_};
  Section overview_, chat_;
  std::vector<server::TrackEffect> reveals_;
  MatchSections sections_;
  bool ground_changed_ = true;
  std::optional<ReplayInspector> inspector_;
};

}  // namespace

Result<std::unique_ptr<PageSource>> replay_source(const std::filesystem::path& file) {
  Result<server::Replay> replay = server::Replay::open(file);
  if (!replay) return fail(replay.error());
  if (!replay->start()) return fail(file.string() + ": the map and the units are missing");
  const server::ReplaySummary summary = replay->summarise();
  const server::Timeline timeline = replay->timeline();
  const Extent extent = extent_of(*replay, !summary.damage.empty());
  auto source = std::make_unique<ReplaySource>(file, std::move(*replay), summary, timeline, extent);
  if (!source->seek(0)) return fail(file.string() + ": it has no tick that can be shown");
  return source;
}

}  // namespace tickmarch::tools
