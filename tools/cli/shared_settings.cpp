#include "tickmarch/tools/cli/shared_settings.h"

#include <algorithm>
#include <charconv>
#include <thread>

namespace tickmarch::tools {

Setting integer_setting(std::string_view name, std::string_view help, std::string_view fallback,
                        double low, double high) {
  return {name, help, Kind::Integer, "", fallback, low, high};
}

Setting seed_setting() {
  return integer_setting("seed", "Decides all that is random", "1", 0, INT32_MAX);
}

Setting threads_setting() {
  return integer_setting("threads", "For the simulation; 0 is one a core, up to 8", "0", 0,
                         sim::kMaxThreads);
}

sim::Execution execution_from(const Arguments& arguments) {
  const auto asked = static_cast<int>(arguments.integer("threads"));
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return {.threads = asked > 0 ? asked : std::clamp(cores, 1, 8)};
}

Setting graph_setting() {
  return {.name = "graph",
          .help = "What paths are searched on; auto leaves it to the scenario or the map",
          .kind = Kind::Choice,
          .choices = {"auto", "grid", "navmesh"}};
}

server::LoadOptions loading_from(const Arguments& arguments) {
  server::LoadOptions loading{.threads = execution_from(arguments).threads};
  if (const std::string graph = arguments.text("graph"); graph != "auto") {
    loading.graph = graph == "grid" ? sim::Graph::Grid : sim::Graph::Navmesh;
  }
  return loading;
}

std::optional<std::uint64_t> parse_id(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(is_hex ? 2 : 0);
  std::uint64_t id = 0;
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), id, is_hex ? 16 : 10);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(id)
                                                                   : std::nullopt;
}

}  // namespace tickmarch::tools
