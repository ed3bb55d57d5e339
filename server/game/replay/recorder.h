// Writes a replay without holding up the tick. The tick's thread only copies state into a batch. An
// encoder thread turns each full batch into a chunk, and the Spool's thread writes that to the
// disk. Three batches rotate, so the tick waits only if the encoder falls two behind.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/replay/spool.h"
#include "tickmarch/server/game/replay/track_encoder.h"

namespace tickmarch::server {

inline constexpr int kMaxSecondsBetweenFrames = 20;

// The start chunk for a simulation at tick 0, stamped with this release and the wall clock.
ReplayStart start_of(const Simulation& simulation);

class Recorder {
 public:
  // `simulation` is at tick 0.
  Recorder(const Simulation& simulation, std::unique_ptr<Sink> sink, SpoolSettings settings);
  // Without finish(), the file ends as it would after a crash.
  ~Recorder();

  // Call after each step, with the input that it took.
  void record(const sim::TickInput& input, const Simulation& simulation);
  // During a pause no step flushes the stretch, so each note is then written at once.
  void note(Note note);
  // Ends the replay, without waiting. It stores the match's result or, if there is none,
  // `standing`.
  void finish(std::string reason, std::string standing = {});
  // After finish(): whether all of the replay is on the disk.
  Result<void> wait(std::chrono::milliseconds timeout = std::chrono::hours(24)) const;

  SpoolHealth health() const { return spool_.health(); }

 private:
  struct Batch {
    Stretch stretch;
    SampleBuffer samples;
    std::size_t input_bytes = 0;
  };

  Batch& filling() { return batches_[filled_ % batches_.size()]; }
  void capture_tick(const Simulation& simulation);
  void submit_batch();
  void encode_until_finished(const ReplayStart& start, Sample first);
  bool append(Result<Buffer> chunk);

  sim::Tick steps_per_stretch_;
  bool paused_ = false;
  std::string result_json_;
  TrackSampler sampler_;
  Spool spool_;
  std::array<Batch, 3> batches_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t filled_ = 0, encoded_ = 0;
  bool finished_ = false;
  std::optional<ReplayEnd> end_;
  std::thread encoder_;
};

}  // namespace tickmarch::server
