// All of the layer's use of Asio.
#include "tickmarch/net/udp_socket.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <map>
#include <utility>

#include "tickmarch/net/common/text.h"

namespace tickmarch::net {
namespace {

using asio::ip::address_v4;
using asio::ip::address_v6;
using asio::ip::udp;

constexpr int kSocketBufferBytes = 4 << 20;  // the system may give less
constexpr int kErrorsSkippedAtOnce = 64;
constexpr std::size_t kSendersRemembered = 4096;  // at least; four times a server's clients

Address address_of(const udp::endpoint& endpoint) {
  const asio::ip::address ip = endpoint.address();
  return ip.is_v4() ? Address::v4(ip.to_v4().to_bytes(), endpoint.port())
                    : Address{ip.to_v6().to_bytes(), endpoint.port()};
}

udp::endpoint endpoint_of(const Address& address, bool as_v6) {
  const address_v6 ip(address.ip);
  if (as_v6 || !address.is_v4()) return {ip, address.port};
  return {asio::ip::make_address_v4(asio::ip::v4_mapped, ip), address.port};
}

struct HostAndPort {
  std::string host;
  std::uint16_t port = kDefaultPort;
};

Result<HostAndPort> split(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  text = first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
  std::string_view host = text;
  std::string_view rest;
  if (const std::size_t close = text.find(']'); text.starts_with('[') && close != text.npos) {
    host = text.substr(1, close - 1);
    rest = text.substr(close + 1);
  } else if (std::ranges::count(text, ':') == 1) {
    host = text.substr(0, text.find(':'));
    rest = text.substr(host.size());
  }
  HostAndPort parts{std::string(host)};
  if (rest.empty()) return parts;
  const char* const end = rest.data() + rest.size();
  const auto [stop, error] = std::from_chars(rest.data() + 1, end, parts.port);
  if (rest[0] != ':' || error != std::errc{} || stop != end) {
    return failure("\"" + clean_text(text, 80) + "\" is not HOST:PORT with a port up to 65535");
  }
  return parts;
}

std::error_code bind(udp::socket& socket, const Address& address) {
  const udp::endpoint endpoint = endpoint_of(address, false);
  std::error_code error;
  std::error_code ignored;
  socket.close(ignored);
  if (socket.open(endpoint.protocol(), error); error) return error;
  if (!address.is_v4()) socket.set_option(asio::ip::v6_only(false), ignored);
  socket.set_option(udp::socket::receive_buffer_size(kSocketBufferBytes), ignored);
  socket.set_option(udp::socket::send_buffer_size(kSocketBufferBytes), ignored);
  if (socket.non_blocking(true, error); error) return error;
  socket.bind(endpoint, error);
  return error;
}

// What recvmsg() and sendmsg() take.
struct SocketMessage {
  explicit SocketMessage(Bytes bytes)
      : data{const_cast<std::uint8_t*>(bytes.data()), bytes.size()} {}

  template <class Info>
  void attach(int level, int type, const Info& info) {
    cmsghdr* const first = CMSG_FIRSTHDR(&header);
    *first = {.cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = level, .cmsg_type = type};
    std::memcpy(CMSG_DATA(first), &info, sizeof info);
    header.msg_controllen = CMSG_SPACE(sizeof info);
  }
  template <class Info>
  std::optional<Info> attached(int level, int type) {
    for (cmsghdr* item = CMSG_FIRSTHDR(&header); item != nullptr;
         item = CMSG_NXTHDR(&header, item)) {
      if (item->cmsg_level != level || item->cmsg_type != type) continue;
      Info info{};
      std::memcpy(&info, CMSG_DATA(item), sizeof info);
      return info;
    }
    return {};
  }

  udp::endpoint peer;
  iovec data;
  alignas(cmsghdr)
      std::array<char, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(timeval))> control{};
  msghdr header{.msg_name = peer.data(),
                .msg_namelen = static_cast<socklen_t>(peer.capacity()),
                .msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

// Since the kernel received it; none if it has no stamp.
Duration time_waited(SocketMessage& message) {
  using namespace std::chrono;
  const auto stamp = message.attached<timeval>(SOL_SOCKET, SCM_TIMESTAMP);
  if (!stamp) return {};
  const Duration waited = system_clock::now().time_since_epoch() -
                          std::chrono::seconds(stamp->tv_sec) - microseconds(stamp->tv_usec);
  return std::max(waited, Duration());
}

}  // namespace

// Sticky source addresses, by IP_PKTINFO. A socket that is bound to every interface sends from
// whichever local address the route prefers, but a client's NAT or firewall admits only the address
// that the client sent to. So this remembers that address for each sender, and replies from it.
class StickySource {
 public:
  // An IPv6 socket may carry IPv4 too.
  StickySource(int socket, bool is_v6) : socket_(socket) {
    const int yes = 1;
    setsockopt(socket, is_v6 ? IPPROTO_IPV6 : IPPROTO_IP, is_v6 ? IPV6_RECVPKTINFO : IP_PKTINFO,
               &yes, sizeof yes);
  }

  void note_received(const Address& from, SocketMessage& message) {
    if (const auto v6 = message.attached<in6_pktinfo>(IPPROTO_IPV6, IPV6_PKTINFO)) {
      remember(from, address_v6(std::bit_cast<address_v6::bytes_type>(v6->ipi6_addr)));
    } else if (const auto v4 = message.attached<in_pktinfo>(IPPROTO_IP, IP_PKTINFO)) {
      remember(from, address_v4(std::bit_cast<address_v4::bytes_type>(v4->ipi_spec_dst)));
    }
  }

