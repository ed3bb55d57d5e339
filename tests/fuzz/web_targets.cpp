// What reaches the program through the web port, once Beast has framed it.
#include "tickmarch/net/transport/socket_opening.h"
#include "tickmarch/server/hosting/base/addresses.h"
#include "tickmarch/server/hosting/web/web_policy.h"
#include "tickmarch/tests/fuzz/peer_script.h"
#include "tickmarch/tests/net/rig.h"

// The headers that a WebPolicy reads, parted by form feeds.
void tickmarch::fuzz::headers(Input input) {
  using namespace server;
  std::string_view text = as_text(input);
  WebPolicy policy{.is_on_loopback = true, .takes_secrets = true};
  policy.proxies.add("10.0.0.0/8");
  WebRequest request;
  for (std::string* part : {&request.method, &request.host, &request.origin, &request.forwarded_for,
                            &request.forwarded_proto, &request.content_type}) {
    *part = take_part(text);
  }
  (void)parse_origin(request.origin);

  request.peer = loopback_v4(1);
  const auto direct = policy.screen(request);
  require(!direct || *direct == request.peer, "an untrusted peer chose its address");
  require(!direct || request.origin.empty() || request.origin == "http://" + request.host);

  request.peer = net::Address::v4({10, 0, 0, 1}, 1);
  (void)policy.screen(request);
  const net::Address client = net::Address::v4({192, 0, 2, 7}, 1);
  request.forwarded_for += ", 192.0.2.7";
  const auto proxied = policy.screen(request);
  require(!proxied || *proxied == client, "a client chose its address through a proxy");
  require(!proxied || request.forwarded_proto.find("https") != std::string::npos);
}

// A few WebSockets that open, send and close in any order.
void tickmarch::fuzz::sockets(Input input) {
  using namespace net;
  using enum SocketEvent::Kind;
  struct Sink : SocketSink {
    void send(SocketId /*socket*/, Bytes message) override {
      require(message.size() <= kMaxPayloadBytes);
    }
    void close(SocketId /*socket*/, Cause /*cause*/, std::string_view /*reason*/) override {}
  } sink;
  const Key key{1};
  Rig rig({.private_key = key,
           .password = "p",
           .public_addresses = {kServerAddress},
           .sockets = &sink,
           .max_clients = 2});
  rig.game.add_units(20, rig.network);
  const TokenRequest wanted{
      {kServerAddress}, 7, kDefaultProtocolId, rig.network.host_time().unix_s};
  const std::array requests = {write_socket_request({.password = "p"}),
                               write_socket_request({.token = make_token(wanted, key).value()}),
                               write_socket_request({.ticket = {1}, .server_key = key})};
  const EncodedMessage hello = encode(message::Hello{});
  PacketWriter writer;
  const Bytes greeting = writer.write({.fragments = {{0, *hello}}});

  SocketId last = 0;
  for (ByteReader script(input); has_steps(script); rig.run_for(Rig::kTickTime / 2)) {
    const auto step = script.number<std::uint8_t>();
    const std::size_t size = script.number<std::uint8_t>();
    const Bytes bytes = script.bytes(std::min(size, script.rest().size()));
    const std::size_t choice = step / 8;
    SocketEvent event{
        Message, last - choice % 3, {}, rig.network.now(), {bytes.begin(), bytes.end()}};
    if (step % 8 <= 2) {
      event.kind = Opened;
      event.socket = ++last;
      if (step % 8 != 0) event.bytes = patched(requests[choice % requests.size()], bytes);
    } else if (step % 8 <= 5) {
      event.bytes = step % 8 == 5 ? patched_packet(bytes) : patched(greeting, bytes);
    } else if (step % 8 == 6) {
      event.kind = size % 2 == 0 ? Quit : Lost;
    }
    rig.host.receive(rig.network.host_time(), event);
  }
}
