#include "tickmarch/server/replay/replay.h"

#include <fmt/core.h>

#include <map>

namespace tickmarch::server {
namespace {

constexpr std::size_t kMaxDamageListed = 100;

void report(std::vector<std::string>& damage, std::string what) {
  if (damage.size() < kMaxDamageListed) damage.push_back(std::move(what));
}

std::string damage_to(const Chunk& chunk, const std::string& why) {
  const std::string holds = chunk.kind == ChunkKind::Start
                                ? "the map and the units"
                                : fmt::format("ticks {} to {}", chunk.first_tick, chunk.last_tick);
  return fmt::format("the chunk at byte {} ({}) is damaged: {}", chunk.offset, holds, why);
}

void add_to(ReplaySummary& summary, const Stretch& stretch, std::map<int, Note>& players) {
  summary.ticks = stretch.label.last_tick;
  if (!stretch.hashes.empty()) summary.hash = stretch.hashes.back();
  for (const auto& [tick, input] : stretch.inputs) {
    summary.orders += input.orders.size();
    summary.edits += input.edits.size();
  }
  for (const Note& note : stretch.notes) {
    if (note.kind == NoteKind::Joined) players[note.player] = note;
  }
}

}  // namespace

Result<Replay> Replay::open(const std::filesystem::path& file) {
  Result<ChunkFile> chunks = ChunkFile::open(file);
  if (!chunks) return fail(file.string() + ": " + chunks.error());
  return Replay(std::move(*chunks));
}

Replay::Replay(ChunkFile file) : file_(std::move(file)), damage_(file_.damage()) {
  const std::vector<Chunk>& chunks = file_.chunks();
  if (!chunks.empty() && chunks.front().kind != ChunkKind::Start) {
    report(damage_, "the map and the units are missing");
  } else if (!chunks.empty()) {
    Result<ReplayStart> start = file_.unpack(chunks.front()).and_then(decode_start);
    if (start) start_ = std::move(*start);
    if (!start) report(damage_, damage_to(chunks.front(), start.error()));
  }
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
      .map_error([&](const std::string& why) { return damage_to(stretch, why); });
}

ReplaySummary Replay::summarise() const {
  ReplaySummary summary{.damage = damage_};
  if (start_) summary.hash = start_->hash;
  std::map<int, Note> players;
  for (const Chunk& chunk : stretches_) {
    const Result<Stretch> stretch = read(chunk);
    stretch ? add_to(summary, *stretch, players) : report(summary.damage, stretch.error());
  }
  for (const auto& [player, note] : players) summary.players.push_back(note);

  for (const Chunk& chunk : file_.chunks()) {
    if (chunk.kind == ChunkKind::Start || chunk.kind == ChunkKind::Stretch) continue;
    const Result<Buffer> payload = file_.unpack(chunk);
    if (!payload) report(summary.damage, damage_to(chunk, payload.error()));
    if (!payload || chunk.kind != ChunkKind::End) continue;
    const Result<std::string> reason = decode_end(*payload);
    if (reason) summary.end_reason = *reason;
    if (!reason) report(summary.damage, damage_to(chunk, reason.error()));
  }
  return summary;
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace tickmarch::server
