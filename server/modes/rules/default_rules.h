// The built-in rules: default.toml, compiled into the program.
#pragma once

#include <string_view>

#include "tickmarch/server/game/rules/rules_file.h"

namespace tickmarch::server {

SharedRules default_rules();
std::string_view default_rules_text();  // TOML

}  // namespace tickmarch::server
