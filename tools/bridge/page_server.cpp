#include "tickmarch/tools/bridge/page_server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <optional>

#include "tickmarch/tools/bridge/assets.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kThreads = 12;  // a browser opens up to six connections, some in advance
constexpr auto kTimeout = 5s;
constexpr int kDefaultHttpPort = 80;
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

struct Refusal {
  int status;
  std::string why;
};

// Any other name could be an attacker's, pointed at this machine by DNS rebinding.
bool is_own_host(std::string_view host, int port) {
  const std::string suffix = fmt::format(":{}", port);
  if (host.ends_with(suffix)) {
    host.remove_suffix(suffix.size());
  } else if (port != kDefaultHttpPort) {
    return false;
  }
  return host == kLoopback || host == "localhost";
}

std::optional<Refusal> check_body(const Request& request) {
  // An HTML form cannot send this type, and a script of another origin needs a CORS preflight.
  if (request.get_header_value("Content-Type") != "application/json") {
    return Refusal{415, "the body must be application/json"};
  }
  // httplib's size limit covers neither chunked nor compressed bodies.
  if (request.has_header("Content-Encoding")) return Refusal{415, "the body must not be encoded"};
  const auto bytes = parse_number<std::uint64_t>(request.get_header_value("Content-Length"));
  if (request.has_header("Transfer-Encoding") || !bytes) {
    return Refusal{411, "the body must have a Content-Length"};
  }
  if (*bytes <= kMaxPostBytes) return std::nullopt;
  return Refusal{413, fmt::format("the body is longer than {} bytes", kMaxPostBytes)};
}

std::optional<Refusal> check_request(const Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  if (request.get_header_value_count("Host") != 1 || !is_own_host(host, port)) {
    return Refusal{403, fmt::format("this page is only at http://{}:{}/", kLoopback, port)};
  }
  const bool posts = request.method == "POST";
  if ((posts || request.has_header("Origin")) &&
      request.get_header_value("Origin") != "http://" + host) {
    return Refusal{403, "requests from other origins are refused"};
  }
  if (request.has_header("Range")) return Refusal{400, "ranges are not served"};
  if (posts) return check_body(request);
  if (request.method != "GET" && request.method != "HEAD") {
    return Refusal{405, "only GET, HEAD and POST are served"};
  }
  if (request.has_header("Content-Length") || request.has_header("Transfer-Encoding")) {
    return Refusal{400, "only a POST may have a body"};
  }
  return std::nullopt;
}

void refuse(Response& response, const Refusal& refusal) {
  response.status = refusal.status;
  response.set_content(refusal.why, "text/plain; charset=utf-8");
}

void serve_asset(const Request& request, Response& response) {
  for (const Asset& asset : page_assets()) {
    if (asset.path != request.path) continue;
    // httplib would compress a string body, which on loopback takes far longer than sending it.
    return response.set_content_provider(
        asset.bytes.size(), std::string(asset.type),
        [bytes = asset.bytes](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
          const std::string_view part = bytes.substr(offset, length);
          return sink.write(part.data(), part.size());
        });
  }
  refuse(response, {404, "there is no such file"});
}

}  // namespace

struct PageServer::Shared {
  void call(const Request& request, Response& response) {
    const std::lock_guard lock(mutex);
    if (!api) return refuse(response, {503, "the program is ending"});
    const Result<std::string> answer = api(request.matches[1].str(), request.body);
    if (!answer) return refuse(response, {400, answer.error()});
    response.set_content(*answer, "application/octet-stream");
  }

  std::atomic<int> port = 0;
  std::mutex mutex;
  Api api;
};

Result<std::unique_ptr<PageServer>> PageServer::open(int port, Api api) {
  auto shared = std::make_shared<Shared>();
  shared->api = std::move(api);
  const auto owned = std::make_shared<httplib::Server>();
  httplib::Server& server = *owned;
  server.set_pre_routing_handler([shared](const Request& request, Response& response) {
    using enum httplib::Server::HandlerResponse;
    if (const auto refusal = check_request(request, shared->port)) {
      refuse(response, *refusal);
    } else if (request.method != "POST") {
      serve_asset(request, response);
    } else {
      return Unhandled;
    }
    return Handled;
  });
  server.Post("/api/([a-z]{1,16})", [shared](const Request& request, Response& response) {
    shared->call(request, response);
  });
  server.set_payload_max_length(kMaxPostBytes);
  server.set_default_headers({{"Content-Security-Policy", kPolicy},
                              {"Cross-Origin-Opener-Policy", "same-origin"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Cache-Control", "no-store"}});

  const net::Address address = net::resolve(fmt::format("{}:{}", kLoopback, port)).value().front();
  auto listener = server::HttpListener::open(owned, address, kThreads, kTimeout);
  if (!listener) {
    return fail(
        fmt::format("cannot serve the page on {}:{}: {}", kLoopback, port, listener.error()));
  }
  shared->port = (*listener)->address().port;
  auto opened = std::make_unique<PageServer>();
  opened->listener_ = std::move(*listener);
  opened->shared_ = std::move(shared);
  return opened;
}

PageServer::~PageServer() {
  const std::lock_guard lock(shared_->mutex);
  shared_->api = nullptr;
}

int PageServer::port() const { return shared_->port; }

std::string PageServer::url() const { return fmt::format("http://{}:{}/", kLoopback, port()); }

}  // namespace tickmarch::tools
