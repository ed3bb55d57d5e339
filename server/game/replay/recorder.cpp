#include "tickmarch/server/game/replay/recorder.h"

#include <algorithm>
#include <utility>

namespace tickmarch::server {
namespace {

// A storm of orders, events or effects ends a stretch early, which keeps chunks far below their
// limits.
constexpr std::size_t kMaxInputBytes = std::size_t{8} << 20;
// Damage loses the track up to the next full frame, so those come as often as this budget allows.
constexpr std::size_t kFrameBytesPerSecond = 800, kFrameBytesPerUnit = 8;

}  // namespace

// What the encoder remembers from one stretch to the next.
class StretchEncoder {
 public:
  StretchEncoder(const ReplayStart& start, Sample first)
      : map_(start.scenario->setup.map.terrain),
        track_(std::move(first), start.scenario->mode.unit_fields),
        ticks_per_second_(start.scenario->setup.ticks_per_second) {}

  Result<Buffer> encode(Stretch& stretch, SampleBuffer& samples) {
    const sim::Tick tick = stretch.label.first_tick;
    stretch.label.full = tick >= next_frame_;
    stretch.ground.clear();
    if (stretch.label.full) {
      if (std::exchange(edited_, false)) difference_ = ground_difference(map_, *ground_);
      stretch.ground = difference_;
      const std::size_t bytes = kFrameBytesPerUnit * track_.living() + difference_.size();
      const std::size_t seconds =
          std::min<std::size_t>(1 + bytes / kFrameBytesPerSecond, kMaxSecondsBetweenFrames);
      next_frame_ = tick + static_cast<sim::Tick>(seconds) * ticks_per_second_;
    }
    for (const GroundEdit& edit : stretch.edits) {
      if (!ground_) ground_ = map_;
      ground_->apply(edit.edit);
      edited_ = true;
    }
    track_.encode(samples, stretch.label.full, stretch.track);
    std::vector<std::size_t> block_starts;
    const Buffer payload = encode_stretch(stretch, &block_starts);
    return pack_chunk(stretch.label, payload, block_starts);
  }

  void force_full_frame() { next_frame_ = 0; }

 private:
  const maps::Terrain& map_;
  std::optional<maps::Terrain> ground_;
  bool edited_ = false;
  Buffer difference_;
  TrackEncoder track_;
  sim::Tick ticks_per_second_, next_frame_ = 0;
};

ReplayStart start_of(const Simulation& simulation) {
  return {.scenario = std::make_shared<Scenario>(simulation.scenario()),
          .player_count = simulation.game().player_count(),
          .product_version = TICKMARCH_VERSION,
          .started_unix_s = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()),
          .hash = simulation.hash().whole};
}

// Writes the chunks of one replay to its spool, in order. It does not throw: if memory runs out,
// the replay ends there, as it would after a crash.
class Recorder::Encoder {
 public:
  Encoder(ReplayStart start, Sample first, Spool& spool)
      : start_(std::move(start)),
        stretches_(start_, std::move(first)),
        spool_(spool),
        last_tick_(start_.scenario->first_tick()) {}

  void begin() {
    if (std::exchange(has_begun_, true)) return;
    unless_failed([&] {
      spool_.append(file_signature());
      start_chunk_ = pack_chunk({.kind = ChunkKind::Start}, encode_start(start_));
      append(start_chunk_);
    });
  }

  void encode(Batch& batch) {
    unless_failed([&] {
      if (!append(stretches_.encode(batch.stretch, batch.samples))) stretches_.force_full_frame();
      last_tick_ = batch.stretch.label.last_tick;
    });
  }

  void close(const std::optional<ReplayEnd>& end) {
    unless_failed([&] {
      if (!end) return;
      // Nothing can be shown without the start chunk, so store a second copy.
      append(start_chunk_);
      append(pack_chunk({ChunkKind::End, false, last_tick_, last_tick_}, encode_end(*end)));
    });
    spool_.close();
  }

 private:
  template <class Work>
  void unless_failed(const Work& work) {
    try {
      if (!has_failed_) work();
    } catch (const std::bad_alloc&) {
      has_failed_ = true;
      spool_.report_loss("out of memory");
    }
  }

  bool append(Result<Buffer> chunk) {
    if (!chunk) spool_.report_loss(chunk.error());
    return chunk && spool_.append(std::move(*chunk));
  }

  ReplayStart start_;
  StretchEncoder stretches_;
  Spool& spool_;
  Result<Buffer> start_chunk_;
  sim::Tick last_tick_;
  bool has_begun_ = false, has_failed_ = false;
};

Recorder::Recorder(const Simulation& simulation, std::unique_ptr<Sink> sink,
                   const SpoolSettings& settings)
    : steps_per_stretch_(std::min(simulation.scenario().setup.ticks_per_second, kMaxStretchSteps)),
      spool_(std::move(sink), settings),
      threads_(settings.threads.encoders ? settings.threads.encoders
                                         : std::make_shared<TaskQueue>(1)),
      sampler_(simulation.units(), simulation.scenario().fog) {
  filling().stretch.label.first_tick = simulation.tick();
  capture_tick(simulation);
  encoder_ =
      std::make_unique<Encoder>(start_of(simulation), sampler_.first(simulation.units()), spool_);
  const std::lock_guard lock(mutex_);
  schedule_encoding();
}

// The spool closes itself once it has written what was encoded.
Recorder::~Recorder() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !is_encoding_; });
}

