#include "tickmarch/net/client/relay.h"

#include <thread>

#include "tickmarch/net/client/server_addresses.h"

namespace tickmarch::net {
namespace {

constexpr Duration kLinkedWait = std::chrono::milliseconds(4);
constexpr Duration kUnlinkedWait = std::chrono::milliseconds(15);
// A browser that reconnects by then keeps its unanswered orders, since no holder came between.
constexpr Duration kHoldAfter = std::chrono::seconds(5);
constexpr Duration kBrowserTimeout = std::chrono::seconds(5);
// A browser that has been silent this long gets one packet in as long, so that no backlog forms.
constexpr Duration kBrowserStall = std::chrono::milliseconds(500);

template <class Take>
void take_datagrams(UdpSocket& socket, Take take) {
  constexpr int kMostAtOnce = 1024;  // a flood must not shut the browser out
  for (int count = 0; count < kMostAtOnce; ++count) {
    const std::optional<Received> datagram = socket.receive();
    if (!datagram) return;
    take(*datagram);
  }
}

}  // namespace

Result<std::unique_ptr<Relay>> Relay::open(std::string_view host_and_port, ClientOptions options,
                                           SocketSink& browsers) {
  auto servers = host_and_port.empty() ? std::vector<Address>() : servers_at(host_and_port);
  if (!servers) return failure(servers.error());
  if (servers->empty()) {
    const Result<ConnectToken> token = read_connect_token(options.token);
    if (!token) return failure(token.error());
    *servers = token->params.servers;
  }
  auto relay = std::make_unique<Relay>(std::move(*servers), std::move(options), browsers);
  if (auto held = relay->hold(std::chrono::steady_clock::now()); !held) {
    return failure(held.error());
  }
  return relay;
}

Relay::Relay(std::vector<Address> servers, ClientOptions options, SocketSink& browsers)
    : servers_(std::move(servers)), options_(std::move(options)), browsers_(browsers) {}

Relay::~Relay() { leave(std::chrono::steady_clock::now()); }

Result<bool> Relay::has_joined() const {
  if (options_.ticket.empty() && !holder_) return failure(refusal_);
  return !options_.ticket.empty();
}

void Relay::receive(const SocketEvent& event) {
  using enum SocketEvent::Kind;
  const Time now = std::chrono::steady_clock::now();
  if (event.kind == Opened) {
    const auto request = read_socket_request(event.bytes);
    if (!request) return browsers_.close(event.socket, request.error(), {});
    drop_browser(now, Cause::Replaced);
    link_.reset();
    browser_ = Browser{.socket = event.socket, .request = *request, .last_heard = now};
  } else if (!browser_ || browser_->socket != event.socket) {
    return;
  } else if (event.kind != Message) {
    if (event.kind == Quit) leave(now);
    browser_.reset();
    browser_left_ = now;
  } else if (browser_->is_granted && event.bytes.size() <= kMaxPayloadBytes) {
    browser_->last_heard = now;
    link_->connector.send(now, event.bytes);
  }
}

void Relay::poll() {
  if (link_) {
    link_->socket->wait(std::chrono::steady_clock::now() + kLinkedWait);
  } else {
    std::this_thread::sleep_for(browser_ ? kLinkedWait : kUnlinkedWait);
  }
  const Time now = std::chrono::steady_clock::now();
  if (holder_) follow_holder(now);
  if (link_) follow_link(now);
  if (holder_ && holder_->client.state() == ClientState::Connecting) return;

  const bool has_seat = !options_.ticket.empty();
  if (browser_ && !link_) {
    const bool has_ticket = has_seat || browser_->request.ticket != Ticket{};
    const Result<void> begun = has_ticket ? link_browser(now) : hold(now);
    if (!begun) drop_browser(now, Cause::Other, begun.error());
  } else if (!browser_ && !holder_ && has_seat && now - browser_left_ >= kHoldAfter) {
    link_.reset();
    if (!hold(now)) options_.ticket.clear();
  }
}

// Takes the seat back if there is a ticket, and else joins anew.
Result<void> Relay::hold(Time now) {
  auto socket = UdpSocket::open(":0");
  if (!socket) return failure(socket.error());
  auto client = Client::create(servers_, options_, **socket, now);
  if (!client) return failure(client.error());
  holder_.emplace(Holder{std::move(*socket), std::move(*client)});
  return {};
}

void Relay::follow_holder(Time now) {
  Client& client = holder_->client;
  take_datagrams(*holder_->socket, [&](const Received& datagram) {
    client.receive(now, datagram.from, datagram.bytes);
  });
  client.update(now);
  for (Event event; client.next_event(event);) {
    if (event.kind == EventKind::Joined) options_.ticket = client.ticket();
    if (event.kind != EventKind::Left) continue;
    const bool was_joining = options_.ticket.empty();
    refusal_ = event.text;
    holder_.reset();
    browser_left_ = now;
    // After a timeout the seat may still be there, so the ticket is tried again.
    if (event.cause != Cause::Replaced && event.cause != Cause::TimedOut) options_.ticket.clear();
    // A client would try again after TimedOut, but this has already waited as long as it was told.
    const Cause told = event.cause == Cause::TimedOut ? Cause::Other : event.cause;
    if (was_joining) drop_browser(now, told, refusal_);
    return;
  }
}

Result<void> Relay::link_browser(Time now) {
  auto socket = UdpSocket::open(":0");
  if (!socket) return failure(socket.error());
  const SocketRequest& request = browser_->request;
  HandshakeClient::Target target{servers_, request.server_key, {}, request.ticket};
  if (options_.server_key) target.server_key = options_.server_key;
  if (request.ticket == Ticket{}) {
    if (auto taken = take_ticket(options_.ticket, target); !taken) return taken;
  }
  UdpSocket& sink = **socket;
  link_ = std::make_unique<Link>(Link{std::move(*socket), {std::move(target), {}, sink, now}});
  return {};
}

void Relay::follow_link(Time now) {
  Connector& connector = link_->connector;
  take_datagrams(*link_->socket, [&](const Received& datagram) {
    if (const auto payload = connector.receive(now, datagram.from, datagram.bytes)) {
      forward(now, *payload);
    }
  });
  connector.update(now);

  const Connector::State state = connector.state();
  if (state == Connector::State::Up && browser_ && !std::exchange(browser_->is_granted, true)) {
    browsers_.send(browser_->socket, write_socket_grant(kBrowserTimeout));
  }
  if (state == Connector::State::Up || state == Connector::State::Connecting) return;
  const Cause cause = state == Connector::State::Lost ? Cause::TimedOut : connector.cause();
  link_.reset();
  if (cause == Cause::SeatLost && browser_ && browser_->request.ticket == Ticket{}) {
    options_.ticket.clear();  // the browser asked for any seat, so the next poll() joins anew
    holder_.reset();
  } else {
    drop_browser(now, cause);
  }
}

void Relay::forward(Time now, Bytes payload) {
  if (!browser_ || !browser_->is_granted) return;
  if (now - browser_->last_heard > kBrowserStall && now - browser_->last_sent < kBrowserStall) {
    return;
  }
  browser_->last_sent = now;
  browsers_.send(browser_->socket, payload);
}

void Relay::drop_browser(Time now, Cause cause, std::string_view reason) {
  if (!browser_) return;
  browsers_.close(browser_->socket, cause, reason);
  browser_.reset();
  browser_left_ = now;
}

void Relay::leave(Time now) {
  if (link_) link_->connector.disconnect(now);
  if (holder_) holder_->client.leave();
  link_.reset();
  holder_.reset();
  options_.ticket.clear();
}

}  // namespace tickmarch::net
