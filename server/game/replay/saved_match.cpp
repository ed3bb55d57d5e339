#include "tickmarch/server/game/replay/saved_match.h"

namespace tickmarch::server {

SavedMatch copy_for_saving(const MatchState& state, const Roster& roster) {
  const Simulation& simulation = state.simulation;
  SavedMatch saved{
      opening_of(simulation, TrackSampler(simulation.units(), simulation.scenario().fog), true)};
  Batch& batch = saved.batch;
  batch.stretch.label.first_tick = simulation.tick();
  batch.capture(simulation);
  roster.write(batch.stretch);
  batch.snapshot = take_snapshot(state);
  batch.save = Save{situation_of(state)};
  return saved;
}

Result<Buffer> encode_save(SavedMatch saved) {
  Result<Buffer> file;
  ReplayEncoder encoder(std::move(saved.opening), [&](Result<Buffer> bytes) {
    if (file && !bytes) file = fail(bytes.error());
    if (file) file->insert(file->end(), bytes->begin(), bytes->end());
    return file.has_value();
  });
  if (saved.batch.save) saved.batch.save->bots = std::move(saved.bots);
  encoder.begin();
  encoder.encode(saved.batch);
  encoder.end({"saved"});
  return file;
}

}  // namespace tickmarch::server
