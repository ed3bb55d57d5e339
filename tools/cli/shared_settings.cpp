#include "tickmarch/tools/cli/shared_settings.h"

#include <algorithm>
#include <thread>

#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {

Setting integer_setting(std::string_view name, std::string_view help, std::string_view fallback,
                        double low, double high) {
  return {name, help, Kind::Integer, "", fallback, low, high};
}

Setting choice_setting(std::string_view name, std::string_view help,
                       std::vector<std::string_view> choices) {
  return {.name = name, .help = help, .kind = Kind::Choice, .choices = std::move(choices)};
}

Setting file_argument(std::string_view name, std::string_view help, bool required) {
  return {.name = name, .help = help, .kind = Kind::Path, .positional = true, .required = required};
}

Setting mode_setting(std::string_view help) {
  Setting setting = choice_setting("mode", help, server::program_modes().names());
  setting.file_ending = server::kScriptEnding;
  return setting;
}

Setting seed_setting() { return integer_setting("seed", "Random seed", "1", 0, INT32_MAX); }

Setting threads_setting() {
  return integer_setting("threads", "Simulation threads; 0 means one per core, up to 8", "0", 0,
                         sim::kMaxThreads);
}

sim::Execution execution_from(const Arguments& arguments) {
  const auto asked = arguments.integer<int>("threads");
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return {.threads = asked > 0 ? asked : std::clamp(cores, 1, 8)};
}

Setting graph_setting() {
  return choice_setting("graph", "The pathfinding graph; with auto, the scenario or map decides",
                        {"auto", "grid", "navmesh"});
}

server::LoadOptions loading_from(const Arguments& arguments) {
  server::LoadOptions loading{.threads = execution_from(arguments).threads};
  if (const std::string graph = arguments.text("graph"); graph != "auto") {
    loading.graph = graph == "grid" ? sim::Graph::Grid : sim::Graph::Navmesh;
  }
  return loading;
}

Setting bot_level_setting() {
  return choice_setting("bot-level", "The bots' difficulty in a skirmish",
                        {server::kBotLevelNames.begin(), server::kBotLevelNames.end()});
}

server::BotLevel bot_level_from(const Arguments& arguments) {
  return arguments.text("bot-level") == "easy" ? server::BotLevel::Easy : server::BotLevel::Hard;
}

std::optional<std::uint64_t> parse_id(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  return parse_number<std::uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
}

}  // namespace tickmarch::tools
