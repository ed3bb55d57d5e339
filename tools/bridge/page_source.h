#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/client.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

// Supplies the page with a live match or a replay. The bridge never calls two members at once.
class PageSource {
 public:
  virtual ~PageSource() = default;

  // Called every few milliseconds, whether or not a page is open. It must return quickly.
  virtual void poll() {}
  virtual void write(SyncResponse& response, const SyncRequest& sync) = 0;
  // Handles a POST to /api/NAME. It may throw server::JsonError.
  virtual Result<void> command(std::string_view /*name*/, const server::Json& /*json*/) {
    return fail("there is no such command");
  }
};

// Blocks until the client has joined or failed to.
Result<std::unique_ptr<PageSource>> live_source(const std::string& address,
                                                const net::ClientOptions& options,
                                                const std::atomic<bool>& stop);
Result<std::unique_ptr<PageSource>> replay_source(const std::filesystem::path& file);

}  // namespace tickmarch::tools
