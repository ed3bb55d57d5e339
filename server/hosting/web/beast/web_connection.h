#pragma once

#include "tickmarch/server/hosting/web/beast/tcp_stream.h"
//
#include <boost/asio/steady_timer.hpp>

#include "tickmarch/net/web_socket.h"
#include "tickmarch/server/hosting/web/web_policy.h"

namespace tickmarch::server {

// The life of one connection to the web port: its stream, its deadline and its closing. It starts
// as an HttpConnection, which may hand the stream to a SocketConnection. It belongs to the web
// thread.
class WebConnection : public std::enable_shared_from_this<WebConnection> {
 public:
  // The server that the connection belongs to.
  class Owner {
   public:
    virtual ~Owner() = default;
    // Judges a request by its head. It gives the client's own address, or the refusal.
    virtual tl::expected<net::Address, WebResponse> screen(const WebRequest& request) = 0;
    virtual bool shares_with(const std::string& origin) const = 0;
    // It must call HttpConnection::respond() later.
    virtual void route(net::SocketId id, const WebRequest& request) = 0;
    // Keeps the connection under that id, in place of any other, and starts it.
    virtual void adopt(net::SocketId id, std::shared_ptr<WebConnection> connection) = 0;
    virtual void report(net::SocketEvent event) = 0;
    virtual void on_closed(net::SocketId id) = 0;
  };

  WebConnection(Owner& owner, net::SocketId id, const net::Address& address,
                std::unique_ptr<TcpStream> stream);
  virtual ~WebConnection() = default;

  virtual void start() = 0;
  // Closes in good order, because the server is stopping.
  virtual void wind_down() = 0;
  void close();

  // The peer's, and for a WebSocket the client's own.
  const net::Address& address() const { return address_; }
  virtual bool is_socket() const { return false; }
  // The game has let it in.
  virtual bool is_playing() const { return false; }

 protected:
  // A handler that keeps the connection alive, and takes the step unless it has closed.
  template <class Self>
  auto then(void (Self::*step)(ErrorCode)) {
    return [self = shared_from_this(), step](ErrorCode error, std::size_t /*bytes*/ = 0) {
      if (!self->is_closed_) (static_cast<Self&>(*self).*step)(error);
    };
  }
  auto then_close() { return then(&WebConnection::on_ended); }

  void close_after(net::Duration time);
  void lift_deadline() { deadline_.expires_at(net::Time::max()); }
  // Gives the stream up without closing it. This connection then takes no further step.
  std::unique_ptr<TcpStream> release_stream();

  Owner& owner() const { return owner_; }
  net::SocketId id() const { return id_; }
  TcpStream& stream() const { return *stream_; }
  bool is_closed() const { return is_closed_; }

 private:
  using Timer = asio::basic_waitable_timer<std::chrono::steady_clock,
                                           asio::wait_traits<std::chrono::steady_clock>,
                                           TcpStream::executor_type>;

  virtual void on_closing() {}
  void on_deadline(ErrorCode error);
  void on_ended(ErrorCode /*error*/) { close(); }

  Owner& owner_;
  net::SocketId id_;
  net::Address address_;
  std::unique_ptr<TcpStream> stream_;
  Timer deadline_{stream_->get_executor()};
  bool is_closed_ = false;
};

}  // namespace tickmarch::server
