// From the words of a call, the environment and a config file to checked arguments.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

struct Given {
  std::vector<std::string> texts;
  std::string origin;  // for messages: "--threads", "TICKMARCH_THREADS" or "a.toml:3: threads"
};
using GivenSettings = std::map<std::string_view, Given>;  // by the setting's name

std::string flag_of(const Setting& setting);
std::string variable_of(const Setting& setting);
std::string key_of(const Setting& setting);
std::string_view default_of(const Setting& setting);

Result<GivenSettings> read_config(const Command& command, const std::filesystem::path& file);

// Fills in what `flags` leaves open, checks every value and runs the command.
Outcome run_with(const Command& command, GivenSettings flags);

}  // namespace tickmarch::tools
