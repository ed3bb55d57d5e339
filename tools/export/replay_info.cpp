// The report of `replay info`, which replay_jobs.h declares.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/text.h"
#include "tickmarch/tools/export/replay_jobs.h"

namespace tickmarch::tools {
namespace {

using server::json_text;

// One entry of the report, as text and as JSON. An entry with empty text appears only in JSON.
struct InfoField {
  std::string_view key;
  std::string text, json;
};

InfoField text_field(std::string_view key, std::string_view text) {
  return {key, server::printable(text), json_text(text)};
}

template <class Plain>
InfoField plain_field(std::string_view key, Plain value) {
  return {key, fmt::format("{}", value), fmt::format("{}", value)};
}

std::string utc_text(std::time_t unix_s) {
  std::tm parts{};
  std::array<char, 64> text{};
  if (gmtime_r(&unix_s, &parts) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::vector<InfoField> start_fields(const server::Replay& replay, sim::Tick ticks) {
  const server::ReplayStart& start = *replay.start();
  const sim::Setup& setup = start.scenario->setup;
  const std::vector<std::string>& sides = start.scenario->mode.sides;
  return {
      text_field("map", start.scenario->map_name),
      plain_field("width", setup.map.terrain.width()),
      plain_field("height", setup.map.terrain.height()),
      plain_field("map_objects", setup.map.objects.size()),
      text_field("graph", setup.graph == sim::Graph::Grid ? "grid" : "navmesh"),
      text_field("mode", start.scenario->mode.name),
      plain_field("mode_version", start.scenario->mode.version),
      {"sides", joined(sides, ", ", server::printable), "[" + joined(sides, ", ", json_text) + "]"},
      plain_field("fog", start.scenario->fog),
      plain_field("seed", start.scenario->seed),
      plain_field("units", setup.units.size()),
      text_field("started", start.started_unix_s != 0 ? utc_text(start.started_unix_s) : ""),
      text_field("release", start.product_version),
      plain_field("simulation_version", start.simulation_version),
      plain_field("snapshot_layout", start.snapshot_layout),
      plain_field("verifiable", server::can_simulate(replay, server::program_modes()).has_value()),
      plain_field("first_tick", replay.first_tick()),
      plain_field("from_snapshot", start.snapshot_tick.has_value()),
      plain_field("ticks_per_second", setup.ticks_per_second),
      plain_field("seconds", std::round(ticks * 100.0 / setup.ticks_per_second) / 100)};
}

// A seat's options as text and as JSON, each after a comma. Both are empty if there are no choices.
InfoField picks_of(const server::Replay& replay, sim::PlayerId player) {
  if (!replay.start() || player > replay.start()->player_count) return {};
  const server::Scenario& scenario = *replay.start()->scenario;
  InfoField picks;
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < scenario.mode.choices.size(); ++i) {
    const game::Choice& choice = scenario.mode.choices[i];
    const std::string& option = choice.options[server::option_chosen(scenario, player, i)];
    picks.text += ", " + server::printable(option);
    keys.push_back(json_text(choice.name) + ": " + json_text(option));
  }
  if (!keys.empty()) picks.json = R"(, "picks": {)" + joined(keys) + '}';
  return picks;
}

InfoField players_field(const server::Replay& replay, std::vector<server::ReplaySeat> seats) {
  // A scenario's players have no names unless someone joined.
  for (sim::PlayerId player = 1; replay.start() && player <= replay.start()->player_count;
       ++player) {
    const auto next = std::ranges::lower_bound(seats, player, {}, &server::ReplaySeat::player);
    if (next == seats.end() || next->player != player) seats.insert(next, {player});
  }
  std::vector<std::string> texts, objects;
  for (const auto& [player, name, bot] : seats) {
    const int team = replay.start() ? replay.start()->scenario->setup.team_of(player) : player;
    const InfoField picks = picks_of(replay, player);
    texts.push_back(fmt::format("{}{} (team {}{}{})", player,
                                name.empty() ? "" : " " + json_text(name), team, bot ? ", bot" : "",
                                picks.text));
    objects.push_back(fmt::format(R"({{"player": {}, "name": {}, "team": {}, "bot": {}{}}})",
                                  player, json_text(name), team, bot, picks.json));
  }
  return {"players", joined(texts), "[" + joined(objects) + "]"};
}

InfoField result_field(const std::optional<server::ReplayEnd>& end) {
  if (!end) return {"result", "", "null"};
  try {
    const server::JsonDocument document(end->result_json);
    const server::Json result(document);
    std::vector<int> winners;
    for (const server::Json& winner : result["winners"].items()) {
      winners.push_back(winner.integer(1, sim::kMaxPlayers));
    }
    const char* label = winners.empty()       ? ""
                        : winners.size() == 1 ? " for player "
                                              : " for players ";
    const std::optional<server::Json> error = result.find("error");
    return {"result",
            server::printable(result["reason"].text()) + label + joined(winners) +
                (error ? ": " + server::printable(error->text()) : ""),
            result.dump()};
  } catch (const server::JsonError&) {
    // The match was stopped, and has no outcome.
    return {"result", server::printable(end->reason),
            "{\"reason\": " + json_text(end->reason) + "}"};
  }
}

}  // namespace

std::string replay_info_text(const server::Replay& replay, bool as_json) {
  const server::ReplaySummary summary = replay.summarise();
  std::vector<InfoField> fields;
  if (replay.start()) fields = start_fields(replay, summary.ticks);
  fields.insert(fields.end(), {plain_field("ticks", summary.ticks),
                               summary.hash ? text_field("hash", server::hash_text(*summary.hash))
                                            : InfoField{"hash", "", "null"},
                               plain_field("orders", summary.orders),
                               plain_field("edits", summary.edits),
                               players_field(replay, summary.players),
                               plain_field("complete", summary.end.has_value()),
                               result_field(summary.end),
                               plain_field("bytes", replay.size()),
                               plain_field("snapshots", summary.snapshots),
                               plain_field("snapshot_bytes", summary.snapshot_bytes),
                               {"damage", joined(summary.damage, "; "),
                                "[" + joined(summary.damage, ", ", json_text) + "]"}});

  std::vector<std::string> parts;
  for (const InfoField& field : fields) {
    if (as_json) parts.push_back(fmt::format("\"{}\": {}", field.key, field.json));
    if (!as_json && !field.text.empty())
      parts.push_back(fmt::format("{:<19} {}", field.key, field.text));
  }
  return as_json ? "{" + joined(parts) + "}\n" : joined(parts, "\n") + "\n";
}

}  // namespace tickmarch::tools
