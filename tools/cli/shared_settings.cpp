#include "tickmarch/tools/cli/shared_settings.h"

#include <algorithm>
#include <thread>

#include "tickmarch/maps/formats/text.h"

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

server::Loading loading_from(const Arguments& arguments) {
  server::Loading loading{.threads = execution_from(arguments).threads};
  if (const std::string graph = arguments.text("graph"); graph != "auto") {
    loading.graph = graph == "grid" ? sim::Graph::Grid : sim::Graph::Navmesh;
  }
  return loading;
}

Result<std::string> read_secret(const std::filesystem::path& file) {
  constexpr std::size_t kMaxSecretFileBytes = 4096;
  const Result<std::string> text = maps::read_text_file(file, kMaxSecretFileBytes);
  if (!text) return fail(text.error());
  maps::LineReader lines(*text);
  const auto secret = lines.next();
  if (!secret) return fail(file.string() + ": is empty");
  if (lines.next()) return fail(file.string() + ": has more than one line");
  return std::string(*secret);
}

}  // namespace tickmarch::tools
