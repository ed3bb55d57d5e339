// A connection's part as a WebSocket.
#include "tickmarch/net/common/text.h"
#include "tickmarch/server/hosting/web/beast/web_connection.h"

namespace tickmarch::server {
namespace {

using Kind = net::SocketEvent::Kind;

constexpr std::chrono::seconds kSocketOpeningTime{5}, kSocketClosingTime{3};
constexpr net::Rate kSocketFrames{2000, 4000};
constexpr std::size_t kMaxUnsentBytes = 256 << 10;
constexpr std::size_t kMaxCloseReasonBytes = 123;  // by RFC 6455

}  // namespace

void WebConnection::upgrade(const net::Address& client) {
  address_ = client;
  buffer_.clear();
  socket_.emplace(stream_);
  socket_->binary(true);
  socket_->auto_fragment(false);
  socket_->read_message_max(net::kMaxSocketMessageBytes);
  socket_->control_callback(
      [this](beast::websocket::frame_type type, beast::string_view) { on_control(type); });
  close_after(kSocketOpeningTime);
  socket_->async_accept(parser_->get(), then(&WebConnection::read_message));
}

void WebConnection::read_message(ErrorCode error) {
  if (error) return close();
  buffer_.clear();
  socket_->async_read(buffer_, then(&WebConnection::on_message));
}

void WebConnection::on_message(ErrorCode error) {
  if (error || !frames_.try_spend(std::chrono::steady_clock::now(), kSocketFrames)) return close();
  const auto* data = static_cast<const std::uint8_t*>(buffer_.data().data());
  if (!socket_->got_binary()) {
    report(Kind::Lost);
    end_socket(net::Cause::ProtocolError, "messages must be binary");
  } else if (!is_over_) {
    const bool is_first = !std::exchange(is_opened_, true);
    if (is_first) deadline_.expires_at(net::Time::max());
    report(is_first ? Kind::Opened : Kind::Message, {data, data + buffer_.size()});
  }
  read_message({});
}

// Beast answers pings and closes by itself, inside a read.
void WebConnection::on_control(beast::websocket::frame_type type) {
  if (!frames_.try_spend(std::chrono::steady_clock::now(), kSocketFrames)) return close();
  if (type != beast::websocket::frame_type::close || is_closed_) return;
  report(socket_->reason().code == net::close_code_of(net::Cause::Quit) ? Kind::Quit : Kind::Lost);
  close_after(kSocketClosingTime);
}

void WebConnection::report(Kind kind, std::vector<std::uint8_t> bytes) {
  if (!is_opened_ || is_over_) return;
  is_over_ = kind == Kind::Quit || kind == Kind::Lost;
  owner_.report({kind, id_, address_, std::chrono::steady_clock::now(), std::move(bytes)});
}

bool WebConnection::send(std::vector<std::uint8_t> message) {
  if (is_over_) return true;
  if (outgoing_bytes_ + message.size() > kMaxUnsentBytes) return false;
  is_playing_ = true;
  outgoing_bytes_ += message.size();
  outgoing_.push_back(std::move(message));
  if (outgoing_.size() == 1) write_next();
  return true;
}

void WebConnection::end_socket(net::Cause cause, std::string_view reason) {
  if (ending_) return;
  is_over_ = true;
  is_playing_ = false;
  const std::string text =
      net::clean_text(reason.empty() ? net::describe(cause) : reason, kMaxCloseReasonBytes);
  ending_.emplace(static_cast<beast::websocket::close_code>(net::close_code_of(cause)), text);
  close_after(kSocketClosingTime);
  if (outgoing_.empty()) write_next();
}

void WebConnection::write_next() {
  if (!outgoing_.empty()) {
    socket_->async_write(asio::const_buffer(outgoing_.front().data(), outgoing_.front().size()),
                         then(&WebConnection::on_written));
  } else if (ending_ && socket_->is_open()) {
    socket_->async_close(*ending_, then(&WebConnection::on_ended));
  }
}

void WebConnection::on_written(ErrorCode error) {
  if (error) return;  // the read fails too, once it has seen why
  outgoing_bytes_ -= outgoing_.front().size();
  outgoing_.pop_front();
  write_next();
}

}  // namespace tickmarch::server
