// The client's two entry points that own a socket and read the clock: UdpClient and ask_summary().
#include <algorithm>

#include "tickmarch/net/client.h"
#include "tickmarch/net/client/datagram_channel.h"
#include "tickmarch/net/client/server_addresses.h"
#include "tickmarch/net/session/status_query.h"
#include "tickmarch/net/transport/crypto.h"
#include "tickmarch/net/udp_socket.h"

namespace tickmarch::net {
namespace {

constexpr Duration kLongestWait = std::chrono::milliseconds(25);
constexpr Duration kQueryInterval = std::chrono::milliseconds(250);
constexpr int kMaxDatagramsInPoll = 4096;  // a flood must not hold up the caller's frame

Time now() { return std::chrono::steady_clock::now(); }

std::optional<SummaryPage> ask_page(UdpSocket& socket, std::span<const Address> servers,
                                    std::uint16_t first_match, Time deadline) {
  const StatusQuery query{random_number(), first_match};
  for (Time next_try; now() < deadline;) {
    if (now() >= next_try) {
      for (const Address& server : servers) socket.send(server, write_query(query));
      next_try = now() + kQueryInterval;
    }
    socket.wait(std::min(next_try, deadline));
    const std::optional<Received> datagram = socket.receive();
    auto page = datagram ? read_page(datagram->bytes) : std::nullopt;
    if (page && page->query.nonce == query.nonce) return page;
  }
  return {};
}

}  // namespace

Result<ServerSummary> ask_summary(std::string_view host_and_port, Duration patience) {
  const auto servers = servers_at(host_and_port);
  if (!servers) return failure(servers.error());
  const auto socket = UdpSocket::open(":0");
  if (!socket) return failure(socket.error());
  const Time deadline = now() + patience;
  for (std::vector<MatchSummary> matches;;) {
    auto page = ask_page(**socket, *servers, static_cast<std::uint16_t>(matches.size()), deadline);
    if (!page) return failure("no answer from " + to_string(servers->front()));
    std::vector<MatchSummary>& more = page->summary.matches;
    matches.insert(matches.end(), more.begin(), more.end());
    if (more.empty() || matches.size() >= page->match_count) {
      more = std::move(matches);
      return std::move(page->summary);
    }
  }
}

Result<std::unique_ptr<UdpClient>> UdpClient::connect(std::string_view host_and_port,
                                                      ClientOptions options) {
  auto addresses = host_and_port.empty() ? std::vector<Address>() : servers_at(host_and_port);
  if (!addresses) return failure(addresses.error());
  return over(open_udp_channel(), std::move(*addresses), std::move(options));
}

// A local server needs no secret, so a program may give the options that it has for a remote one.
Result<std::unique_ptr<UdpClient>> UdpClient::connect_local(TickmarchLocalServer* server,
                                                            ClientOptions options) {
  return over(open_local_channel(server), {kLocalServerAddress},
              {.name = std::move(options.name),
               .spectate = options.spectate,
               .connect_timeout = std::chrono::hours(24)});
}

Result<std::unique_ptr<UdpClient>> UdpClient::over(Result<std::unique_ptr<DatagramChannel>> channel,
                                                   std::vector<Address> addresses,
                                                   ClientOptions options) {
  if (!channel) return failure(channel.error());
  auto client = Client::create(std::move(addresses), std::move(options), **channel, now());
  if (!client) return failure(client.error());
  return std::unique_ptr<UdpClient>(new UdpClient(std::move(*client), std::move(*channel)));
}

UdpClient::UdpClient(Client client, std::unique_ptr<DatagramChannel> channel)
    : Client(std::move(client)), channel_(std::move(channel)) {}

UdpClient::~UdpClient() { leave(); }

void UdpClient::poll(Duration wait, Tick pause_at) {
  channel_->update();
  auto datagram = channel_->receive();
  if (!datagram && wait > Duration{}) {
    update(now());
    channel_->wait(now() + std::min(wait, kLongestWait));
    channel_->update();
    datagram = channel_->receive();
  }
  for (int count = 1; datagram; datagram = channel_->receive(), ++count) {
    const Tick before = tick();
    receive(now(), datagram->from, datagram->bytes);
    if ((before < pause_at && tick() >= pause_at) || count == kMaxDatagramsInPoll) break;
  }
  update(now());
}

}  // namespace tickmarch::net