void Recorder::capture_tick(const Simulation& simulation) {
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  const sim::Tick tick = stretch.label.last_tick = simulation.tick();
  for (const game::Event& event : simulation.events()) stretch.events.push_back({tick, event});
  for (const maps::Edit& edit : simulation.edits()) stretch.edits.push_back({tick, edit});
  batch.input_bytes += simulation.edits().size() * sizeof(GroundEdit) +
                       simulation.events().size() * sizeof(UnitEvent) +
                       simulation.effects().size() * sizeof(TrackEffect);
  const UnitTable units = simulation.units();
  for (const ShownEffect& shown : simulation.effects())
    stretch.effects.push_back(to_track(shown, tick, units));
  stretch.player_status.resize(stretch.player_status.size() + kPlayerStatusRow);
  const std::span<std::int32_t> row = std::span(stretch.player_status).last(kPlayerStatusRow);
  for (sim::PlayerId player = 1; player <= simulation.game().player_count(); ++player) {
    const auto fields = simulation.player_fields(player), status = simulation.player_status(player);
    stretch.player_fields.insert(stretch.player_fields.end(), fields.begin(), fields.end());
    for (std::size_t column = 0; column < status.size(); ++column)
      row[column * sim::kMaxPlayers + player - 1] = status[column];
  }
  if (simulation.outcome()) result_json_ = simulation.result_json();
}

void Recorder::record(const sim::TickInput& input, const Simulation& simulation) {
  const sim::StateHash hash = simulation.hash();  // runs the mode, so no lock may be held
  const std::lock_guard lock(filling_mutex_);
  if (finished_) return;
  paused_ = false;
  is_torn_ = true;
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  if (!input.orders.empty() || !input.edits.empty()) {
    stretch.inputs[stretch.label.last_tick] = input;
    batch.input_bytes += input.edits.size() * sizeof(maps::Edit);
    for (const sim::Order& order : input.orders) {
      batch.input_bytes +=
          sizeof order + order.units.size() * sizeof(sim::UnitId) + order.data.size();
    }
  }
  stretch.hashes.push_back(hash.whole);
  for (const std::uint64_t part : hash.parts) {
    stretch.part_hashes.push_back(static_cast<std::uint16_t>(part));
  }
  capture_tick(simulation);
  sampler_.capture(simulation.units(), simulation.world().threads(), batch.samples);
  if (stretch.hashes.size() == steps_per_stretch_ || batch.input_bytes > kMaxInputBytes) {
    submit_batch();
  }
  is_torn_ = false;
}

void Recorder::note(Note note) {
  const std::lock_guard lock(filling_mutex_);
  if (finished_ || is_torn_) return;
  paused_ |= note.kind == NoteKind::Paused;
  std::vector<Note>& notes = filling().stretch.notes;
  notes.push_back(std::move(note));
  if (paused_ || notes.size() == kMaxNotesInStretch) submit_batch();
}

// Blocks only if the encoder is two batches behind. In a live match the disk cannot cause that.
void Recorder::submit_batch() {
  const Stretch& done = filling().stretch;
  const sim::Tick tick = done.label.last_tick;
  const std::span<const std::int32_t> fields = done.player_fields_at(tick);
  const std::span<const std::int32_t> status = done.player_status_at(tick);
  {
    std::unique_lock lock(mutex_);
    schedule_encoding();
    ++filled_;
    changed_.wait(lock, [&] { return filled_ - encoded_ < batches_.size(); });
  }
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  stretch.label = {.first_tick = tick, .last_tick = tick};
  stretch.inputs.clear();
  stretch.hashes.clear();
  stretch.part_hashes.clear();
  stretch.notes.clear();
  stretch.events.clear();
  stretch.edits.clear();
  stretch.player_fields.assign(fields.begin(), fields.end());
  stretch.player_status.assign(status.begin(), status.end());
  stretch.effects.clear();
  batch.samples.clear();
  batch.input_bytes = 0;
}

void Recorder::finish(std::string reason, std::string standing) {
  const std::scoped_lock lock(filling_mutex_, mutex_);
  if (finished_) return;
  schedule_encoding();
  const Stretch& last = filling().stretch;
  if (!is_torn_ && (filled_ == 0 || !last.hashes.empty() || !last.notes.empty())) ++filled_;
  end_ = {std::move(reason), std::move(result_json_.empty() ? standing : result_json_)};
  finished_ = true;
}

Result<void> Recorder::wait(std::chrono::milliseconds timeout) const {
  const bool closed = spool_.wait_until_closed(timeout);
  const SpoolHealth state = spool_.health();
  if (closed && !state.lost) return {};
  return fail(state.trouble.empty() ? "the disk is slow" : state.trouble);
}

// Call with mutex_ held.
void Recorder::schedule_encoding() {
  if (is_encoding_) return;
  threads_->post([this] { encode_batches(); });
  is_encoding_ = true;
}

void Recorder::encode_batches() {
  encoder_->begin();
  std::unique_lock lock(mutex_);
  while (encoded_ < filled_) {
    Batch& batch = batches_[encoded_ % batches_.size()];
    lock.unlock();
    encoder_->encode(batch);
    lock.lock();
    ++encoded_;
    changed_.notify_all();
  }
  if (finished_) {
    lock.unlock();
    encoder_->close(end_);
    lock.lock();
  }
  is_encoding_ = false;
  changed_.notify_all();
}

}  // namespace tickmarch::server
