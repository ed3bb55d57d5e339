#include <algorithm>

#include "tickmarch/net/client.h"
#include "tickmarch/net/udp_socket.h"

namespace tickmarch::net {
namespace {

constexpr Duration kLongestWait = std::chrono::milliseconds(25);
constexpr int kMaxDatagramsInPoll = 4096;  // a flood must not hold up the caller's frame

Time now() { return std::chrono::steady_clock::now(); }

}  // namespace

Result<std::unique_ptr<UdpClient>> UdpClient::connect(std::string_view host_and_port,
                                                      ClientOptions options) {
  std::vector<Address> addresses;
  if (!host_and_port.empty()) {
    auto found = resolve(host_and_port);
    if (!found) return failure(found.error());
    addresses = std::move(*found);
  }
  // What a server prints when it listens on every interface means this machine.
  for (Address& address : addresses) {
    const std::uint16_t port = address.port;
    if (port == 0) return failure("cannot connect to port 0");
    if (address == Address{{}, port} || address == Address::v4({}, port)) {
      address = Address::v4({127, 0, 0, 1}, port);
    }
  }
  auto socket = UdpSocket::open(":0");
  if (!socket) return failure(socket.error());
  auto client = Client::create(std::move(addresses), std::move(options), **socket, now());
  if (!client) return failure(client.error());
  return std::unique_ptr<UdpClient>(new UdpClient(std::move(*client), std::move(*socket)));
}

UdpClient::UdpClient(Client client, std::unique_ptr<UdpSocket> socket)
    : Client(std::move(client)), socket_(std::move(socket)) {}

UdpClient::~UdpClient() { leave(); }

void UdpClient::poll(Duration wait, Tick pause_at) {
  auto datagram = socket_->receive();
  if (!datagram && wait > Duration{}) {
    update(now());
    socket_->wait(now() + std::min(wait, kLongestWait));
    datagram = socket_->receive();
  }
  for (int count = 1; datagram; datagram = socket_->receive(), ++count) {
    const Tick before = tick();
    receive(now(), datagram->from, datagram->bytes);
    if ((before < pause_at && tick() >= pause_at) || count == kMaxDatagramsInPoll) break;
  }
  update(now());
}

}  // namespace tickmarch::net
