// tests/tools/operate/fleet_test.py has a fleet's whole life, but cannot make the tick loop hang.
#include "tickmarch/server/hosting/agones/sidecar.h"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;

TEST(Sidecar, HealthIsReportedOnlyWhileTheTickLoopLives) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), 0);
  ASSERT_EQ(listen(listener, 4), 0);
  std::atomic<int> calls = 0;
  std::thread answerer([&] {
    for (int connection = 0; (connection = accept(listener, nullptr, nullptr)) >= 0;) {
      ++calls;
      for (char byte = 0; byte != '}' && read(connection, &byte, 1) == 1;) {
      }
      constexpr std::string_view kReply = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}";
      send(connection, kReply.data(), kReply.size(), MSG_NOSIGNAL);
      close(connection);
    }
  });

  Sidecar sidecar(ntohs(address.sin_port));
  const net::Time start = net::Time() + 1h;
  const auto calls_after = [&](net::Duration last_tick, net::Duration now) {
    sidecar.report({.taken = start + last_tick}, start + now);
    return calls.load();
  };
  EXPECT_EQ(calls_after(0s, 0s), 1);
  EXPECT_EQ(calls_after(1s, 1s), 1);
  EXPECT_EQ(calls_after(2s, 2s), 2);
  EXPECT_EQ(calls_after(2s, 20s), 2);
  EXPECT_EQ(calls_after(21s, 21s), 3);
  shutdown(listener, SHUT_RDWR);
  answerer.join();
  close(listener);
}

}  // namespace
}  // namespace tickmarch::server
