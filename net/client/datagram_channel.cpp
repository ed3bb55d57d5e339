#include "tickmarch/net/client/datagram_channel.h"

#include <thread>

#include "tickmarch/net/local_server.h"
#include "tickmarch/net/udp_socket.h"

namespace tickmarch::net {
namespace {

class UdpChannel final : public DatagramChannel {
 public:
  explicit UdpChannel(std::unique_ptr<UdpSocket> socket) : socket_(std::move(socket)) {}

  void send(const Address& to, Bytes datagram) override { socket_->send(to, datagram); }
  std::optional<Received> receive() override { return socket_->receive(); }
  void wait(Time until) override { socket_->wait(until); }

 private:
  std::unique_ptr<UdpSocket> socket_;
};

class LocalChannel final : public DatagramChannel {
 public:
  LocalChannel(const TickmarchLocalServer& calls, void* link) : calls_(calls), link_(link) {}
  LocalChannel(const LocalChannel&) = delete;
  LocalChannel& operator=(const LocalChannel&) = delete;
  ~LocalChannel() override { calls_.close(link_); }

  void send(const Address& /*to*/, Bytes datagram) override {
    calls_.send(link_, now_us(), datagram.data(), static_cast<std::uint32_t>(datagram.size()));
  }
  void update() override { calls_.update(link_, now_us()); }
  std::optional<Received> receive() override {
    std::uint32_t count = 0;
    const std::uint8_t* datagram = calls_.receive(link_, &count);
    if (datagram == nullptr) return {};
    return Received{kLocalServerAddress, {datagram, count}};
  }
  void wait(Time until) override { std::this_thread::sleep_until(until); }

 private:
  static std::int64_t now_us() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  }

  TickmarchLocalServer calls_;  // a copy, since the program may close the server first
  void* link_;
};

}  // namespace

Result<std::unique_ptr<DatagramChannel>> open_udp_channel() {
  auto socket = UdpSocket::open(":0");
  if (!socket) return failure(socket.error());
  return std::make_unique<UdpChannel>(std::move(*socket));
}

Result<std::unique_ptr<DatagramChannel>> open_local_channel(TickmarchLocalServer* server) {
  if (server == nullptr) return failure("the local server is null");
  if (server->size < sizeof *server) return failure("the local server is of an older release");
  void* link = server->open(server);
  if (link == nullptr) return failure("the local server takes no more clients");
  return std::make_unique<LocalChannel>(*server, link);
}

}  // namespace tickmarch::net
