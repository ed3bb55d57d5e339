#include "tickmarch/server/game/replay/track_player.h"

#include <fmt/core.h>

#include <algorithm>

namespace tickmarch::server {
namespace {

constexpr std::size_t kMaxGroundChanges = 4096;
constexpr Coord kFarthest = maps::kMaxMapSide * kCell;

CellRect all_of(const maps::Terrain& ground) {
  return {{}, {ground.width() - 1, ground.height() - 1}};
}

}  // namespace

TrackPlayer::TrackPlayer(const Replay& replay) : replay_(&replay) {
  if (replay.start()) ground_ = replay.start()->scenario->setup.map.terrain;
}

bool TrackPlayer::seek(sim::Tick tick) {
  ground_changes_.clear();
  notes_.clear();
  // A stretch's first tick is shown from the one before, which has its events.
  const bool ahead = holds(tick) && tick >= tick_ && tick > stretch_.label.first_tick;
  if (!ahead && !find(tick)) return false;
  play_until(tick);
  take_notes(tick_);
  if (ground_changes_.size() > kMaxGroundChanges) ground_changes_ = {all_of(ground_)};
  unpack_units();
  unpack_players();

  effects_.clear();
  for (const TrackEffect& effect :
       std::ranges::equal_range(stretch_.effects, tick_, {}, &TrackEffect::tick)) {
    const std::optional<ShownEffect> shown = from_track(effect, units());
    if (shown && effects_.size() < kMaxEffectsInTick) effects_.push_back(*shown);
  }
  events_.clear();
  for (const UnitEvent& event :
       std::ranges::equal_range(stretch_.events, tick_, {}, &UnitEvent::tick)) {
    events_.push_back(event.event);
  }
  return true;
}

bool TrackPlayer::find(sim::Tick tick) {
  const std::vector<Chunk>& chunks = replay_->stretches();
  const std::size_t wanted =
      std::ranges::lower_bound(chunks, tick, {}, &Chunk::last_tick) - chunks.begin();
  if (wanted == chunks.size()) return false;
  // Decode on from here if that is no further than from the last full frame.
  const bool can_go_on = loaded_ && next_chunk_ <= wanted;
  std::size_t from = wanted;
  while (from > 0 && !chunks[from].full && !(can_go_on && from == next_chunk_)) --from;
  loaded_ = can_go_on && from == next_chunk_;
  for (next_chunk_ = from; !holds(tick);) {
    if (next_chunk_ == chunks.size()) return false;
    if (loaded_) take_notes(tick);
    const Result<void> read = load(chunks[next_chunk_++]);
    if (!read && damage_.empty()) damage_ = read.error();
  }
  return true;
}

Result<void> TrackPlayer::load(const Chunk& chunk) {
  const bool follows = loaded_ && chunk.first_tick == stretch_.label.last_tick;
  if (follows) play_until(chunk.first_tick);
  loaded_ = false;
  if (!chunk.full && !follows) {
    return fail(fmt::format("the track before tick {} is missing", chunk.first_tick));
  }
  stretch_ = {};  // never two in memory
  Result<Stretch> stretch = replay_->read(chunk);
  if (!stretch) return fail(stretch.error());
  stretch_ = std::move(*stretch);
  tick_ = chunk.first_tick;
  next_edit_ = 0;
  Result<void> entered = decoder_.enter(stretch_.track, chunk.full, chunk.last_tick - tick_);
  if (entered && !follows) entered = reset_ground();
  if (!entered) {
    return fail(fmt::format("the chunk at byte {} is damaged: {}", chunk.offset, entered.error()));
  }
  loaded_ = true;
  return {};
}

Result<void> TrackPlayer::reset_ground() {
  if (!replay_->start() || (!ground_edited_ && stretch_.ground.empty())) return {};
  ground_ = replay_->start()->scenario->setup.map.terrain;
  ground_changes_ = {all_of(ground_)};
  ground_edited_ = !stretch_.ground.empty();
  return apply_difference(stretch_.ground, ground_);
}

void TrackPlayer::play_until(sim::Tick tick) {
  for (; tick_ < tick; ++tick_) decoder_.step();
  const std::vector<GroundEdit>& edits = stretch_.edits;
  for (; next_edit_ < edits.size() && edits[next_edit_].tick <= tick_; ++next_edit_) {
    const maps::Edit& edit = edits[next_edit_].edit;
    if (!ground_.contains(edit.cells)) continue;
    ground_.apply(edit);
    ground_edited_ = true;
    if (ground_changes_.size() <= kMaxGroundChanges) ground_changes_.push_back(edit.cells);
  }
}

// During a pause, one tick's notes are spread over many stretches.
void TrackPlayer::take_notes(sim::Tick tick) {
  for (const Note& note : stretch_.notes) {
    if (note.tick + 1 == tick && notes_.size() < kMaxNotesInStretch) notes_.push_back(note);
  }
}

void TrackPlayer::unpack_units() {
  const Sample& sample = decoder_.sample();
  const std::optional<ReplayStart>& start = replay_->start();
  const auto unpack = [&](Channel channel, auto& into, auto part) {
    into.resize(sample[channel].size());
    std::ranges::transform(sample[channel], into.begin(), [&](std::int32_t value) {
      return static_cast<std::remove_reference_t<decltype(into[0])>>(part(value));
    });
  };
  const auto clamped = [](Coord low, Coord end) {
    return [=](Coord value) { return std::clamp(value, low, end - 1); };
  };
  const auto side = [&](int cells) { return start ? cells * kCell : kFarthest; };
  unpack(kX, x_, clamped(0, side(ground_.width())));
  unpack(kY, y_, clamped(0, side(ground_.height())));
  unpack(kHeight, height_, clamped(-kFarthest, kFarthest));
  unpack(kState, path_states_, [](int state) { return state & 15; });
  unpack(kState, move_states_, [](int state) { return state >> 4 & 15; });
  const int types = start ? static_cast<int>(start->scenario->setup.unit_types.size()) : 256;
  const auto listed = [types](int identity) { return (identity >> 8 & 255) < types; };
  unpack(kIdentity, types_, [&](int identity) { return listed(identity) ? identity >> 8 : 0; });
  unpack(kIdentity, players_, [&](int identity) {
    const int player = identity & 255;
    return listed(identity) && (player <= sim::kMaxPlayers || player == sim::kNeutral) ? player : 0;
  });
  unpack(kIdentity, generations_, [](int identity) { return identity >> 16 & 0xFFF; });
  const int without_fog = start && start->scenario->fog ? 0 : 0xFFFF;
  unpack(kSeenBy, seen_by_, [=](int teams) { return teams | without_fog; });
  status_.assign(sample.begin() + kFirstStatus, sample.begin() + kFirstField);
  fields_.assign(sample.begin() + kFirstField, sample.end());
}

void TrackPlayer::unpack_players() {
  const auto fields = stretch_.player_fields_at(tick_), status = stretch_.player_status_at(tick_);
  player_fields_.assign(fields.begin(), fields.end());
  for (std::size_t i = 0; i < kPlayerStatusRow; ++i)
    player_status_[i % sim::kMaxPlayers][i / sim::kMaxPlayers] = i < status.size() ? status[i] : 0;
}

UnitTable TrackPlayer::units() const {
  return {{x_, y_, height_, players_, types_, path_states_, move_states_, generations_},
          seen_by_,
          fields_,
          {},
          status_};
}

std::span<const std::int32_t> TrackPlayer::player_status(sim::PlayerId player) const {
  if (player == 0 || player > sim::kMaxPlayers) return {};
  return player_status_[player - 1];
}

std::span<const std::int32_t> TrackPlayer::player_fields(sim::PlayerId player) const {
  static constexpr std::array<std::int32_t, kMaxTrackFields> kNone{};
  if (!replay_->start()) return {};
  const std::size_t count = replay_->start()->scenario->mode.player_fields.size();
  if (player == 0 || player * count > player_fields_.size()) return std::span(kNone).first(count);
  return std::span(player_fields_).subspan((player - 1) * count, count);
}

}  // namespace tickmarch::server
