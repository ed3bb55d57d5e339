// A connection's life, and its part as HTTP.
#include "tickmarch/server/hosting/web/beast/web_connection.h"

#include <fmt/core.h>

#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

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

WebConnection::WebConnection(Owner& owner, net::SocketId id, TcpSocket socket,
                             const net::Address& peer, asio::ssl::context* tls)
    : owner_(owner), id_(id), address_(peer), stream_(std::move(socket), tls) {}

void WebConnection::start() {
  close_after(kWebRequestTime);
  stream_.shake_hands(then(&WebConnection::read_request));
}

void WebConnection::close_after(net::Duration time) {
  deadline_.expires_after(time);
  deadline_.async_wait(then(&WebConnection::on_deadline));
}

// The deadline may have been moved after this was queued.
void WebConnection::on_deadline(ErrorCode /*error*/) {
  if (deadline_.expiry() <= std::chrono::steady_clock::now()) close();
}

void WebConnection::wind_down() {
  keeps_alive_ = false;
  if (is_opened_) return end_socket(net::Cause::ServerClosed, {});
  if (!is_answering_) close();
}

void WebConnection::close() {
  if (std::exchange(is_closed_, true)) return;
  const auto self = shared_from_this();  // the owner is about to let go
  report(net::SocketEvent::Kind::Lost);
  deadline_.cancel();
  stream_.close();
  owner_.on_closed(id_);
}

void WebConnection::read_request(ErrorCode error) {
  if (error) return close();
  request_ = {.peer = address_};
  parser_.emplace();
  parser_->header_limit(kMaxWebHeaderBytes);
  parser_->body_limit(UINT64_MAX);  // the policy judges the length, before the body is read
  close_after(kWebRequestTime);
  http::async_read_header(stream_, buffer_, *parser_, then(&WebConnection::on_head));
}

void WebConnection::on_head(ErrorCode error) {
  if (error == http::error::header_limit) {
    return refuse({431, fmt::format("the headers are longer than {} bytes", kMaxWebHeaderBytes)});
  }
  const bool is_malformed = error.category() == make_error_code(http::error::bad_method).category();
  if (error && (!is_malformed || !parser_->got_some())) return close();
  if (error) return refuse({400, "this is not HTTP: " + error.message()});

  const auto& head = parser_->get();
  const std::string target(head.target());
  request_ = {.peer = address_,
              .method = std::string(head.method_string()),
              .path = target.substr(0, target.find('?')),
              .host = header_of(head, "Host"),
              .origin = header_of(head, "Origin"),
              .content_type = header_of(head, "Content-Type"),
              .forwarded_for = header_of(head, "X-Forwarded-For"),
              .forwarded_proto = header_of(head, "X-Forwarded-Proto"),
              .is_encoded = head.count("Transfer-Encoding") + head.count("Content-Encoding") > 0,
              .body_bytes = parser_->content_length().value_or(0)};
  const auto client = owner_.screen(request_);
  if (!client) return refuse(client.error());
  if (request_.path == kSocketPath) {
    if (beast::websocket::is_upgrade(head)) return upgrade(*client);
    return refuse({426, "this is a WebSocket; a proxy must pass Upgrade and Connection on"});
  }
  keeps_alive_ = head.keep_alive();
  if (parser_->is_done()) return on_body({});
  http::async_read(stream_, buffer_, *parser_, then(&WebConnection::on_body));
}

void WebConnection::on_body(ErrorCode error) {
  if (error) return close();
  request_.body = std::move(parser_->get().body());
  is_answering_ = true;
  close_after(kWebResponseTime);
  owner_.route(id_, request_);
}

// The connection then ends, or the body that was not read would be taken for the next request.
void WebConnection::refuse(WebResponse refusal) {
  keeps_alive_ = false;
  respond(std::move(refusal));
}

void WebConnection::respond(WebResponse response) {
  response_.result(response.status);
  response_.set(http::field::content_type, response.type);
  response_.set(http::field::cache_control, "no-store");
  response_.set("Content-Security-Policy", kContentPolicy);
  response_.set("Cross-Origin-Resource-Policy", "same-origin");
  response_.set("Referrer-Policy", "same-origin");
  response_.set("X-Content-Type-Options", "nosniff");
  if (!request_.origin.empty() && owner_.shares_with(request_.origin)) {
    response_.set(http::field::access_control_allow_origin, request_.origin);
  }
  response_.keep_alive(keeps_alive_);
  response_.content_length(response.body.size());
  if (request_.method != "HEAD") response_.body() = std::move(response.body);
  http::async_write(stream_, response_, then(&WebConnection::on_responded));
}

void WebConnection::on_responded(ErrorCode error) {
  response_ = {};
  is_answering_ = false;
  if (error || keeps_alive_) return read_request(error);
  close_after(kWebLingerTime);
  stream_.finish(then(&WebConnection::on_ended));
}

}  // namespace tickmarch::server
