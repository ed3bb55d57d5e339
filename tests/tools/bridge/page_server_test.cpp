#include "tickmarch/tools/bridge/page_server.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <mutex>

#include "tickmarch/tools/bridge/assets.h"

namespace tickmarch::tools {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class PageServerGuards : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto command = [this](auto name, auto body) -> Result<std::string> {
      const std::lock_guard lock(mutex_);
      calls_.push_back(std::string(name) + " " + std::string(body.substr(0, 20)));
      if (name == "bad") return fail("<b>no</b>");
      return "done";
    };
    auto opened = open_page_server(0, {"relay", {}, command});
    ASSERT_TRUE(opened) << opened.error();
    server = std::move(*opened);
    port = std::to_string(server->address().port);
    host = "Host: 127.0.0.1:" + port + "\r\n";
    origin = "Origin: http://127.0.0.1:" + port + "\r\n";
  }

  int dial() const {
    const int line = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(server->address().port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(line, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    return line;
  }

  // What comes back until the server closes, or `enough` bytes. The parts are sent a moment apart.
  std::string exchange(const std::vector<std::string>& parts, std::size_t enough = SIZE_MAX) const {
    const int line = dial();
    for (const std::string& part : parts) {
      if (&part != parts.data()) usleep(50'000);
      send(line, part.data(), part.size(), MSG_NOSIGNAL);
    }
    std::string answer;
    std::array<char, 4096> buffer{};
    for (ssize_t got = 0; (got = read(line, buffer.data(), buffer.size())) > 0;) {
      if (answer.append(buffer.data(), got).size() >= enough) break;
    }
    close(line);
    return answer;
  }

  static std::string post(const std::string& headers, const std::string& body = "{}",
                          const std::string& name = "order") {
    return "POST /api/" + name + " HTTP/1.1\r\n" + headers +
           "Connection: close\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" +
           body;
  }
  static std::string get(const std::string& headers, const std::string& path = "/") {
    return "GET " + path + " HTTP/1.1\r\n" + headers + "Connection: close\r\n\r\n";
  }
  std::string status_of(const std::string& request) const {
    return exchange({request}, 12).substr(9, 3);
  }
  std::vector<std::string> calls() {
    const std::lock_guard lock(mutex_);
    return calls_;
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> calls_;

 protected:
  std::unique_ptr<server::WebServer> server;
  std::string port, host, origin;
  const std::string json = "Content-Type: application/json\r\n";
};

TEST_F(PageServerGuards, ThePageItselfIsServedUnderBothNames) {
  for (const Asset& asset : page_assets()) {
    EXPECT_THAT(exchange({get(host, std::string(asset.path))}), EndsWith(std::string(asset.bytes)));
  }
  EXPECT_THAT(exchange({post(host + origin + json)}), EndsWith("\r\n\r\ndone"));
  const std::string named = "Host: localhost:" + port + "\r\nOrigin: http://localhost:" + port;
  EXPECT_EQ(status_of(post(named + "\r\n" + json, "[]")), "200");
  EXPECT_THAT(calls(), ElementsAre("order {}", "order []"));
}

TEST_F(PageServerGuards, OtherHostsAreRefused) {
  for (const std::string& name : std::vector<std::string>{
           "other.invalid:" + port, "localhost.other.invalid:" + port, "otherlocalhost:" + port,
           "127.0.0.1.other.invalid", "127.0.0.1", "127.0.0.1:1" + port}) {
    const std::string headers = "Host: " + name + "\r\n";
    EXPECT_EQ(status_of(get(headers)), "403") << name;
    EXPECT_EQ(status_of(post(fmt::format("{}Origin: http://{}\r\n{}", headers, name, json))), "403")
        << name;
  }
  EXPECT_EQ(status_of(get("")), "403");
  EXPECT_EQ(status_of(get(host + "Host: other.invalid\r\n")), "403");
  EXPECT_THAT(calls(), IsEmpty());
}

TEST_F(PageServerGuards, OtherOriginsAreRefused) {
  for (const std::string& name : std::vector<std::string>{
           "http://other.invalid", "null", "http://127.0.0.1", "https://127.0.0.1:" + port,
           "http://127.0.0.1:" + port + ".other.invalid"}) {
    const std::string headers = host + "Origin: " + name + "\r\n";
    EXPECT_EQ(status_of(get(headers, "/main.js")), "403") << name;
    EXPECT_EQ(status_of(post(headers + json)), "403") << name;
    EXPECT_THAT(exchange({"OPTIONS /api/order HTTP/1.1\r\n" + headers + "\r\n"}),
                Not(HasSubstr("Access-Control")));
  }
  EXPECT_EQ(status_of(post(host + json)), "403");
  EXPECT_EQ(status_of(get(host + origin, "/api/order")), "404");
  EXPECT_THAT(calls(), IsEmpty());
}

TEST_F(PageServerGuards, TheBodyOfARefusedRequestIsNotTakenForAnother) {
  const std::string inner = post(host + origin + json);
  for (const std::string& name : {std::string("order"), std::string(9000, 'x')}) {
    const std::string outer = post(host + "Origin: http://other.invalid\r\n", inner, name);
    const std::string answer = exchange({outer.substr(0, outer.size() - inner.size()), inner});
    EXPECT_THAT(answer, Not(HasSubstr("200 OK")));
  }
  EXPECT_THAT(calls(), IsEmpty());
}

TEST_F(PageServerGuards, OnlyPlainJsonWithinTheLimitIsRead) {
  const std::string own = host + origin, start = "POST /api/order HTTP/1.1\r\n" + own + json;
  EXPECT_EQ(status_of(post(own + "Content-Type: text/plain\r\n")), "415");
  EXPECT_EQ(status_of(post(own + json + "Content-Encoding: gzip\r\n")), "415");
  EXPECT_EQ(status_of(start + "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"), "415");
  EXPECT_EQ(status_of(post(own + json + "Transfer-Encoding: chunked\r\n")), "400");
  EXPECT_EQ(status_of(start + "Content-Length: -1\r\n\r\n"), "400");
  EXPECT_EQ(status_of(start + "Content-Length: " + std::to_string(kMaxPostBytes + 1) + "\r\n\r\n"),
            "413");
  EXPECT_EQ(status_of("PUT /api/order HTTP/1.1\r\n" + own + "\r\n"), "405");
  EXPECT_THAT(calls(), IsEmpty());
  EXPECT_EQ(status_of(post(own + json, std::string(kMaxPostBytes, ' '))), "200");
}

TEST_F(PageServerGuards, NothingButTheEmbeddedFilesIsServed) {
  for (const char* path : {"/../CMakeLists.txt", "/%2e%2e/CMakeLists.txt", "/main.ts"}) {
    EXPECT_EQ(status_of(get(host, path)), "404") << path;
  }
}

TEST_F(PageServerGuards, EveryAnswerHasThePolicyAndErrorsArePlainText) {
  const std::string refusal = exchange({post(host + origin + json, "{}", "bad")});
  EXPECT_THAT(refusal, HasSubstr("Cross-Origin-Opener-Policy: same-origin"));
  EXPECT_THAT(refusal, EndsWith("<b>no</b>"));
  EXPECT_THAT(refusal, HasSubstr("Content-Type: text/plain"));
  for (const std::string& answer : {refusal, exchange({get(host)}), exchange({get("")})}) {
    EXPECT_THAT(answer,
                HasSubstr("Content-Security-Policy: default-src 'none'; script-src 'self';"));
    EXPECT_THAT(answer, HasSubstr("frame-ancestors 'none'"));
    EXPECT_THAT(answer, HasSubstr("X-Content-Type-Options: nosniff"));
  }
}

TEST_F(PageServerGuards, PacketsForASocketThatIsNotReadAreDroppedAndHoldNobodyUp) {
  const int line = dial();
  const std::string upgrade =
      "GET /socket HTTP/1.1\r\n" + host +
      "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
  send(line, upgrade.data(), upgrade.size(), MSG_NOSIGNAL);
  char first = 0;
  ASSERT_EQ(read(line, &first, 1), 1);
  const std::array<std::uint8_t, 6> empty_message = {0x82, 0x80};
  send(line, empty_message.data(), empty_message.size(), MSG_NOSIGNAL);
  std::vector<net::SocketEvent> events;
  while ((events = server->take_events()).empty()) usleep(1000);

  const std::array<std::uint8_t, 1000> packet{};
  for (int round = 0; round < 100; ++round) {
    for (int count = 0; count < 100; ++count) server->send(events[0].socket, packet);
    EXPECT_EQ(status_of(get(host, "/api/page")), "200");
  }
  const server::WebStats stats = server->stats();
  EXPECT_LT(stats.bytes_sent, 2'000'000);
  EXPECT_EQ(stats.bytes_sent / packet.size() + stats.packets_dropped, 10'000);
  close(line);
}

TEST_F(PageServerGuards, ItListensOnLoopbackOnly) {
  std::vector<std::uint32_t> bound;
  for (int file = 0; file < 256; ++file) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (getsockname(file, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
        ntohs(address.sin_port) == server->address().port) {
      bound.push_back(ntohl(address.sin_addr.s_addr));
    }
  }
  EXPECT_THAT(bound, ElementsAre(INADDR_LOOPBACK));
}

TEST_F(PageServerGuards, APortInUseIsAnErrorThatNamesIt) {
  const auto second = open_page_server(server->address().port, {});
  ASSERT_FALSE(second);
  EXPECT_EQ(second.error(),
            "cannot serve the page on 127.0.0.1:" + port + ": Address already in use");
}

}  // namespace
}  // namespace tickmarch::tools
