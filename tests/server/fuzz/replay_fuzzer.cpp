// Inputs are replay files. Most changes are made inside a chunk, which is then packed again, or
// none would get past the checksums.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/replay/players.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using namespace tickmarch::server;

std::string as_file(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("replay", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  return "/proc/self/fd/" + std::to_string(file);
}

// What TrackPlayer promises to viewers.
bool fits(const TrackPlayer& track, const ReplayStart& start) {
  const UnitTable units = track.units();
  bool good = units.fields.size() == start.mode.unit_fields.size() &&
              track.player_fields(1).size() == start.mode.player_fields.size();
  for (const auto field : units.fields) good &= field.size() == units.size();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    good &=
        units.player[slot] == 0 || (track.ground().contains(tickmarch::cell_of(units.at(slot))) &&
                                    units.type[slot] < start.scenario->setup.unit_types.size());
  }
  for (const auto cells : track.ground_changes()) good &= track.ground().contains(cells);
  return good;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto replay = Replay::open(as_file(data, size));
  if (!replay) return 0;
  const ReplaySummary summary = replay->summarise();
  TrackPlayer track(*replay);
  for (bool more = track.seek(0); more; more = track.next()) {
    if (track.tick() > summary.ticks || (replay->start() && !fits(track, *replay->start())))
      std::abort();
  }
  track.seek(summary.ticks / 2);
  if (replay->timeline().points.size() > kMaxTimelinePoints) std::abort();
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  tickmarch::Random random(seed);
  const auto file = ChunkFile::open(as_file(data, size));
  if (!file || file->chunks().empty() || random.below(10) == 0) {
    return LLVMFuzzerMutate(data, size, most);
  }
  const std::vector<Chunk>& chunks = file->chunks();
  const std::size_t victim = random.below(static_cast<int>(chunks.size()));
  Chunk chunk = chunks[victim];
  Buffer payload = file->unpack(chunk).value_or(Buffer(8));
  if (payload.empty() || random.below(10) == 0) {
    chunk.full = random.below(2) == 0;
    chunk.first_tick += random.between(-1, 1);
    chunk.last_tick += random.between(-1, 1);
  } else {
    payload.resize(LLVMFuzzerMutate(payload.data(), payload.size(), payload.size()));
  }
  Buffer changed = pack_chunk(chunk, payload).value();
  changed.insert(changed.begin(), data, data + chunk.offset);
  // Short files run faster, so what follows is often left out.
  if (victim + 1 < chunks.size() && random.below(2) == 0) {
    changed.insert(changed.end(), data + chunks[victim + 1].offset, data + size);
  }
  if (changed.size() > most) return size;
  return std::ranges::copy(changed, data).out - data;
}
