#include "tickmarch/server/replay/recorder.h"

#include <algorithm>

namespace tickmarch::server {
namespace {

// A storm of orders ends a stretch early, which keeps chunks far below their limits.
constexpr std::size_t kMaxInputBytes = std::size_t{8} << 20;

}  // namespace

Recorder::Recorder(ReplayStart start, const sim::World& world, std::unique_ptr<Sink> sink,
                   SpoolSettings settings)
    : steps_per_stretch_(std::min(world.setup().ticks_per_second, kMaxStretchSteps)),
      spool_(std::move(sink), settings) {
  start.hash = world.hash().whole;
  start.product_version = TICKMARCH_VERSION;
  start.started_unix_s = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  for (Batch& batch : batches_) batch.samples.resize(steps_per_stretch_ + 1);
  begin_batch(world);
  encoder_ = std::thread([this, start = std::move(start)] { encode_until_finished(start); });
}

Recorder::~Recorder() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  changed_.notify_all();
  encoder_.join();
}

void Recorder::begin_batch(const sim::World& world) {
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  stretch.label = {.first_tick = world.tick(), .last_tick = world.tick()};
  stretch.inputs.clear();
  stretch.hashes.clear();
  stretch.part_hashes.clear();
  stretch.notes.clear();
  stretch.events.clear();
  const sim::UnitsView units = world.units();
  stretch.track.players.assign(units.player.begin(), units.player.end());
  stretch.track.types.assign(units.type.begin(), units.type.end());
  capture(units, batch.samples[0]);
  batch.input_bytes = 0;
}

void Recorder::record(const sim::TickInput& input, const sim::World& world) {
  Batch& batch = filling();
  Stretch& stretch = batch.stretch;
  if (!input.orders.empty() || !input.edits.empty()) {
    stretch.inputs[stretch.label.last_tick] = input;
    batch.input_bytes += input.edits.size() * sizeof(maps::Edit);
    for (const sim::Order& order : input.orders) {
      batch.input_bytes += sizeof order + order.units.size() * sizeof(sim::UnitId);
    }
  }
  stretch.label.last_tick = world.tick();
  const sim::StateHash hash = world.hash();
  stretch.hashes.push_back(hash.whole);
  for (const std::uint64_t part : hash.parts) {
    stretch.part_hashes.push_back(static_cast<std::uint16_t>(part));
  }
  for (const sim::Event& event : world.events()) stretch.events.push_back({world.tick(), event});
  capture(world.units(), batch.samples[stretch.hashes.size()]);

  if (stretch.hashes.size() == steps_per_stretch_ || batch.input_bytes > kMaxInputBytes) {
    hand_over();
    begin_batch(world);
  }
}

void Recorder::note(Note note) {
  std::vector<Note>& notes = filling().stretch.notes;
  if (notes.size() < kMaxNotesInStretch) notes.push_back(std::move(note));
}

// Waits only if the encoder gets no CPU for seconds; a live one never waits for the disk.
void Recorder::hand_over() {
  std::unique_lock lock(mutex_);
  ++filled_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return filled_ - encoded_ < batches_.size(); });
}

void Recorder::finish(std::string reason) {
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  const Stretch& last = filling().stretch;
  if (filled_ == 0 || !last.hashes.empty() || !last.notes.empty()) ++filled_;
  end_reason_ = std::move(reason);
  finished_ = true;
  changed_.notify_all();
}

Result<void> Recorder::wait(std::chrono::milliseconds patience) const {
  const bool closed = spool_.wait_until_closed(patience);
  const SpoolHealth state = spool_.health();
  if (closed && !state.lost) return {};
  return fail(state.trouble.empty() ? "the disk is slow" : state.trouble);
}

bool Recorder::append(const ChunkLabel& label, const Buffer& payload) {
  Result<Buffer> chunk = pack_chunk(label, payload);
  if (!chunk) spool_.report_loss(chunk.error());
  return chunk && spool_.append(std::move(*chunk));
}

void Recorder::encode_until_finished(const ReplayStart& start) {
  spool_.append(file_signature());
  append({.kind = ChunkKind::Start}, encode_start(start));
  TrackCodec track;
  sim::Tick last_tick = 0;
  int until_full = 0;
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return finished_ || encoded_ < filled_; });
    if (encoded_ == filled_) break;
    Batch& batch = batches_[encoded_ % batches_.size()];
    lock.unlock();

    Stretch& stretch = batch.stretch;
    stretch.label.full = until_full == 0;
    if (!stretch.label.full) {
      stretch.track.players.clear();
      stretch.track.types.clear();
    }
    track.encode(std::span(batch.samples).first(stretch.hashes.size() + 1), stretch.label.full,
                 stretch.track);
    const bool kept = append(stretch.label, encode_stretch(stretch));
    // After a gap, the track must begin anew.
    until_full = !kept ? 0 : (stretch.label.full ? kStretchesPerFullFrame : until_full) - 1;
    last_tick = stretch.label.last_tick;

    lock.lock();
    ++encoded_;
    changed_.notify_all();
  }
  lock.unlock();
  if (end_reason_) append({ChunkKind::End, false, last_tick, last_tick}, encode_end(*end_reason_));
  spool_.close();
}

}  // namespace tickmarch::server
