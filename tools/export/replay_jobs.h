#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tickmarch/tools/export/log_rows.h"

namespace tickmarch::tools {

// A sentence on what was verified. Errors begin with the path.
Result<std::string> verify_replay(const std::filesystem::path& file, sim::Execution execution);

struct ExportJob {
  std::filesystem::path replay;
  std::filesystem::path trace, orders, chat, events;  // each may be empty
  TickRange range;
  std::optional<RowFormat> format;  // else by the ending of each file
  bool from_track = false;          // even if the replay could be simulated
  sim::Execution execution;
};

// Of a damaged replay it writes what is left, and then fails.
Result<void> export_replay(const ExportJob& job);

}  // namespace tickmarch::tools
