#include "tickmarch/tests/server/game/replay/recording.h"

#include <algorithm>

#include "tickmarch/server/modes/modes.h"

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
      load_scenario(testing::fixture("server/replays/golden.json"), built_in_modes()).value());
  return scenario;
}

void Moment::add(const UnitTable& units, std::span<const game::Event> events,
                 std::span<const ShownEffect> effects) {
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] == 0) continue;
    places.push_back({units.at(slot), units.height.empty() ? 0 : units.height[slot]});
    others.push_back({static_cast<int>(units.id(slot)), units.player[slot], units.type[slot],
                      static_cast<int>(units.path_state[slot]),
                      static_cast<int>(units.move_state[slot]), units.seen_by[slot]});
    for (const auto field : units.fields) others.back().push_back(field[slot]);
    for (const auto column : units.status) others.back().push_back(column[slot]);
  }
  for (const auto [kind, unit, player] : events) {
    others.push_back({static_cast<int>(kind), static_cast<int>(unit), player});
  }
  for (const auto& [effect, teams] : effects) {
    others.push_back({effect.kind, static_cast<int>(effect.source), static_cast<int>(effect.target),
                      effect.to.has_value(), static_cast<int>(effect.ticks),
                      static_cast<int>(teams)});
    others.emplace_back(effect.values.begin(), effect.values.end());
  }
}

Recording record(const std::shared_ptr<const Scenario>& scenario, const std::vector<Note>& notes) {
  const auto disk = std::make_shared<Disk>();
  Match match = Match::create(scenario, {}).value();
  const Simulation& simulation = match.simulation();
  match.record_to(Disk::sink(disk));
  Recording made{.moments = {Moment::of(simulation)}};
  while (!match.over()) {
    for (const Note& note : notes) {
      if (note.tick == simulation.tick()) match.recorder()->note(note);
    }
    match.step();
    made.moments.push_back(Moment::of(simulation));
  }
  if (!match.finish(simulation.outcome()->reason)->wait()) throw std::runtime_error("not written");
  made.bytes = disk->bytes;
  made.hash = simulation.hash().whole;
  return made;
}

const Recording& golden_recording() {
  static const Recording recording = record(golden_scenario(), {{0, NoteKind::Joined, 1, "Ada"}});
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