  // Returns false if the source address for `to` is unknown, or cannot be used.
  bool send(const Address& to, Bytes datagram) const {
    auto known = recent_.find(to);
    if (known == recent_.end()) {
      known = earlier_.find(to);
      if (known == earlier_.end()) return false;
    }
    const asio::ip::address& source = known->second;
    SocketMessage message(datagram);
    message.peer = endpoint_of(to, source.is_v6());
    if (source.is_v6()) {
      message.attach(IPPROTO_IPV6, IPV6_PKTINFO,
                     in6_pktinfo{.ipi6_addr = std::bit_cast<in6_addr>(source.to_v6().to_bytes())});
    } else {
      message.attach(IPPROTO_IP, IP_PKTINFO,
                     in_pktinfo{.ipi_spec_dst = std::bit_cast<in_addr>(source.to_v4().to_bytes())});
    }
    return sendmsg(socket_, &message.header, 0) >= 0;
  }

 private:
  void remember(const Address& sender, const asio::ip::address& local) {
    if (recent_.size() == kSendersRemembered) earlier_ = std::exchange(recent_, {});
    recent_[sender] = local;
  }

  int socket_;
  // By sender. When `recent_` is full it becomes `earlier_`, so a flood cannot grow them.
  std::map<Address, asio::ip::address> recent_, earlier_;
};

std::string to_string(const Address& address) {
  const std::string ip = endpoint_of(address, false).address().to_string();
  return (address.is_v4() ? ip : "[" + ip + "]") + ":" + std::to_string(address.port);
}

Result<std::vector<Address>> resolve(std::string_view host_and_port) {
  const auto parts = split(host_and_port);
  if (!parts) return failure(parts.error());
  if (parts->host.empty()) return std::vector{Address{{}, parts->port}};

  std::error_code error;
  const asio::ip::address literal = asio::ip::make_address(parts->host, error);
  if (!error) return std::vector{address_of({literal, parts->port})};

  asio::io_context context;
  std::vector<Address> addresses;
  for (const auto& entry :
       udp::resolver(context).resolve(parts->host, "0", udp::resolver::numeric_service, error)) {
    const Address address = address_of({entry.endpoint().address(), parts->port});
    if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
  }
  if (addresses.empty()) {
    return failure("cannot find the host \"" + clean_text(parts->host, 80) +
                   "\": " + error.message());
  }
  return addresses;
}

struct UdpSocket::Impl {
  asio::io_context context{1};
  udp::socket socket{context};
  asio::steady_timer timer{context};
  Address local;
  Time last_arrival;
  std::optional<StickySource> sticky_source;
  // Longer than any valid datagram, so that one that was cut to fit is never taken for valid.
  std::array<std::uint8_t, 2048> buffer{};
};

UdpSocket::UdpSocket(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
UdpSocket::~UdpSocket() = default;

Result<std::unique_ptr<UdpSocket>> UdpSocket::open(std::string_view host_and_port) {
  auto addresses = resolve(host_and_port);
  if (!addresses) return failure(addresses.error());
  const Address first = addresses->front();
  if (first.ip == Address{}.ip) addresses->push_back(Address::v4({}, first.port));

  auto impl = std::make_unique<Impl>();
  std::error_code error;
  for (const Address& address : *addresses) {
    error = bind(impl->socket, address);
    if (!error) {
      impl->local = address_of(impl->socket.local_endpoint(error));
      return std::unique_ptr<UdpSocket>(new UdpSocket(std::move(impl)));
    }
    if (error == asio::error::address_in_use) break;
  }
  return failure("cannot listen on UDP " + to_string(first) + ": " + error.message());
}

Address UdpSocket::local_address() const { return impl_->local; }

void UdpSocket::answer_from_asked_address() {
  impl_->sticky_source.emplace(impl_->socket.native_handle(), !impl_->local.is_v4());
}

void UdpSocket::send(const Address& to, Bytes datagram) {
  if (impl_->sticky_source && impl_->sticky_source->send(to, datagram)) return;
  std::error_code ignored;
  impl_->socket.send_to(asio::buffer(datagram.data(), datagram.size()),
                        endpoint_of(to, !impl_->local.is_v4()), 0, ignored);
}

void UdpSocket::stamp_arrivals() {
  const int yes = 1;
  setsockopt(impl_->socket.native_handle(), SOL_SOCKET, SO_TIMESTAMP, &yes, sizeof yes);
}

std::optional<Received> UdpSocket::receive() {
  Impl& impl = *impl_;
  for (int attempt = 0; attempt < kErrorsSkippedAtOnce; ++attempt) {
    const Time asked = std::chrono::steady_clock::now();
    SocketMessage message(impl.buffer);
    const ssize_t size = recvmsg(impl.socket.native_handle(), &message.header, 0);
    if (size < 0 && errno == EAGAIN) {
      impl.last_arrival = asked;
      break;
    }
    if (size < 0) continue;
    const Address from = address_of(message.peer);
    if (impl.sticky_source) impl.sticky_source->note_received(from, message);
    // The stamp is by the wall clock, which may have been set since. But datagrams come in order,
    // and this one came after the socket was last empty.
    impl.last_arrival = std::max(impl.last_arrival, asked - time_waited(message));
    return Received{from, Bytes(impl.buffer).first(size)};
  }
  return {};
}

Time UdpSocket::last_arrival() const { return impl_->last_arrival; }

void UdpSocket::wait(Time deadline) {
  Impl& impl = *impl_;
  const auto done = [](std::error_code) {};
  impl.context.restart();
  impl.socket.async_wait(udp::socket::wait_read, done);
  impl.timer.expires_at(deadline);
  impl.timer.async_wait(done);
  impl.context.run_one();

  std::error_code ignored;
  impl.socket.cancel(ignored);
  impl.timer.cancel();
  impl.context.poll();
}

void UdpSocket::wake() {
  asio::post(impl_->context, [] {});
}

}  // namespace tickmarch::net
