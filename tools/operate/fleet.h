// A server in an Agones fleet: it reports Ready, waits to be allocated, hosts, and reports
// Shutdown.
#pragma once

#include <atomic>
#include <optional>

#include "tickmarch/server/hosting/admin/admin.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// From AGONES_SDK_HTTP_PORT. Empty if that is unset or --agones is off; no port is ever guessed.
Result<std::optional<std::uint16_t>> sidecar_port(const Arguments& arguments);

// Waits to be allocated, and then calls `host` with the allocation's settings. Sets `stop` if the
// server stays empty. However that ends, Agones is told to shut the server down.
Result<void> serve_in_fleet(std::uint16_t port, const Arguments& arguments,
                            const server::Admin& admin, std::atomic<bool>& stop,
                            const std::function<Result<void>(const Arguments&)>& host);

}  // namespace tickmarch::tools
