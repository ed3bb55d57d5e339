#include "tickmarch/server/hosting/web/beast/web_connection.h"

namespace tickmarch::server {

WebConnection::WebConnection(Owner& owner, net::SocketId id, const net::Address& address,
                             std::unique_ptr<TcpStream> stream)
    : owner_(owner), id_(id), address_(address), stream_(std::move(stream)) {}

void WebConnection::close_after(net::Duration time) {
  deadline_.expires_after(time);
  deadline_.async_wait(then(&WebConnection::on_deadline));
}

// The deadline may have been moved after this was queued.
void WebConnection::on_deadline(ErrorCode /*error*/) {
  if (deadline_.expiry() <= std::chrono::steady_clock::now()) close();
}

void WebConnection::close() {
  if (std::exchange(is_closed_, true)) return;
  const auto self = shared_from_this();  // the owner is about to let go
  on_closing();
  deadline_.cancel();
  stream_->close();
  owner_.on_closed(id_);
}

std::unique_ptr<TcpStream> WebConnection::release_stream() {
  is_closed_ = true;
  deadline_.cancel();
  return std::move(stream_);
}

}  // namespace tickmarch::server
