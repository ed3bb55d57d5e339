#include "tickmarch/server/game/replay/replay.h"

#include <fmt/core.h>

#include <map>

namespace tickmarch::server {
namespace {

void report(std::vector<std::string>& damage, std::string what) {
  if (damage.size() < kMaxDamageListed) damage.push_back(std::move(what));
}

std::string damage_to(const Chunk& chunk, const std::string& why) {
  const std::string holds = chunk.kind == ChunkKind::Start
                                ? "the map and the units"
                                : fmt::format("ticks {} to {}", chunk.first_tick, chunk.last_tick);
  return fmt::format("the chunk at byte {} ({}) is damaged: {}", chunk.offset, holds, why);
}

void add_to(ReplaySummary& summary, const Stretch& stretch, std::map<int, ReplaySeat>& seats) {
  summary.ticks = stretch.label.last_tick;
  if (!stretch.hashes.empty()) summary.hash = stretch.hashes.back();
  for (const auto& [tick, input] : stretch.inputs) summary.orders += input.orders.size();
  summary.edits += stretch.edits.size();
  for (const Note& note : stretch.notes) {
    if (note.player == 0) continue;
    if (note.kind == NoteKind::Joined) seats[note.player] = {note.player, note.name, false};
    if (note.kind == NoteKind::Bot) seats.insert({note.player, {note.player, note.name, true}});
  }
}

// Whether it has the fields that the start lists.
bool fits(const Stretch& stretch, const ReplayStart& start) {
  return stretch.track.channels.size() == kFirstField + start.scenario->mode.unit_fields.size() &&
         stretch.player_fields_at(stretch.label.first_tick).size() ==
             start.player_count * start.scenario->mode.player_fields.size();
}

}  // namespace

Result<Replay> Replay::open(const std::filesystem::path& file) {
  Result<ChunkFile> chunks = ChunkFile::open(file);
  if (!chunks) return fail(file.string() + ": " + chunks.error());
  return Replay(std::move(*chunks));
}

Replay::Replay(ChunkFile file) : file_(std::move(file)), damage_(file_.damage()) {
  const std::vector<Chunk>& chunks = file_.chunks();
  std::string why;
  for (const Chunk& chunk : chunks) {
    if (chunk.kind != ChunkKind::Start || start_) continue;
    Result<ReplayStart> start = file_.unpack(chunk).and_then(decode_start);
    if (start) start_ = std::move(*start), start_offset_ = chunk.offset;
    if (!start) why = ": " + start.error();
  }
  if (!chunks.empty() && !start_) report(damage_, "the map and the units are missing" + why);
  for (const Chunk& chunk : chunks) {
    if (chunk.kind != ChunkKind::Stretch && chunk.kind != ChunkKind::End) continue;
    if (chunk.first_tick < last_tick() || chunk.last_tick < chunk.first_tick ||
        chunk.last_tick > kMaxTicks) {
      report(damage_, damage_to(chunk, "it is out of order"));
      continue;
    }
    if (chunk.first_tick > last_tick()) {
      report(damage_, fmt::format("ticks {} to {} are missing", last_tick(), chunk.first_tick));
    }
    if (chunk.kind == ChunkKind::Stretch) stretches_.push_back(chunk);
  }
}

Result<Stretch> Replay::read(const Chunk& stretch) const {
  return file_.unpack(stretch)
      .and_then([&](const Buffer& payload) { return decode_stretch(stretch, payload); })
      .and_then([&](Stretch&& read) -> Result<Stretch> {
        if (start_ && !fits(read, *start_)) return fail("it has other fields than the mode");
        return std::move(read);
      })
      .map_error([&](const std::string& why) { return damage_to(stretch, why); });
}

ReplaySummary Replay::summarise() const {
  ReplaySummary summary{.ticks = first_tick(), .damage = damage_};
  if (start_) summary.hash = start_->hash;
  std::map<int, ReplaySeat> players;
  for (const Chunk& chunk : stretches_) {
    const Result<Stretch> stretch = read(chunk);
    stretch ? add_to(summary, *stretch, players) : report(summary.damage, stretch.error());
  }
  for (const auto& [player, seat] : players) summary.players.push_back(seat);

  for (const Chunk& chunk : file_.chunks()) {
    if (chunk.offset == start_offset_ || chunk.kind == ChunkKind::Stretch) continue;
    const Result<Buffer> payload = file_.unpack(chunk);
    if (!payload) report(summary.damage, damage_to(chunk, payload.error()));
    if (!payload || chunk.kind != ChunkKind::End) continue;
    const Result<ReplayEnd> end = decode_end(*payload);
    if (end) summary.end = *end;
    if (!end) report(summary.damage, damage_to(chunk, end.error()));
  }
  return summary;
}

Timeline Replay::timeline() const {
  Timeline timeline;
  const std::size_t second = start_ ? start_->scenario->setup.ticks_per_second : 1;
  const std::size_t apart = second * (1 + last_tick() / second / (kMaxTimelinePoints - 2));
  Timeline::Point point;
  const auto add_point = [&](const Stretch& stretch, sim::Tick tick) {
    const auto fields = stretch.player_fields_at(tick);
    point.tick = tick;
    point.player_fields.assign(fields.begin(), fields.end());
    timeline.points.push_back(std::exchange(point, {}));
  };
  for (const Chunk& chunk : stretches_) {
    const Result<Stretch> stretch = read(chunk);
    if (!stretch) continue;
    if (timeline.points.empty()) add_point(*stretch, chunk.first_tick);
    for (const Note& note : stretch->notes) {
      if (timeline.notes.size() < kMaxTimelineMarks) timeline.notes.push_back(note);
    }
    for (const UnitEvent& happened : stretch->events) {
      const auto [kind, unit, player] = happened.event;
      if (kind == game::EventKind::Removed && player >= 1 && player <= sim::kMaxPlayers) {
        ++point.removed[player - 1];
      } else if (kind >= game::own_notice(0) && timeline.notices.size() < kMaxTimelineMarks) {
        timeline.notices.push_back(happened);
      }
    }
    for (const TrackEffect& effect : stretch->effects) {
      if (effect.kind == game::kRevealEffect && timeline.reveals.size() < kMaxTimelineMarks)
        timeline.reveals.push_back(effect);
    }
    const sim::Tick since = chunk.last_tick - timeline.points.back().tick;
    if (since >= apart || (since > 0 && chunk.last_tick == last_tick())) {
      add_point(*stretch, chunk.last_tick);
    }
  }
  return timeline;
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace tickmarch::server
