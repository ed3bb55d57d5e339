// Where the page's match comes from.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/client.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

// The bridge calls one member at a time.
class PageSource {
 public:
  virtual ~PageSource() = default;

  // Often, whether or not a page is open. It takes a few milliseconds at most.
  virtual void poll() {}
  virtual void write(SyncResponse& response, const SyncRequest& sync) = 0;
  // May throw server::JsonError.
  virtual Result<void> command(std::string_view /*name*/, const server::Json& /*json*/) {
    return fail("there is no such command");
  }
};

// Returns once it has joined.
Result<std::unique_ptr<PageSource>> live_source(const std::string& address,
                                                const net::ClientOptions& options,
                                                const std::atomic<bool>& stop);
Result<std::unique_ptr<PageSource>> replay_source(const std::filesystem::path& file);

}  // namespace tickmarch::tools
