#include "tickmarch/tools/export/replay_jobs.h"

#include <fmt/format.h>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/text.h"
#include "tickmarch/tools/export/trace.h"

namespace tickmarch::tools {
namespace {

using server::Replay;

Result<void> check_track(const Replay& replay) {
  server::TrackPlayer track(replay);
  bool more = track.seek(0);
  while (more) more = track.next();
  if (!track.damage().empty()) return fail(track.damage());
  return {};
}

Result<std::string> verify(const Replay& replay, const sim::Execution& execution) {
  const server::ReplaySummary summary = replay.summarise();
  if (!summary.damage.empty()) return fail(joined(summary.damage, "; "));
  if (!replay.start()) return std::string("verified 0 ticks; the file is cut short there");
  Result<server::LogPlayer> log =
      server::LogPlayer::create(replay, server::program_modes(), execution);
  if (!log) return fail(log.error());
  Progress progress("verifying", summary.ticks);
  for (Result<bool> more = true; !more || *more; more = log->step()) {
    if (!more) return fail(more.error());
    if (auto same = log->check_snapshots(); !same) return fail(same.error());
    progress.show(log->simulation().tick());
  }
  if (auto playable = check_track(replay); !playable) return fail(playable.error());
  return fmt::format("verified {} ticks, to hash {}{}", log->simulation().tick(),
                     server::hash_text(log->simulation().hash().whole),
                     summary.end ? "" : "; the file is cut short there");
}

Result<void> trace_by_simulating(const Replay& replay, const ExportJob& job, OutputFile& output) {
  Result<server::LogPlayer> log =
      server::LogPlayer::create(replay, server::program_modes(), job.execution, job.range.from);
  if (!log) return fail(log.error());
  const server::Simulation& simulation = log->simulation();
  TraceWriter trace(output, simulation.scenario());
  Progress progress("exporting", std::min(job.range.to, replay.last_tick()));
  for (Result<bool> more = true;; more = log->step()) {
    if (!more) return fail(more.error() + "; --track exports it without simulating");
    if (*more && job.range.contains(simulation.tick())) trace.write(simulation);
    if (!*more || simulation.tick() >= job.range.to || output.failed()) return {};
    progress.show(simulation.tick());
  }
}

Result<void> trace_from_track(const Replay& replay, TickRange range, OutputFile& output) {
  const server::ReplayStart start =
      replay.start().value_or(server::ReplayStart{std::make_shared<server::Scenario>()});
  TraceWriter trace(output, *start.scenario, start.state_names);
  server::TrackPlayer track(replay);
  Progress progress("exporting", std::min(range.to, replay.last_tick()) - range.from);
  for (bool more = track.seek(range.from); more && track.tick() <= range.to && !output.failed();
       more = track.next()) {
    trace.write(track.tick(), track.units());
    progress.show(track.tick() - range.from);
  }
  if (!track.damage().empty()) return fail(track.damage() + "; the rest was exported");
  return {};
}

}  // namespace

Result<std::string> verify_replay(const std::filesystem::path& file,
                                  const sim::Execution& execution) {
  const Result<Replay> replay = Replay::open(file);
  if (!replay) return fail(replay.error());
  return verify(*replay, execution).map_error([&](const auto& why) {
    return file.string() + ": " + why;
  });
}

Result<std::string> save_from_replay(const std::filesystem::path& file,
                                     std::optional<sim::Tick> tick,
                                     const std::filesystem::path& output,
                                     const sim::Execution& execution) {
  if (std::error_code ignored; std::filesystem::exists(output, ignored))
    return fail(output.string() + ": exists, and is not overwritten");
  const Result<Replay> replay = Replay::open(file);
  if (!replay) return fail(replay.error());
  Result<server::Resumed> resumed = server::Match::resume(*replay, server::program_modes(),
                                                          {.tick = tick, .execution = execution});
  if (!resumed) return fail(file.string() + ": " + resumed.error());
  server::SavedMatch saved = resumed->match.save();
  saved.bots = std::move(resumed->bots);
  return server::encode_save(std::move(saved))
      .and_then([&](const server::Buffer& bytes) { return server::replace_file(output, bytes); })
      .map([&] { return resumed->lost; });
}

Result<void> export_replay(const ExportJob& job) {
  const Result<Replay> replay = Replay::open(job.replay);
  if (!replay) return fail(replay.error());
  const auto refuse = [&](const std::string& why) {
    return fail(job.replay.string() + ": " + why);
  };
  if (job.range.from > replay->last_tick()) {
    return refuse(fmt::format("it ends at tick {}", replay->last_tick()));
  }
  const std::vector<std::string> damage = replay->summarise().damage;
  const bool simulates =
      !job.from_track && damage.empty() && server::can_simulate(*replay, server::program_modes());
  if (!simulates && !job.from_track && !job.trace.empty()) {
    fmt::print(stderr, "The replay cannot be simulated, so positions come from its track.\n");
  }

  Result<void> traced;
  for (const std::filesystem::path* file :
       {&job.trace, &job.orders, &job.chat, &job.events, &job.effects}) {
    if (file->empty()) continue;
    Result<OutputFile> output =
        OutputFile::create(*file, job.format.value_or(format_of(*file)), job.replay);
    if (!output) return fail(output.error());
    if (file == &job.orders) {
      write_orders(*replay, job.range, *output);
    } else if (file == &job.chat) {
      write_chat(*replay, job.range, *output);
    } else if (file == &job.events) {
      write_events(*replay, job.range, *output);
    } else if (file == &job.effects) {
      write_effects(*replay, job.range, *output);
    } else {
      traced = simulates ? trace_by_simulating(*replay, job, *output)
                         : trace_from_track(*replay, job.range, *output);
    }
    if (auto closed = output->close(); !closed) return closed;
  }
  if (!damage.empty()) return refuse(damage.front() + "; the rest was exported");
  if (!traced) return refuse(traced.error());
  return {};
}

}  // namespace tickmarch::tools
