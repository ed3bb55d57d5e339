// Inputs are replay files. Most changes are made inside a chunk, which is then packed again, or
// none would get past the checksums.
#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/game/replay/rebuild.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tests/fuzz/targets.h"

namespace tickmarch::server {
namespace {

// What TrackPlayer promises to viewers.
bool fits(const TrackPlayer& track, const ReplayStart& start) {
  const UnitTable units = track.units();
  bool good = units.fields.size() == start.scenario->mode.unit_fields.size() &&
              track.player_fields(1).size() == start.scenario->mode.player_fields.size();
  for (const auto field : units.fields) good &= field.size() == units.size();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    good &= units.player[slot] == 0 || (track.ground().contains(cell_of(units.at(slot))) &&
                                        units.type[slot] < start.scenario->setup.unit_types.size());
  }
  for (const auto cells : track.ground_changes()) good &= track.ground().contains(cells);
  return good;
}

}  // namespace
}  // namespace tickmarch::server

namespace tickmarch::fuzz {

void replay(Input input) {
  using namespace server;
  const auto read = Replay::open(scratch_file("replay", as_text(input)));
  if (!read) return;
  const ReplaySummary summary = read->summarise();
  TrackPlayer track(*read);
  for (bool more = track.seek(0); more; more = track.next()) {
    require(track.tick() <= summary.ticks && (!read->start() || fits(track, *read->start())));
  }
  track.seek(summary.ticks / 2);
  require(read->timeline().points.size() <= kMaxTimelinePoints);
}

// Simulates whatever setup and orders the file holds, until a hash differs.
void verify(Input input) {
  const auto read = server::Replay::open(scratch_file("replay", as_text(input)));
  if (!read) return;
  if (auto player = server::LogPlayer::create(*read, server::program_modes()))
    std::ignore = player->seek(60);
  if (read->start())
    std::ignore =
        server::rebuild_situation(*read, std::min(read->first_tick() + 40, read->last_tick()));
}

// Loads the file's last tick as it is, and migrates it to other rules and to a later version of its
// mode.
void save(Input input) {
  using namespace server;
  static const SharedRules kOtherRules =
      rules_from_json(R"({"custom":{"patch":2},)" + program_modes().default_rules()->json.substr(1))
          .value();
  const auto read = Replay::from_bytes({input.begin(), input.end()});
  if (!read || !read->start() || read->last_tick() - read->first_tick() > 200) return;
  std::array<ResumeOptions, 3> ways;
  ways[1].rules = kOtherRules;
  if (auto mode = program_modes().open_recorded(read->start()->scenario->mode))
    ++ways[2].mode.emplace(std::move(*mode)).version;
  for (ResumeOptions& way : ways) {
    Result<Resumed> resumed = Match::resume(*read, program_modes(), std::move(way));
    if (!resumed) continue;
    try {
      for (int step = 0; step < 12; ++step) resumed->match.step();
      require(encode_save(resumed->match.save()).has_value());
    } catch (const std::exception&) {
      continue;  // a mode may end its match with an error
    }
  }
}

std::size_t mutate_replay(std::span<std::uint8_t> room, std::size_t size, unsigned seed) {
  using namespace server;
  std::uint8_t* const data = room.data();
  const std::size_t most = room.size();
  Random random(seed);
  const auto file = ChunkFile::open(scratch_file("replay", as_text(room.first(size))));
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

}  // namespace tickmarch::fuzz
