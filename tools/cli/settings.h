// From the words of a call, the environment and a config file to checked arguments.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

struct GivenValue {
  std::vector<std::string> texts;
  std::string origin;  // for messages: "--threads", "TICKMARCH_THREADS" or "a.toml:3: threads"
};
using GivenSettings = std::map<std::string_view, GivenValue>;  // by the setting's name

std::string flag_of(const Setting& setting);
std::string variable_of(const Setting& setting);
std::string key_of(const Setting& setting);
std::string_view default_of(const Setting& setting);
std::string value_name_of(const Setting& setting);  // empty for a switch
std::string range_of(const Setting& setting);       // empty unless it is a number
std::string help_of(const Setting& setting);        // with its range and default
bool is_in_config(const Setting& setting);

Command serve_declaration();

Result<GivenSettings> read_config(const Command& command, const std::filesystem::path& file);
// A TOML file that gives the same settings. Comments say where each came from.
std::string config_text(const Command& command, const GivenSettings& chosen);

// `arguments` with settings from a still stronger source.
Result<Arguments> override_settings(const Command& command, const Arguments& arguments,
                                    GivenSettings stronger);

// Fills in what `flags` leaves open, checks every value and runs the command. With the switch
// "print-config" on, it prints the settings instead.
ExitStatus resolve_and_run(const Command& command, GivenSettings flags);

}  // namespace tickmarch::tools
