// Shorthands for declaring settings, and the settings that several commands share.
#pragma once

#include <optional>

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/modes/bots/bot.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

Setting integer_setting(std::string_view name, std::string_view help, std::string_view fallback,
                        double low, double high);
// The first choice is the default.
Setting choice_setting(std::string_view name, std::string_view help,
                       std::vector<std::string_view> choices);
// A path that is given by position, not by a flag.
Setting file_argument(std::string_view name, std::string_view help, bool required = true);

// One of the program's modes, or a script.
Setting mode_setting(std::string_view help);

Setting seed_setting();

Setting threads_setting();
sim::Execution execution_from(const Arguments& arguments);

Setting graph_setting();
server::LoadOptions loading_from(const Arguments& arguments);  // needs "graph" and "threads"

Setting bot_level_setting();
server::BotLevel bot_level_from(const Arguments& arguments);

// Parses a 64-bit id, in decimal or in hexadecimal after "0x".
std::optional<std::uint64_t> parse_id(std::string_view text);

}  // namespace tickmarch::tools
