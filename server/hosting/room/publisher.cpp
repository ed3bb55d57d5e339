#include "tickmarch/server/hosting/room/publisher.h"

#include <algorithm>
#include <utility>

#include "tickmarch/server/hosting/source/wire.h"

namespace tickmarch::server {
namespace {

// In the order of their kinds.
std::vector<Publication::Notice> notices_of(std::span<const game::Event> events) {
  std::map<std::pair<game::EventKind, net::PlayerId>, std::vector<net::UnitId>> groups;
  for (const game::Event& event : events) {
    const bool is_for_all = event.kind == game::EventKind::Removed;
    if (!is_for_all && event.player == 0) continue;
    groups[{event.kind, is_for_all ? 0 : event.player}].push_back(event.unit);
  }
  std::vector<Publication::Notice> notices;
  notices.reserve(groups.size());
  for (auto& [key, units] : groups) {
    notices.push_back({static_cast<net::NoticeKind>(key.first), key.second, std::move(units)});
  }
  return notices;
}

}  // namespace

// One stream's part of a publication.
struct Publisher::Work {
  sim::TeamId team = 0;
  Stream* stream = nullptr;
  bool needs_frame = false, has_edits = false;
  std::uint32_t parts = 0;
  std::vector<Publication::Notice> notices;
};

Publisher::Publisher(net::MatchInfo info, net::Tolerance tolerance,
                     std::vector<net::EncodedMessage> height_tiles)
    : info_(std::move(info)), tolerance_(tolerance), height_tiles_(std::move(height_tiles)) {}

Publication Publisher::publish(MatchSource& source, const TeamSet& watched) {
  const net::Frame whole = source.team_frame(0).frame;
  const net::Tick tick = whole.tick;
  Publication publication{.tick = tick};
  const bool has_stepped = std::exchange(tick_, tick).value_or(tick) != tick;
  for (const sim::TeamId team : watched) streams_.try_emplace(team);
  std::vector<Work> views;
  views.reserve(streams_.size());
  for (auto& [team, stream] : streams_) {
    views.push_back({team, &stream, watched.contains(team) && stream.tick != tick});
  }

  sim::ThreadPool alone(1);
  sim::ThreadPool& threads = whole.x.size() < kLeastUnitsForThreads ? alone : source.threads();
  threads.run(static_cast<std::uint32_t>(views.size()), [&](std::uint32_t index) {
    begin(views[index], source.team_frame(views[index].team), has_stepped);
  });
  std::vector<std::pair<net::ViewEncoder*, std::uint32_t>> parts;
  for (const Work& work : views) {
    for (std::uint32_t part = 0; part < work.parts; ++part) {
      parts.emplace_back(&*work.stream->encoder, part);
    }
  }
  threads.run(static_cast<std::uint32_t>(parts.size()),
              [&](std::uint32_t index) { parts[index].first->encode_part(parts[index].second); });

  for (Work& work : views) {
    if (!work.needs_frame && !work.has_edits) continue;
    publication.views[work.team] = {work.stream->encoder->take_update(), std::move(work.notices)};
  }
  for (std::size_t player = 1; player <= info_.players.size(); ++player) {
    if (info_.players[player - 1].seatless) break;
    const auto fields = source.player_fields(static_cast<sim::PlayerId>(player));
    publication.player_fields.emplace_back(fields.begin(), fields.end());
    publication.player_status.push_back(source.player_status(static_cast<sim::PlayerId>(player)));
  }
  if (has_stepped) publication.chat.assign(source.chat().begin(), source.chat().end());
  return publication;
}

// Does all for one view but encode its units.
void Publisher::begin(Work& work, const TeamFrame& seen, bool has_stepped) const {
  Stream& stream = *work.stream;
  if (!stream.encoder) {
    stream.encoder.emplace(info_, seen.terrain, tolerance_, height_tiles_);
  } else if (has_stepped && !seen.terrain_changes.empty()) {
    std::vector<net::Area> changed;
    for (const CellRect cells : seen.terrain_changes) changed.push_back(to_wire(cells));
    stream.encoder->edit_terrain(changed, seen.terrain);
    work.has_edits = true;
  }
  if (!work.needs_frame) return;
  stream.tick = seen.frame.tick;
  work.parts = stream.encoder->begin_frame(seen.frame);
  if (!has_stepped) return;
  work.notices = notices_of(seen.events);
  std::vector<net::EffectRecord> effects;
  effects.reserve(seen.effects.size());
  for (const game::Effect& effect : seen.effects) effects.push_back(to_wire(effect));
  stream.encoder->set_effects(std::move(effects));
}

}  // namespace tickmarch::server
