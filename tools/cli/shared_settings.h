// Settings that several commands have.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

Setting integer_setting(std::string_view name, std::string_view help, std::string_view fallback,
                        double low, double high);
Setting seed_setting();

Setting threads_setting();
sim::Execution execution_from(const Arguments& arguments);

Setting graph_setting();
server::Loading loading_from(const Arguments& arguments);  // needs both settings

// The file's text without the white space around it. Errors never repeat the text.
Result<std::string> read_secret(const std::filesystem::path& file);

}  // namespace tickmarch::tools
