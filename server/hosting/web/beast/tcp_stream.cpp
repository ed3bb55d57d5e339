#include "tickmarch/server/hosting/web/beast/tcp_stream.h"

#include <tuple>

namespace tickmarch::server {
namespace {

// Four times what a client's congestion control allows it.
constexpr net::Rate kWebBytesRead{2 << 20, 8 << 20};
// The kernel would otherwise keep megabytes for each slow reader.
constexpr int kSendBufferBytes = 256 << 10;

}  // namespace

TcpStream::TcpStream(TcpSocket socket, asio::ssl::context* tls) : socket_(std::move(socket)) {
  ErrorCode ignored;
  std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  std::ignore = socket_.set_option(TcpSocket::send_buffer_size(kSendBufferBytes), ignored);
  if (tls != nullptr) tls_.emplace(socket_, *tls);
}

void TcpStream::shake_hands(const Done& done) {
  if (!tls_) return done({}, 0);
  tls_->async_handshake(asio::ssl::stream_base::server,
                        [done](ErrorCode error) { done(error, 0); });
}

void TcpStream::read(asio::mutable_buffer buffer, Done done) {
  Done counted = [this, then = std::move(done)](ErrorCode error, std::size_t bytes) {
    count_read(bytes);
    then(error, bytes);
  };
  if (tls_) return tls_->async_read_some(buffer, std::move(counted));
  socket_.async_read_some(buffer, std::move(counted));
}

void TcpStream::write(Done done) {
  const asio::const_buffer buffer(writing_.data(), writing_.size());
  if (tls_) return tls_->async_write_some(buffer, std::move(done));
  socket_.async_write_some(buffer, std::move(done));
}

void TcpStream::count_read(std::size_t bytes) {
  const net::Time now = std::chrono::steady_clock::now();
  if (!read_bytes_.try_spend(now, kWebBytesRead, static_cast<double>(bytes))) close();
}

void TcpStream::finish(const Done& done) {
  const auto end_tcp = [this, done](ErrorCode /*error*/) {
    ErrorCode ignored;
    std::ignore = socket_.shutdown(TcpSocket::shutdown_send, ignored);
    drained_.resize(kMostWritten);
    drain(done);
  };
  tls_ ? tls_->async_shutdown(end_tcp) : end_tcp({});
}

void TcpStream::drain(const Done& done) {
  socket_.async_read_some(asio::mutable_buffer(drained_.data(), drained_.size()),
                          Done([this, done](ErrorCode error, std::size_t bytes) {
                            count_read(bytes);
                            error ? done(error, 0) : drain(done);
                          }));
}

void TcpStream::close() {
  ErrorCode ignored;
  std::ignore = socket_.close(ignored);
}

}  // namespace tickmarch::server
