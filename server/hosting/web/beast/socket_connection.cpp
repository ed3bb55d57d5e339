#include "tickmarch/server/hosting/web/beast/socket_connection.h"

#include "tickmarch/net/common/text.h"

namespace tickmarch::server {
namespace {

using Kind = net::SocketEvent::Kind;

constexpr std::chrono::seconds kSocketOpeningTime{5}, kSocketClosingTime{3};
constexpr net::Rate kSocketFrames{2000, 4000};
constexpr std::size_t kMaxUnsentBytes = 256 << 10;
constexpr std::size_t kMaxCloseReasonBytes = 123;  // by RFC 6455

}  // namespace

SocketConnection::SocketConnection(Owner& owner, net::SocketId id, const net::Address& client,
                                   std::unique_ptr<TcpStream> stream, Upgrade upgrade)
    : WebConnection(owner, id, client, std::move(stream)), upgrade_(std::move(upgrade)) {}

void SocketConnection::start() {
  socket_.binary(true);
  socket_.auto_fragment(false);
  socket_.read_message_max(net::kMaxSocketMessageBytes);
  socket_.control_callback(
      [this](beast::websocket::frame_type type, beast::string_view) { on_control(type); });
  close_after(kSocketOpeningTime);
  socket_.async_accept(upgrade_, then(&SocketConnection::read_message));
}

void SocketConnection::wind_down() {
  if (is_opened_) return end(net::Cause::ServerClosed, {});
  close();
}

void SocketConnection::read_message(ErrorCode error) {
  if (error) return close();
  buffer_.clear();
  socket_.async_read(buffer_, then(&SocketConnection::on_message));
}

void SocketConnection::on_message(ErrorCode error) {
  if (error || !frames_.try_spend(std::chrono::steady_clock::now(), kSocketFrames)) return close();
  const auto* data = static_cast<const std::uint8_t*>(buffer_.data().data());
  if (!socket_.got_binary()) {
    report(Kind::Lost);
    end(net::Cause::ProtocolError, "messages must be binary");
  } else if (!is_over_) {
    const bool is_first = !std::exchange(is_opened_, true);
    if (is_first) lift_deadline();
    report(is_first ? Kind::Opened : Kind::Message, {data, data + buffer_.size()});
  }
  read_message({});
}

// Beast answers pings and closes by itself, inside a read.
void SocketConnection::on_control(beast::websocket::frame_type type) {
  if (!frames_.try_spend(std::chrono::steady_clock::now(), kSocketFrames)) return close();
  if (type != beast::websocket::frame_type::close || is_closed()) return;
  report(socket_.reason().code == net::close_code_of(net::Cause::Quit) ? Kind::Quit : Kind::Lost);
  close_after(kSocketClosingTime);
}

void SocketConnection::report(Kind kind, std::vector<std::uint8_t> bytes) {
  if (!is_opened_ || is_over_) return;
  is_over_ = kind == Kind::Quit || kind == Kind::Lost;
  owner().report({kind, id(), address(), std::chrono::steady_clock::now(), std::move(bytes)});
}

bool SocketConnection::send(std::vector<std::uint8_t> message) {
  if (is_over_) return true;
  if (outgoing_bytes_ + message.size() > kMaxUnsentBytes) return false;
  is_playing_ = true;
  outgoing_bytes_ += message.size();
  outgoing_.push_back(std::move(message));
  if (outgoing_.size() == 1) write_next();
  return true;
}

void SocketConnection::end(net::Cause cause, std::string_view reason) {
  if (ending_) return;
  is_over_ = true;
  is_playing_ = false;
  const std::string text =
      net::clean_text(reason.empty() ? net::describe(cause) : reason, kMaxCloseReasonBytes);
  ending_.emplace(static_cast<beast::websocket::close_code>(net::close_code_of(cause)), text);
  close_after(kSocketClosingTime);
  if (outgoing_.empty()) write_next();
}

void SocketConnection::write_next() {
  if (!outgoing_.empty()) {
    socket_.async_write(asio::const_buffer(outgoing_.front().data(), outgoing_.front().size()),
                        then(&SocketConnection::on_written));
  } else if (ending_ && socket_.is_open()) {
    socket_.async_close(*ending_, then_close());
  }
}

void SocketConnection::on_written(ErrorCode error) {
  if (error) return;  // the read fails too, once it has seen why
  outgoing_bytes_ -= outgoing_.front().size();
  outgoing_.pop_front();
  write_next();
}

}  // namespace tickmarch::server
