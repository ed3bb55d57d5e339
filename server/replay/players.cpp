#include "tickmarch/server/replay/players.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/log/escape.h"

namespace tickmarch::server {
namespace {

std::string differing_parts(const sim::StateHash& hash, const Stretch& stretch, std::size_t step) {
  std::string parts;
  for (std::size_t part = 0; part < hash.parts.size(); ++part) {
    const std::size_t index = step * hash.parts.size() + part;
    if (index < stretch.part_hashes.size() &&
        stretch.part_hashes[index] != static_cast<std::uint16_t>(hash.parts[part])) {
      parts += fmt::format("{}{}", parts.empty() ? ", in: " : ", ", sim::kStateParts[part]);
    }
  }
  return parts;
}

}  // namespace

Result<LogPlayer> LogPlayer::create(const Replay& replay, sim::Execution execution) {
  const std::optional<ReplayStart>& start = replay.start();
  if (!start) return fail("the map and the units are missing");
  if (start->simulation_version != sim::kSimulationVersion) {
    return fail(fmt::format(
        "it needs simulation version {} (Tickmarch {}), and this is version {}; it can still be "
        "viewed and exported",
        start->simulation_version, printable(start->product_version), sim::kSimulationVersion));
  }
  Result<sim::World> world = sim::World::create(start->scenario->setup, execution);
  if (!world) return fail(world.error());
  if (world->hash().whole != start->hash) return fail("the state differs at tick 0");
  return LogPlayer(replay, std::move(*world));
}

Result<bool> LogPlayer::step() {
  while (world_.tick() == stretch_.label.last_tick) {
    if (next_chunk_ == replay_->stretches().size()) return false;
    const Chunk& chunk = replay_->stretches()[next_chunk_];
    if (chunk.first_tick != world_.tick()) {
      return fail(fmt::format("ticks {} to {} are missing", world_.tick(), chunk.first_tick));
    }
    Result<Stretch> next = replay_->read(chunk);
    if (!next) return fail(next.error());
    stretch_ = std::move(*next);
    ++next_chunk_;
  }
  const std::size_t step = world_.tick() - stretch_.label.first_tick;
  world_.step(input_at(stretch_.inputs, world_.tick()));
  const sim::StateHash hash = world_.hash();
  if (hash.whole == stretch_.hashes[step]) return true;
  return fail(fmt::format("the state differs at tick {}{}", world_.tick(),
                          differing_parts(hash, stretch_, step)));
}

const sim::TickInput& LogPlayer::input() const {
  return input_at(stretch_.inputs, world_.tick() - 1);
}

bool TrackPlayer::seek(sim::Tick tick) {
  const auto holds_tick = [&] { return loaded_ && tick <= stretch_.label.last_tick; };
  const std::vector<Chunk>& chunks = replay_->stretches();
  if (!holds_tick() || tick < stretch_.label.first_tick) {
    const std::size_t wanted =
        std::ranges::lower_bound(chunks, tick, {}, &Chunk::last_tick) - chunks.begin();
    if (wanted == chunks.size()) return false;
    // Decode on from here if that is no further than from the last full frame.
    const bool can_go_on = loaded_ && next_chunk_ <= wanted;
    std::size_t from = wanted;
    while (from > 0 && !chunks[from].full && !(can_go_on && from == next_chunk_)) --from;
    loaded_ = can_go_on && from == next_chunk_;
    for (next_chunk_ = from; !holds_tick();) {
      if (next_chunk_ == chunks.size()) return false;
      load(chunks[next_chunk_++]);
    }
  }
  tick_ = std::max(tick, stretch_.label.first_tick);
  return true;
}

void TrackPlayer::load(const Chunk& chunk) {
  const bool follows = loaded_ && chunk.first_tick == stretch_.label.last_tick;
  loaded_ = false;
  const auto skip = [&](const std::string& why) { damage_ = damage_.empty() ? why : damage_; };
  if (!chunk.full && !follows) {
    return skip(fmt::format("the track before tick {} is missing", chunk.first_tick));
  }
  Result<Stretch> stretch = replay_->read(chunk);
  if (!stretch) return skip(stretch.error());
  stretch_ = std::move(*stretch);
  samples_.resize(stretch_.hashes.size() + 1);
  if (auto decoded = codec_.decode(stretch_.track, chunk.full, samples_); !decoded) {
    return skip(fmt::format("the chunk at byte {} is damaged: {}", chunk.offset, decoded.error()));
  }
  if (chunk.full) {
    players_ = stretch_.track.players;
    types_ = stretch_.track.types;
  }
  loaded_ = true;
}

}  // namespace tickmarch::server
