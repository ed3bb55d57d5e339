#pragma once

#include "tickmarch/server/hosting/web/beast/web_connection.h"
//
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace tickmarch::server {

// Answers HTTP requests in turn, each step within a deadline, until one asks for a WebSocket.
class HttpConnection final : public WebConnection {
 public:
  static constexpr std::string_view kSocketPath = "/socket";

  using WebConnection::WebConnection;

  void start() override;
  // Closes once it has no answer to write.
  void wind_down() override;
  void respond(WebResponse response);

 private:
  void read_request(ErrorCode error);
  void on_head(ErrorCode error);
  void on_body(ErrorCode error);
  void upgrade(const net::Address& client);
  void refuse(WebResponse refusal);
  void on_responded(ErrorCode error);

  beast::flat_buffer buffer_;
  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  WebRequest request_;
  beast::http::response<beast::http::string_body> response_;
  bool is_answering_ = false, keeps_alive_ = false;
};

}  // namespace tickmarch::server
