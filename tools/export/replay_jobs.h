// The work of `replay verify` and `replay export`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tickmarch/tools/export/log_rows.h"

namespace tickmarch::tools {

// Re-simulates the replay and checks every hash, then decodes its track. Returns a sentence that
// says how much was verified. Errors begin with the path.
Result<std::string> verify_replay(const std::filesystem::path& file, sim::Execution execution);

struct ExportJob {
  std::filesystem::path replay;
  std::filesystem::path trace, orders, chat, events;  // the outputs; an empty path is skipped
  TickRange range;
  std::optional<RowFormat> format;  // if unset, chosen by each file's extension
  bool from_track = false;          // even if the replay could be simulated
  sim::Execution execution;
};

// If the replay is damaged, this writes the parts that survive and then fails.
Result<void> export_replay(const ExportJob& job);

}  // namespace tickmarch::tools
