#include "tickmarch/server/game/replay/recorder.h"

#include <algorithm>

namespace tickmarch::server {
namespace {

// A storm of orders or events ends a stretch early, which keeps chunks far below their limits.
constexpr std::size_t kMaxInputBytes = std::size_t{8} << 20;
// Damage loses the track up to the next full frame, so those come as often as this budget allows.
constexpr std::size_t kFrameBytesPerSecond = 800, kFrameBytesPerUnit = 8;

// What the encoding thread remembers from one stretch to the next.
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

}  // namespace

ReplayStart start_of(const Simulation& simulation) {
  return {.scenario = std::make_shared<Scenario>(simulation.scenario()),
          .player_count = simulation.game().player_count(),
          .product_version = TICKMARCH_VERSION,
          .started_unix_s = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()),
          .hash = simulation.hash().whole};
}

Recorder::Recorder(const Simulation& simulation, std::unique_ptr<Sink> sink, SpoolSettings settings)
    : steps_per_stretch_(std::min(simulation.scenario().setup.ticks_per_second, kMaxStretchSteps)),
      sampler_(simulation.units(), simulation.scenario().fog),
      spool_(std::move(sink), settings) {
  capture_tick(simulation);
  encoder_ = std::thread([this, start = start_of(simulation), first = sampler_.last()]() mutable {
    encode_until_finished(start, std::move(first));
  });
}

Recorder::~Recorder() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  changed_.notify_all();
  encoder_.join();
}

void Recorder::capture_tick(const Simulation& simulation) {
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  const sim::Tick tick = stretch.label.last_tick = simulation.tick();
  for (const game::Event& event : simulation.events()) stretch.events.push_back({tick, event});
  for (const maps::Edit& edit : simulation.edits()) stretch.edits.push_back({tick, edit});
  batch.input_bytes += simulation.edits().size() * sizeof(GroundEdit) +
                       simulation.events().size() * sizeof(UnitEvent);
  for (int player = 1; player <= simulation.game().player_count(); ++player) {
    const auto fields = simulation.player_fields(static_cast<sim::PlayerId>(player));
    stretch.player_fields.insert(stretch.player_fields.end(), fields.begin(), fields.end());
  }
  if (simulation.outcome()) result_json_ = simulation.result_json();
}

void Recorder::record(const sim::TickInput& input, const Simulation& simulation) {
  paused_ = false;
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
  const sim::StateHash hash = simulation.hash();
  stretch.hashes.push_back(hash.whole);
  for (const std::uint64_t part : hash.parts) {
    stretch.part_hashes.push_back(static_cast<std::uint16_t>(part));
  }
  capture_tick(simulation);
  sampler_.capture(simulation.units(), batch.samples);
  if (stretch.hashes.size() == steps_per_stretch_ || batch.input_bytes > kMaxInputBytes) {
    submit_batch();
  }
}

void Recorder::note(Note note) {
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
  {
    std::unique_lock lock(mutex_);
    ++filled_;
    changed_.notify_all();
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
  batch.samples.clear();
  batch.input_bytes = 0;
}

void Recorder::finish(std::string reason, std::string standing) {
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  const Stretch& last = filling().stretch;
  if (filled_ == 0 || !last.hashes.empty() || !last.notes.empty()) ++filled_;
  end_ = {std::move(reason), std::move(result_json_.empty() ? standing : result_json_)};
  finished_ = true;
  changed_.notify_all();
}

Result<void> Recorder::wait(std::chrono::milliseconds timeout) const {
  const bool closed = spool_.wait_until_closed(timeout);
  const SpoolHealth state = spool_.health();
  if (closed && !state.lost) return {};
  return fail(state.trouble.empty() ? "the disk is slow" : state.trouble);
}

bool Recorder::append(Result<Buffer> chunk) {
  if (!chunk) spool_.report_loss(chunk.error());
  return chunk && spool_.append(std::move(*chunk));
}

void Recorder::encode_until_finished(const ReplayStart& start, Sample first) {
  spool_.append(file_signature());
  const Result<Buffer> start_chunk = pack_chunk({.kind = ChunkKind::Start}, encode_start(start));
  append(start_chunk);
  StretchEncoder encoder(start, std::move(first));
  sim::Tick last_tick = 0;
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return finished_ || encoded_ < filled_; });
    if (encoded_ == filled_) break;
    Batch& batch = batches_[encoded_ % batches_.size()];
    lock.unlock();

    if (!append(encoder.encode(batch.stretch, batch.samples))) encoder.force_full_frame();
    last_tick = batch.stretch.label.last_tick;

    lock.lock();
    ++encoded_;
    changed_.notify_all();
  }
  lock.unlock();
  if (end_) {
    // Nothing can be shown without the start chunk, so store a second copy.
    append(start_chunk);
    append(pack_chunk({ChunkKind::End, false, last_tick, last_tick}, encode_end(*end_)));
  }
  spool_.close();
}

}  // namespace tickmarch::server
