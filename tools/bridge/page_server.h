// HTTP on localhost, for the page and for nobody else: it acts in the player's name.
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
  // The API is not called after this.
  ~PageServer();

  int port() const;
  std::string url() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::unique_ptr<server::HttpListener> listener_;
};

}  // namespace tickmarch::tools
