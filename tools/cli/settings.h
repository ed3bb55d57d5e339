// Resolves a command's settings. It merges flags, the environment and the config file, in that
// order of precedence, checks each value, and fills in the defaults. "Stronger" and "weaker" refer
// to that order.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// A value as the user wrote it, before any check.
struct GivenValue {
  std::vector<std::string> texts;
  std::string origin;  // for messages: "--threads", "TICKMARCH_THREADS" or "a.toml:3: threads"
};
using GivenSettings = std::map<std::string_view, GivenValue>;  // by the setting's name

// A setting's names, such as "--replay-dir", "TICKMARCH_REPLAY_DIR" and "replay_dir". For a
// positional setting, flag_of() gives its placeholder, such as "FILE".
std::string flag_of(const Setting& setting);
std::string variable_of(const Setting& setting);
std::string key_of(const Setting& setting);
std::string_view default_of(const Setting& setting);
std::string value_name_of(const Setting& setting);  // empty for a switch
std::string range_of(const Setting& setting);       // empty unless it is a number
std::string help_of(const Setting& setting);        // with its range and default
bool names_a_file(const Setting& setting, std::string_view text);
bool is_in_config(const Setting& setting);

// The `serve` command, whose config file other commands also read.
Command serve_declaration();

Result<GivenSettings> read_config(const Command& command, const std::filesystem::path& file);
// Returns a TOML file with the same settings. Its comments say where each came from.
std::string config_text(const Command& command, const GivenSettings& chosen);

// Returns `arguments` with `stronger` applied on top, as a fleet's annotations are.
Result<Arguments> override_settings(const Command& command, const Arguments& arguments,
                                    GivenSettings stronger);

// Completes `flags` from the other sources, checks every value and runs the command. If the switch
// "print-config" is on, it prints the settings instead.
ExitStatus resolve_and_run(const Command& command, GivenSettings flags);

}  // namespace tickmarch::tools
