#include "tickmarch/server/hosting/web/beast/http_connection.h"

#include <fmt/core.h>

#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "tickmarch/server/hosting/web/beast/socket_connection.h"

namespace tickmarch::server {
namespace {

namespace http = beast::http;

constexpr std::chrono::seconds kWebRequestTime{10}, kWebResponseTime{30}, kWebLingerTime{2};
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::string header_of(const http::fields& fields, const char* name) {
  std::string all;
  for (auto [next, end] = fields.equal_range(name); next != end; ++next) {
    all.append(all.empty() ? "" : ",").append(next->value().data(), next->value().size());
  }
  return all;
}

}  // namespace

void HttpConnection::start() {
  close_after(kWebRequestTime);
  stream().shake_hands(then(&HttpConnection::read_request));
}

void HttpConnection::wind_down() {
  keeps_alive_ = false;
  if (!is_answering_) close();
}

void HttpConnection::read_request(ErrorCode error) {
  if (error) return close();
  request_ = {.peer = address()};
  parser_.emplace();
  parser_->header_limit(kMaxWebHeaderBytes);
  parser_->body_limit(UINT64_MAX);  // the policy judges the length, before the body is read
  close_after(kWebRequestTime);
  http::async_read_header(stream(), buffer_, *parser_, then(&HttpConnection::on_head));
}

void HttpConnection::on_head(ErrorCode error) {
  if (error == http::error::header_limit) {
    return refuse({431, fmt::format("the headers are longer than {} bytes", kMaxWebHeaderBytes)});
  }
  const bool is_malformed = error.category() == make_error_code(http::error::bad_method).category();
  if (error && (!is_malformed || !parser_->got_some())) return close();
  if (error) return refuse({400, "this is not HTTP: " + error.message()});

  const auto& head = parser_->get();
  const std::string target(head.target());
  request_ = {.peer = address(),
              .method = std::string(head.method_string()),
              .path = target.substr(0, target.find('?')),
              .host = header_of(head, "Host"),
              .origin = header_of(head, "Origin"),
              .content_type = header_of(head, "Content-Type"),
              .forwarded_for = header_of(head, "X-Forwarded-For"),
              .forwarded_proto = header_of(head, "X-Forwarded-Proto"),
              .is_encoded = head.count("Transfer-Encoding") + head.count("Content-Encoding") > 0,
              .body_bytes = parser_->content_length().value_or(0)};
  const auto client = owner().screen(request_);
  if (!client) return refuse(client.error());
  if (request_.path == kSocketPath) {
    if (beast::websocket::is_upgrade(head)) return upgrade(*client);
    return refuse({426, "this is a WebSocket; a proxy must pass Upgrade and Connection on"});
  }
  keeps_alive_ = head.keep_alive();
  if (parser_->is_done()) return on_body({});
  http::async_read(stream(), buffer_, *parser_, then(&HttpConnection::on_body));
}

void HttpConnection::on_body(ErrorCode error) {
  if (error) return close();
  request_.body = std::move(parser_->get().body());
  is_answering_ = true;
  close_after(kWebResponseTime);
  owner().route(id(), request_);
}

void HttpConnection::upgrade(const net::Address& client) {
  owner().adopt(id(), std::make_shared<SocketConnection>(owner(), id(), client, release_stream(),
                                                         parser_->release()));
}

// The connection then ends, or the body that was not read would be taken for the next request.
void HttpConnection::refuse(WebResponse refusal) {
  keeps_alive_ = false;
  respond(std::move(refusal));
}

void HttpConnection::respond(WebResponse response) {
  response_.result(response.status);
  response_.set(http::field::content_type, response.type);
  response_.set(http::field::cache_control, "no-store");
  response_.set("Content-Security-Policy", kContentPolicy);
  response_.set("Cross-Origin-Opener-Policy", "same-origin");
  response_.set("Cross-Origin-Resource-Policy", "same-origin");
  response_.set("Referrer-Policy", "same-origin");
  response_.set("X-Content-Type-Options", "nosniff");
  if (!request_.origin.empty() && owner().shares_with(request_.origin)) {
    response_.set(http::field::access_control_allow_origin, request_.origin);
  }
  response_.keep_alive(keeps_alive_);
  response_.content_length(response.body.size());
  if (request_.method != "HEAD") response_.body() = std::move(response.body);
  http::async_write(stream(), response_, then(&HttpConnection::on_responded));
}

void HttpConnection::on_responded(ErrorCode error) {
  response_ = {};
  is_answering_ = false;
  if (error || keeps_alive_) return read_request(error);
  close_after(kWebLingerTime);
  stream().finish(then_close());
}

}  // namespace tickmarch::server
