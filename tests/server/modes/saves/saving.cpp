#include "tickmarch/tests/server/modes/saves/saving.h"

#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {

SharedRules patched_rules(std::initializer_list<std::pair<std::string, std::string>> changes) {
  std::string text(default_rules_text());
  for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
  return rules_from_toml(text, "patched.toml").value();
}

Match match_of(std::string json, const ModeRegistry& modes) {
  const testing::ScratchFolder folder;
  std::string map = "type octile\nheight 48\nwidth 96\nmap\n";
  for (int row = 0; row < 48; ++row) map += std::string(96, '.') + "\n";
  folder.write("open.map", map);
  json.replace(json.find("MAP"), 3, "open.map");
  return Match::create(std::make_shared<Scenario>(
                           load_scenario(folder.write("scene.json", json), modes).value()),
                       {})
      .value();
}

Match played_by_bots(sim::Tick ticks, std::unique_ptr<Sink> sink, const sim::Execution& execution) {
  NamedMap map = open_map({}, 64, 2, 3).value();
  Match match = Match::create(std::make_shared<Scenario>(plan_match(std::move(map.map), map.name,
                                                                    skirmish::skirmish_mode(),
                                                                    default_rules(), {1, 2}, 3)
                                                             .value()),
                              execution)
                    .value();
  if (sink) match.record_to(std::move(sink));
  BotSeats bots = BotSeats::create(match.simulation(), 2).value();
  while (match.simulation().tick() < ticks) {
    bots.play(match);
    match.step();
  }
  return match;
}

void play(Match& match, int ticks) {
  for (int step = 0; step < ticks; ++step) match.step();
}

Buffer bytes_of(const Match& match) { return encode_save(match.save()).value(); }

Result<Resumed> loaded(const Buffer& bytes, ResumeOptions options, const ModeRegistry& modes) {
  return Replay::from_bytes(bytes).and_then(
      [&](const Replay& replay) { return Match::resume(replay, modes, std::move(options)); });
}

Resumed must_load(const Buffer& bytes, ResumeOptions options, const ModeRegistry& modes) {
  Result<Resumed> resumed = loaded(bytes, std::move(options), modes);
  if (!resumed) throw std::runtime_error(resumed.error());
  return std::move(*resumed);
}

Buffer repacked(const Buffer& bytes, const std::function<void(const Chunk&, Buffer&)>& change) {
  const ChunkFile file = ChunkFile::from_bytes(bytes).value();
  Buffer made = file_signature(), snapshot;
  for (Chunk chunk : file.chunks()) {
    Buffer payload =
        file.unpack(chunk, chunk.kind == ChunkKind::Snapshot && !chunk.full ? snapshot : Buffer())
            .value();
    if (chunk.kind == ChunkKind::Snapshot) snapshot = payload, chunk.full = true;
    change(chunk, payload);
    std::ranges::copy(pack_chunk(chunk, payload).value(), std::back_inserter(made));
  }
  return made;
}

Buffer from_another_simulation(const Buffer& bytes) {
  return repacked(bytes, [](const Chunk& chunk, Buffer& payload) {
    if (chunk.kind == ChunkKind::Snapshot) std::ranges::fill(payload, 0xFF);
    if (chunk.kind != ChunkKind::Start) return;
    ReplayStart start = decode_start(payload).value();
    start.simulation_version = 0;
    payload = encode_start(start);
  });
}

std::vector<std::vector<std::int32_t>> rows_of(const TeamView& view) {
  const UnitFrame& frame = view.frame();
  std::vector<std::vector<std::int32_t>> rows;
  for (std::uint32_t slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == 0) continue;
    rows.push_back({static_cast<std::int32_t>(id_of(slot, frame.generation[slot])),
                    frame.player[slot], frame.type[slot], frame.x[slot], frame.y[slot]});
    for (const auto field : frame.fields) rows.back().push_back(field[slot]);
  }
  rows.emplace_back(view.terrain().cells().begin(), view.terrain().cells().end());
  return rows;
}

}  // namespace tickmarch::server
