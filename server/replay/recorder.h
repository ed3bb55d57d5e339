// Writes a replay. The tick's thread only copies; one thread encodes, and another writes.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "tickmarch/server/replay/contents.h"
#include "tickmarch/server/replay/spool.h"

namespace tickmarch::server {

inline constexpr int kStretchesPerFullFrame = 10;

class Recorder {
 public:
  // `world` is at tick 0 of start.scenario. The start's hash, time and release are filled in here.
  Recorder(ReplayStart start, const sim::World& world, std::unique_ptr<Sink> sink,
           SpoolSettings settings = {});
  // Without finish(), the file ends as it would after a crash.
  ~Recorder();

  // After each step, with the input that it took.
  void record(const sim::TickInput& input, const sim::World& world);
  void note(Note note);
  // Does not wait.
  void finish(std::string reason);
  // After finish(): whether all of the replay is on the disk.
  Result<void> wait(std::chrono::milliseconds patience = std::chrono::hours(24)) const;

  SpoolHealth health() const { return spool_.health(); }

 private:
  struct Batch {
    Stretch stretch;
    std::vector<Sample> samples;
    std::size_t input_bytes = 0;
  };

  Batch& filling() { return batches_[filled_ % batches_.size()]; }
  void begin_batch(const sim::World& world);
  void hand_over();
  void encode_until_finished(const ReplayStart& start);
  bool append(const ChunkLabel& label, const Buffer& payload);

  sim::Tick steps_per_stretch_;
  Spool spool_;
  std::array<Batch, 3> batches_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t filled_ = 0, encoded_ = 0;
  bool finished_ = false;
  std::optional<std::string> end_reason_;
  std::thread encoder_;
};

}  // namespace tickmarch::server
