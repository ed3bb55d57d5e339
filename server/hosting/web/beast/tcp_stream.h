#pragma once

#include <utility>  // Boost 1.74's Asio uses it without including it
//
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"

namespace tickmarch::server {

namespace asio = boost::asio;
namespace beast = boost::beast;
using ErrorCode = boost::system::error_code;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// A TCP connection with or without TLS, as one type of Asio stream. It erases the types of handlers
// and buffers, so Beast is compiled once and TLS once. One thread runs all its handlers, and each
// must keep the stream alive.
class TcpStream {
 public:
  using executor_type = TcpSocket::executor_type;
  using Done = std::function<void(ErrorCode, std::size_t)>;

  // `tls` is null for plain TCP.
  TcpStream(TcpSocket socket, asio::ssl::context* tls);

  void shake_hands(const Done& done);
  // Ends the sending side, and reads until the peer ends its own. To close at once with unread
  // data would reset the connection, and the peer could lose the last answer.
  void finish(const Done& done);
  void close();

  executor_type get_executor() { return socket_.get_executor(); }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer first;
    for (const asio::mutable_buffer buffer : beast::buffers_range_ref(buffers)) {
      if (first.size() == 0) first = buffer;
    }
    read(first, shared(std::forward<Handler>(handler)));
  }

  // Copies the buffers into one, so that a frame's header and its body share a TLS record.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    writing_.resize(std::min(asio::buffer_size(buffers), kMostWritten));
    asio::buffer_copy(asio::buffer(writing_), buffers);
    write(shared(std::forward<Handler>(handler)));
  }

  // Beast finds these two by name.
  friend void beast_close_socket(TcpStream& stream) { stream.close(); }
  template <class Handler>
  friend void async_teardown(beast::role_type /*role*/, TcpStream& stream, Handler&& handler) {
    stream.finish(shared([own = std::forward<Handler>(handler)](ErrorCode, std::size_t) mutable {
      own(ErrorCode());
    }));
  }

 private:
  static constexpr std::size_t kMostWritten = 16 << 10;

  // Handlers can only be moved, and a std::function must be able to copy.
  template <class Handler>
  static Done shared(Handler&& handler) {
    return [own = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               ErrorCode error, std::size_t bytes) { (*own)(error, bytes); };
  }

  void read(asio::mutable_buffer buffer, Done done);
  void write(Done done);
  void drain(const Done& done);
  void count_read(std::size_t bytes);

  TcpSocket socket_;
  std::optional<asio::ssl::stream<TcpSocket&>> tls_;
  std::vector<char> writing_, drained_;
  net::TokenBucket read_bytes_;
};

}  // namespace tickmarch::server
