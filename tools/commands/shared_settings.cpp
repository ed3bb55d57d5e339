#include "tickmarch/tools/commands/shared_settings.h"

#include <algorithm>
#include <thread>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::tools {

Setting threads_setting() {
  return {.name = "threads",
          .help = "Threads for the simulation; 0 is one a core, up to 8",
          .kind = Kind::Integer,
          .fallback = "0",
          .high = sim::kMaxThreads};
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
  if (!text) return text;
  maps::LineReader lines(*text);
  const auto secret = lines.next();
  if (!secret) return fail(file.string() + ": is empty");
  if (lines.next()) return fail(file.string() + ": has more than one line");
  return std::string(*secret);
}

}  // namespace tickmarch::tools
