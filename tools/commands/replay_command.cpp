#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ctime>

#include "tickmarch/server/log/escape.h"
#include "tickmarch/tools/commands/replay_jobs.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

using server::Replay;

// One fact, for people and for programs.
struct Fact {
  std::string_view key;
  std::string text, json;
};

Fact text_fact(std::string_view key, std::string_view text) {
  return {key, server::printable(text), json_text(text)};
}

template <class Plain>
Fact plain_fact(std::string_view key, Plain value) {
  return {key, fmt::format("{}", value), fmt::format("{}", value)};
}

std::string utc_text(std::time_t unix_s) {
  std::tm parts{};
  std::array<char, 64> text{};
  if (gmtime_r(&unix_s, &parts) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::vector<Fact> facts_of_start(const server::ReplayStart& start, sim::Tick ticks) {
  const sim::Setup& setup = start.scenario->setup;
  return {text_fact("map", start.scenario->map_name),
          plain_fact("width", setup.map.terrain.width()),
          plain_fact("height", setup.map.terrain.height()),
          text_fact("graph", setup.graph == sim::Graph::Grid ? "grid" : "navmesh"),
          text_fact("mode", start.mode),
          plain_fact("units", setup.units.size()),
          text_fact("started", utc_text(start.started_unix_s)),
          text_fact("release", start.product_version),
          plain_fact("simulation_version", start.simulation_version),
          plain_fact("verifiable", start.simulation_version == sim::kSimulationVersion),
          plain_fact("ticks_per_second", setup.ticks_per_second),
          plain_fact("seconds", std::round(ticks * 100.0 / setup.ticks_per_second) / 100)};
}

Outcome info(const Arguments& arguments) {
  const Result<Replay> replay = Replay::open(arguments.text("file"));
  if (!replay) return fail(replay.error());
  const server::ReplaySummary summary = replay->summarise();
  std::vector<Fact> facts;
  if (replay->start()) facts = facts_of_start(*replay->start(), summary.ticks);

  std::vector<std::string> players, players_json, damage_json;
  for (const server::Note& note : summary.players) {
    players.push_back(fmt::format("{} {}", note.player, json_text(note.name)));
    players_json.push_back(
        fmt::format(R"({{"player": {}, "name": {}}})", note.player, json_text(note.name)));
  }
  damage_json.reserve(summary.damage.size());
  for (const std::string& damage : summary.damage) damage_json.push_back(json_text(damage));
  const auto joined = [](const auto& list, const char* between) {
    return fmt::format("{}", fmt::join(list, between));
  };
  facts.insert(
      facts.end(),
      {plain_fact("ticks", summary.ticks),
       summary.hash ? text_fact("hash", server::hash_text(*summary.hash))
                    : Fact{"hash", "", "null"},
       plain_fact("orders", summary.orders),
       plain_fact("edits", summary.edits),
       {"players", joined(players, ", "), "[" + joined(players_json, ", ") + "]"},
       plain_fact("complete", summary.end_reason.has_value()),
       {"result", server::printable(summary.end_reason.value_or("")),
        summary.end_reason ? "{\"reason\": " + json_text(*summary.end_reason) + "}" : "null"},
       plain_fact("bytes", replay->size()),
       {"damage", joined(summary.damage, "; "), "[" + joined(damage_json, ", ") + "]"}});

  std::vector<std::string> members;
  for (const Fact& fact : facts) {
    members.push_back(fmt::format("\"{}\": {}", fact.key, fact.json));
    if (!arguments.on("json") && !fact.text.empty()) fmt::print("{:<19} {}\n", fact.key, fact.text);
  }
  if (arguments.on("json")) fmt::print("{{{}}}\n", fmt::join(members, ", "));
  return {};
}

Outcome verify(const Arguments& arguments) {
  const Result<std::string> verdict =
      verify_replay(arguments.text("file"), execution_from(arguments));
  if (!verdict) return fail(verdict.error());
  fmt::print("{}\n", *verdict);
  return {};
}

Outcome export_rows(const Arguments& arguments) {
  ExportJob job{.replay = arguments.text("file"),
                .trace = arguments.text("trace"),
                .orders = arguments.text("orders"),
                .events = arguments.text("events"),
                .from_track = arguments.on("track"),
                .execution = execution_from(arguments)};
  job.range.from = static_cast<sim::Tick>(arguments.integer("from-tick"));
  if (arguments.has("to-tick")) job.range.to = static_cast<sim::Tick>(arguments.integer("to-tick"));
  if (job.range.from > job.range.to) return wrong_call("--from-tick is after --to-tick");
  if (const std::string format = arguments.text("format"); format != "auto") {
    job.format = format == "csv" ? Format::Csv : Format::JsonLines;
  }
  const auto same = [](const std::filesystem::path& a, const std::filesystem::path& b) {
    return !a.empty() && a.lexically_normal() == b.lexically_normal();
  };
  if (same(job.trace, job.orders) || same(job.trace, job.events) || same(job.orders, job.events)) {
    return wrong_call("each output needs a file of its own");
  }
  if (job.trace.empty() && job.orders.empty() && job.events.empty()) {
    return wrong_call("name at least one of --trace, --orders and --events");
  }
  return export_replay(job);
}

Command export_command(const Setting& file) {
  const auto tick = [](std::string_view name, std::string_view help) {
    return integer_setting(name, help, "", 0, server::kMaxTicks);
  };
  return {.name = "export",
          .summary = "Write positions, orders or events as CSV or JSON Lines",
          .details =
              "An output named - is stdout.\n\nExample:\n"
              "  tickmarch replay export match.tmr --trace units.csv --to-tick 1200",
          .settings = {file,
                       {"trace", "Every unit at every tick", Kind::Path},
                       {"orders", "The orders that were accepted", Kind::Path},
                       {"events", "Joins, leaves, edits and arrivals", Kind::Path},
                       tick("from-tick", "The first tick to write"),
                       tick("to-tick", "The last tick to write"),
                       {.name = "format",
                        .help = "With auto, JSON Lines for .jsonl files and else CSV",
                        .kind = Kind::Choice,
                        .choices = {"auto", "csv", "jsonl"}},
                       {"track", "Do not simulate: faster, and within 1/8 cell", Kind::Switch},
                       threads_setting()},
          .run = export_rows};
}

}  // namespace

Command replay_command() {
  const Setting file{
      .name = "file", .help = "A replay", .kind = Kind::Path, .positional = true, .required = true};
  return {.name = "replay",
          .summary = "Use a logged match",
          .subcommands = {
              {.name = "info",
               .summary = "Show the map, players, length and result, without simulating",
               .settings = {file, {"json", "Print one JSON object", Kind::Switch}},
               .run = info},
              {.name = "verify",
               .summary = "Simulate the match again and check the hash of every tick",
               .details = "A file that is cut short passes up to the cut. A damaged one fails.",
               .settings = {file, threads_setting()},
               .run = verify},
              export_command(file)}};
}

}  // namespace tickmarch::tools
