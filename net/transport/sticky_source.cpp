#include "tickmarch/net/transport/sticky_source.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <bit>
#include <cstring>
#include <utility>

namespace tickmarch::net {
namespace {

constexpr std::size_t kSendersRemembered = 4096;  // at least; four times a server's clients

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
  std::optional<Info> attached(int type) const {
    const cmsghdr* const first = CMSG_FIRSTHDR(&header);
    if (first == nullptr || first->cmsg_type != type) return {};
    Info info{};
    std::memcpy(&info, CMSG_DATA(first), sizeof info);
    return info;
  }

  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
  } peer{};
  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control{};
  msghdr header{.msg_name = &peer,
                .msg_namelen = sizeof peer,
                .msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

Address from_native(in_addr ip, in_port_t port = 0) {
  return Address::v4(std::bit_cast<std::array<std::uint8_t, 4>>(ip), ntohs(port));
}

Address from_native(const in6_addr& ip, in_port_t port = 0) {
  return {std::bit_cast<std::array<std::uint8_t, 16>>(ip), ntohs(port)};
}

in_addr to_native_v4(const std::array<std::uint8_t, 16>& ip) {
  return std::bit_cast<in_addr>(std::array{ip[12], ip[13], ip[14], ip[15]});
}

}  // namespace

StickySource::StickySource(int socket, bool is_v6) : socket_(socket), is_v6_(is_v6) {
  const int yes = 1;
  setsockopt(socket, is_v6 ? IPPROTO_IPV6 : IPPROTO_IP, is_v6 ? IPV6_RECVPKTINFO : IP_PKTINFO, &yes,
             sizeof yes);
}

std::optional<Received> StickySource::receive(std::span<std::uint8_t> buffer) {
  SocketMessage message(buffer);
  const ssize_t size = recvmsg(socket_, &message.header, 0);
  if (size < 0) return {};
  const Address from = is_v6_ ? from_native(message.peer.v6.sin6_addr, message.peer.v6.sin6_port)
                              : from_native(message.peer.v4.sin_addr, message.peer.v4.sin_port);
  if (const auto v6 = message.attached<in6_pktinfo>(IPV6_PKTINFO)) {
    remember(from, from_native(v6->ipi6_addr).ip);
  } else if (const auto v4 = message.attached<in_pktinfo>(IP_PKTINFO)) {
    remember(from, from_native(v4->ipi_spec_dst).ip);
  }
  return Received{from, buffer.first(size)};
}

void StickySource::remember(const Address& sender, const Ip& local) {
  if (recent_.size() == kSendersRemembered) earlier_ = std::exchange(recent_, {});
  recent_[sender] = local;
}

bool StickySource::send(const Address& to, Bytes datagram) const {
  auto known = recent_.find(to);
  if (known == recent_.end()) {
    known = earlier_.find(to);
    if (known == earlier_.end()) return false;
  }
  SocketMessage message(datagram);
  if (is_v6_) {
    message.peer.v6 = {.sin6_family = AF_INET6,
                       .sin6_port = htons(to.port),
                       .sin6_addr = std::bit_cast<in6_addr>(to.ip)};
    message.attach(IPPROTO_IPV6, IPV6_PKTINFO,
                   in6_pktinfo{.ipi6_addr = std::bit_cast<in6_addr>(known->second)});
  } else {
    message.peer.v4 = {
        .sin_family = AF_INET, .sin_port = htons(to.port), .sin_addr = to_native_v4(to.ip)};
    message.attach(IPPROTO_IP, IP_PKTINFO, in_pktinfo{.ipi_spec_dst = to_native_v4(known->second)});
  }
  return sendmsg(socket_, &message.header, 0) >= 0;
}

}  // namespace tickmarch::net
