#include <fmt/core.h>

#include <optional>

#include "tickmarch/server/match/durations.h"
#include "tickmarch/server/match/match.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/commands/shared_settings.h"
#include "tickmarch/tools/export/trace.h"

namespace tickmarch::tools {
namespace {

server::Durations play(server::Match& match, std::optional<Output>& output) {
  using Clock = std::chrono::steady_clock;
  std::optional<TraceWriter> trace;
  if (output) trace.emplace(*output, match.simulation()).write(match.simulation());
  server::Durations times;
  Progress progress("running", match.scenario().ticks);
  while (!match.over() && !(output && output->failed())) {
    const Clock::time_point start = Clock::now();
    match.step();
    times.add(Clock::now() - start);
    if (trace) trace->write(match.simulation());
    progress.show(match.world().tick());
  }
  return times;
}

void report(std::FILE* stream, const sim::World& world, const server::Durations& times) {
  const std::vector<std::uint64_t> waits = world.path_stats().waits;
  fmt::print(stream,
             R"({{"ticks": {}, "units": {}, "hash": "{}", )"
             R"("tick_ms": {{"mean": {:.6f}, "p50": {:.6f}, "p99": {:.6f}, "max": {:.6f}}}, )"
             R"("path_wait_ticks": {{"p50": {}, "p99": {}, "max": {}}}}})"
             "\n",
             world.tick(), world.units().size(), server::hash_text(world.hash().whole),
             times.mean_ms(), times.percentile_ms(0.5), times.percentile_ms(0.99), times.max_ms(),
             server::percentile(waits, 0.5), server::percentile(waits, 0.99),
             server::percentile(waits, 1));
}

Outcome run(const Arguments& arguments) {
  const std::string file = arguments.text("scenario"), trace = arguments.text("trace");
  const std::filesystem::path replay = arguments.text("record");
  if (!trace.empty() &&
      std::filesystem::path(trace).lexically_normal() == replay.lexically_normal()) {
    return wrong_call("--trace and --record name the same file");
  }
  Result<server::Scenario> scenario = server::load_scenario(file, loading_from(arguments));
  if (!scenario) return fail(scenario.error());
  Result<server::Match> match = server::Match::create(
      std::make_shared<const server::Scenario>(std::move(*scenario)), execution_from(arguments));
  if (!match) return fail(file + ": " + match.error());

  Result<std::unique_ptr<server::Sink>> sink = nullptr;
  if (!replay.empty()) sink = server::create_file(replay);
  if (!sink) return fail(sink.error());
  std::optional<Output> output;
  if (!trace.empty()) {
    Result<Output> created = Output::create(trace, format_of(trace), file);
    if (std::error_code ignored; !created && *sink) std::filesystem::remove(replay, ignored);
    if (!created) return fail(created.error());
    output = std::move(*created);
  }
  if (*sink) match->record_to(std::move(*sink));

  const server::Durations times = play(*match, output);
  if (const auto recorder =
          match->finish(match->over() ? match->simulation().outcome()->reason : "stopped")) {
    if (auto written = recorder->wait(); !written) return written;
  }
  if (auto closed = output ? output->close() : Result<void>(); !closed) return closed;
  report(trace == "-" ? stderr : stdout, match->world(), times);
  return {};
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Step a scenario as fast as possible, with no network",
      .details =
          "Prints the final hash, the tick times and the waits for paths as JSON.\n\n"
          "Example:\n  tickmarch run gap.json --trace gap.csv --record gap.tmr",
      .settings = {{.name = "scenario",
                    .help = "A scenario in JSON",
                    .kind = Kind::Path,
                    .positional = true,
                    .required = true},
                   {.name = "trace",
                    .help = "Write every unit at every tick, as .csv or .jsonl",
                    .kind = Kind::Path},
                   {.name = "record", .help = "Write a replay to a new file", .kind = Kind::Path},
                   graph_setting(),
                   threads_setting()},
      .run = run};
}

}  // namespace tickmarch::tools
