// The bridge's HTTP server. Its API acts in the player's name, so only the page may call it: it
// listens on loopback, and checks Host and Origin against DNS rebinding and cross-site requests.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "tickmarch/server/hosting/http/listener.h"

namespace tickmarch::tools {

inline constexpr std::size_t kMaxPostBytes = 4 << 20;  // an order for every unit fits

class PageServer {
 public:
  // Answers a POST to /api/NAME, on any thread. An error is sent as text, with status 400.
  using Api = std::function<Result<std::string>(std::string_view name, std::string_view json)>;

  // Port 0 picks a free one.
  static Result<std::unique_ptr<PageServer>> open(int port, Api api);
  // The API is never called after the destructor returns.
  ~PageServer();

  int port() const;
  std::string url() const;

 private:
  struct Shared;  // with the HTTP threads

  std::shared_ptr<Shared> shared_;
  std::unique_ptr<server::HttpListener> listener_;
};

}  // namespace tickmarch::tools
