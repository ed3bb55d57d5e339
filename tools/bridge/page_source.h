#pragma once

#include <filesystem>
#include <memory>

#include "tickmarch/maps/result.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

// Supplies the page with a replay. One thread at a time may use it.
class PageSource {
 public:
  virtual ~PageSource() = default;

  virtual void write(SyncResponse& response, const SyncRequest& sync) = 0;
};

Result<std::unique_ptr<PageSource>> replay_source(const std::filesystem::path& file);

}  // namespace tickmarch::tools
