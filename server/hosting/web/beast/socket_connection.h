#pragma once

#include "tickmarch/server/hosting/web/beast/web_connection.h"
//
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

namespace tickmarch::server {

// A WebSocket, which passes messages to and from the game. Its first message has a deadline; from
// then on the game's own timeout applies.
class SocketConnection final : public WebConnection {
 public:
  using Upgrade = beast::http::request<beast::http::string_body>;

  SocketConnection(Owner& owner, net::SocketId id, const net::Address& client,
                   std::unique_ptr<TcpStream> stream, Upgrade upgrade);

  void start() override;
  void wind_down() override;
  bool is_socket() const override { return true; }
  bool is_playing() const override { return is_playing_; }

  // False if the message is dropped, because too many are waiting.
  bool send(std::vector<std::uint8_t> message);
  // Closes the WebSocket, after the messages that wait.
  void end(net::Cause cause, std::string_view reason);

 private:
  void on_closing() override { report(net::SocketEvent::Kind::Lost); }
  void read_message(ErrorCode error);
  void on_message(ErrorCode error);
  void on_control(beast::websocket::frame_type type);
  void write_next();
  void on_written(ErrorCode error);
  void report(net::SocketEvent::Kind kind, std::vector<std::uint8_t> bytes = {});

  Upgrade upgrade_;
  beast::websocket::stream<TcpStream&, false> socket_{stream()};
  beast::flat_buffer buffer_;
  std::deque<std::vector<std::uint8_t>> outgoing_;  // the first is being written
  std::size_t outgoing_bytes_ = 0;
  std::optional<beast::websocket::close_reason> ending_;
  net::TokenBucket frames_;
  bool is_opened_ = false;  // the game has had its first message
  bool is_playing_ = false;
  bool is_over_ = false;  // the game knows that it has ended, and hears no more of it
};

}  // namespace tickmarch::server
