#include "tickmarch/tests/server/recording.h"

#include <algorithm>

namespace tickmarch::server {
namespace {

class DiskSink : public Sink {
 public:
  explicit DiskSink(std::shared_ptr<Disk> disk) : disk_(std::move(disk)) {}

  Result<std::size_t> write(Bytes bytes) override {
    disk_->stuck.wait(true);
    if (disk_->full) return fail("no space left");
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), 100));
    disk_->bytes.append(bytes.begin(), bytes.end());
    disk_->size += bytes.size();
    return bytes.size();
  }
  Result<void> sync() override { return {}; }

 private:
  std::shared_ptr<Disk> disk_;
};

}  // namespace

std::unique_ptr<Sink> Disk::sink(std::shared_ptr<Disk> disk) {
  return std::make_unique<DiskSink>(std::move(disk));
}

std::shared_ptr<const Scenario> golden_scenario() {
  static const auto scenario = std::make_shared<const Scenario>(
      load_scenario(testing::fixture("server/replays/golden.json")).value());
  return scenario;
}

const Recording& golden_recording() {
  static const Recording recording = [] {
    const auto disk = std::make_shared<Disk>();
    Match match = Match::create(golden_scenario(), {}).value();
    match.record_to(Disk::sink(disk));
    match.recorder()->note({0, NoteKind::Joined, 1, "Ada"});
    Recording made;
    capture(match.world().units(), made.samples.emplace_back());
    while (!match.over()) {
      match.step();
      capture(match.world().units(), made.samples.emplace_back());
    }
    if (!match.finish("time limit")->wait()) throw std::runtime_error("cannot record");
    made.bytes = disk->bytes;
    made.hash = match.world().hash().whole;
    return made;
  }();
  return recording;
}

std::string rewritten(const std::string& bytes,
                      const std::function<void(ChunkLabel&, Buffer&)>& change) {
  const testing::ScratchFolder folder;
  const ChunkFile file = ChunkFile::open(folder.write("old.tmr", bytes)).value();
  Buffer made = file_signature();
  for (Chunk chunk : file.chunks()) {
    Buffer payload = file.unpack(chunk).value();
    change(chunk, payload);
    std::ranges::copy(pack_chunk(chunk, payload).value(), std::back_inserter(made));
  }
  return {made.begin(), made.end()};
}

Result<Replay> open_bytes(const std::string& bytes) {
  const testing::ScratchFolder folder;  // an open file outlives its name
  return Replay::open(folder.write("match.tmr", bytes));
}

}  // namespace tickmarch::server
