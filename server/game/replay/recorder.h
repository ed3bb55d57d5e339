// Writes a replay without holding up the tick. The tick's thread only copies state into a batch. A
// task on one of the ReplayThreads turns each full batch into a chunk, and the Spool writes that to
// the disk. Three batches rotate, so the tick waits only if the encoder falls two behind.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/replay/spool.h"
#include "tickmarch/server/game/replay/track_encoder.h"

namespace tickmarch::server {

inline constexpr int kMaxSecondsBetweenFrames = 20;

// The start chunk for a simulation at its first tick, stamped with this release and the wall clock.
ReplayStart start_of(const Simulation& simulation);

class Recorder {
 public:
  // `simulation` is at its first tick.
  Recorder(const Simulation& simulation, std::unique_ptr<Sink> sink, const SpoolSettings& settings);
  // Without finish(), the file ends as it would after a crash.
  ~Recorder();

  // Call after each step, with the input that it took. This and note() do nothing after finish().
  void record(const sim::TickInput& input, const Simulation& simulation);
  // During a pause no step flushes the stretch, so each note is then written at once.
  void note(Note note);
  // Ends the replay, without waiting. It stores the match's result or, if there is none,
  // `standing`. Any thread may call it, even while the tick's thread is stuck in the game mode.
  void finish(std::string reason, std::string standing = {});
  // After finish(): whether all of the replay is on the disk.
  Result<void> wait(std::chrono::milliseconds timeout = std::chrono::hours(24)) const;

  SpoolHealth health() const { return spool_.health(); }

 private:
  class Encoder;
  struct Batch {
    Stretch stretch;
    SampleBuffer samples;
    std::size_t input_bytes = 0;
  };

  Batch& filling() { return batches_[filled_ % batches_.size()]; }
  void capture_tick(const Simulation& simulation);
  void submit_batch();
  void schedule_encoding();
  void encode_batches();

  sim::Tick steps_per_stretch_;
  Spool spool_;
  std::shared_ptr<TaskQueue> threads_;
  std::unique_ptr<Encoder> encoder_;  // used only by the encoding task
  std::array<Batch, 3> batches_;

  std::mutex filling_mutex_;  // for the batch that is being filled, and the members below
  bool paused_ = false;
  std::string result_json_;
  TrackSampler sampler_;
  bool is_torn_ = false;  // an exception left half a tick in the batch

  std::mutex mutex_;  // for the members below. To change filled_ or finished_, hold both.
  std::condition_variable changed_;
  std::uint64_t filled_ = 0, encoded_ = 0;
  bool finished_ = false;
  bool is_encoding_ = false;  // the task is posted or running
  std::optional<ReplayEnd> end_;
};

}  // namespace tickmarch::server
