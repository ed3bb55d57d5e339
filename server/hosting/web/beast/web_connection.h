#pragma once

#include "tickmarch/server/hosting/web/beast/tcp_stream.h"
//
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "tickmarch/net/web_socket.h"
#include "tickmarch/server/hosting/web/web_policy.h"

namespace tickmarch::server {

// One connection to the web port. It answers HTTP requests in turn, until one of them makes it a
// WebSocket. Until the game has that socket, each step has a deadline; from then on the game's own
// timeout applies. It belongs to the web thread.
class WebConnection : public std::enable_shared_from_this<WebConnection> {
 public:
  // The server that the connection belongs to.
  class Owner {
   public:
    virtual ~Owner() = default;
    // Judges a request by its head. It gives the client's own address, or the refusal.
    virtual tl::expected<net::Address, WebResponse> screen(const WebRequest& request) = 0;
    virtual bool shares_with(const std::string& origin) const = 0;
    // It must call respond() later.
    virtual void route(net::SocketId id, const WebRequest& request) = 0;
    virtual void report(net::SocketEvent event) = 0;
    virtual void on_closed(net::SocketId id) = 0;
  };

  static constexpr std::string_view kSocketPath = "/socket";

  // `tls` is null for plain HTTP.
  WebConnection(Owner& owner, net::SocketId id, TcpSocket socket, const net::Address& peer,
                asio::ssl::context* tls);

  void start();
  void respond(WebResponse response);
  // False if the message is dropped, because too many are waiting.
  bool send(std::vector<std::uint8_t> message);
  // Closes the WebSocket, after the messages that wait.
  void end_socket(net::Cause cause, std::string_view reason);
  // Closes a WebSocket in good order, and anything else once it has no answer to write.
  void wind_down();
  void close();

  // The peer's, and for a WebSocket the client's own.
  const net::Address& address() const { return address_; }
  bool is_socket() const { return socket_.has_value(); }
  // The game has let it in.
  bool is_playing() const { return is_playing_; }

 private:
  using Timer = asio::basic_waitable_timer<std::chrono::steady_clock,
                                           asio::wait_traits<std::chrono::steady_clock>,
                                           TcpStream::executor_type>;
  using Step = void (WebConnection::*)(ErrorCode);

  // A handler that keeps the connection alive, and takes the step unless it has closed.
  struct Then {
    void operator()(ErrorCode error, std::size_t /*bytes*/ = 0) const {
      if (!self->is_closed_) (*self.*step)(error);
    }
    std::shared_ptr<WebConnection> self;
    Step step;
  };

  Then then(Step step) { return {shared_from_this(), step}; }
  void close_after(net::Duration time);
  void on_deadline(ErrorCode error);
  void on_ended(ErrorCode /*error*/) { close(); }

  // In web_connection.cpp.
  void read_request(ErrorCode error);
  void on_head(ErrorCode error);
  void on_body(ErrorCode error);
  void refuse(WebResponse refusal);
  void on_responded(ErrorCode error);

  // In web_socket.cpp.
  void upgrade(const net::Address& client);
  void read_message(ErrorCode error);
  void on_message(ErrorCode error);
  void on_control(beast::websocket::frame_type type);
  void write_next();
  void on_written(ErrorCode error);
  void report(net::SocketEvent::Kind kind, std::vector<std::uint8_t> bytes = {});

  Owner& owner_;
  net::SocketId id_;
  net::Address address_;
  TcpStream stream_;
  Timer deadline_{stream_.get_executor()};
  beast::flat_buffer buffer_;
  bool is_closed_ = false;

  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  WebRequest request_;
  beast::http::response<beast::http::string_body> response_;
  bool is_answering_ = false, keeps_alive_ = false;

  std::optional<beast::websocket::stream<TcpStream&, false>> socket_;
  std::deque<std::vector<std::uint8_t>> outgoing_;  // the first is being written
  std::size_t outgoing_bytes_ = 0;
  std::optional<beast::websocket::close_reason> ending_;
  net::TokenBucket frames_;
  bool is_opened_ = false;  // the game has had its first message
  bool is_playing_ = false;
  bool is_over_ = false;  // the game knows that it has ended, and hears no more of it
};

}  // namespace tickmarch::server
