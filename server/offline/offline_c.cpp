// The C ABI of offline_c.h, and the calls through which a client library reaches a LocalServer.
#include "tickmarch/server/offline_c.h"

#include "tickmarch/net/bindings/c/flat.h"
#include "tickmarch/net/local_server.h"
#include "tickmarch/server/hosting/base/attempt.h"
#include "tickmarch/server/library/handles.h"
#include "tickmarch/server/offline/local_server.h"

namespace {

namespace flat = tickmarch::net::flat;
using tickmarch::server::attempt;
using tickmarch::server::LocalServer;

struct ServerHandle : TickmarchLocalServer {
  std::shared_ptr<LocalServer> server;
};

struct LinkHandle {
  std::shared_ptr<LocalServer> server;
  LocalServer::Link link = 0;
  std::optional<tickmarch::server::Buffer> received;
};

LinkHandle& link_of(void* link) { return *static_cast<LinkHandle*>(link); }

tickmarch::net::Time time_of(std::int64_t now_us) {
  return tickmarch::net::Time(std::chrono::microseconds(now_us));
}

void* open_link(TickmarchLocalServer* handle) {
  return flat::guarded<void*>(nullptr, [&]() -> void* {
    auto opened =
        std::make_unique<LinkHandle>(LinkHandle{static_cast<ServerHandle*>(handle)->server});
    const std::optional<LocalServer::Link> link = opened->server->open();
    if (!link) return nullptr;
    opened->link = *link;
    return opened.release();
  });
}

void close_link(void* link) {
  const std::unique_ptr<LinkHandle> closed(&link_of(link));
  closed->server->close(closed->link);
}

// Only a lack of memory can throw in these two. What was left undone is tried again.
void update_link(void* link, std::int64_t now_us) {
  (void)attempt([&] { link_of(link).server->update(time_of(now_us)); });
}

void send_to_link(void* link, std::int64_t now_us, const std::uint8_t* datagram,
                  std::uint32_t count) {
  const LinkHandle& from = link_of(link);
  (void)attempt([&] { from.server->receive(time_of(now_us), from.link, {datagram, count}); });
}

const std::uint8_t* receive_from_link(void* link, std::uint32_t* count) {
  LinkHandle& to = link_of(link);
  to.received = to.server->take(to.link);
  if (!to.received) return nullptr;
  *count = flat::count_of(*to.received);
  return to.received->data();
}

}  // namespace

TickmarchLocalServer* tickmarch_match_serve(TickmarchLocalMatch* match,
                                            const TickmarchServeOptions* options) {
  return flat::guarded<TickmarchLocalServer*>(nullptr, [&] {
    if (match == nullptr) throw std::invalid_argument("the match is null");
    flat::or_throw(match->local->health());
    auto server = std::static_pointer_cast<LocalServer>(match->server.lock());
    if (!server) {
      const std::uint32_t speed =
          std::clamp<std::uint32_t>(flat::read_sized(options).speed, 1, INT32_MAX);
      server = flat::or_throw(LocalServer::create(match->local, static_cast<int>(speed)));
      match->server = server;
      match->forget_last_step();
    }
    return new ServerHandle{{sizeof(TickmarchLocalServer), open_link, close_link, update_link,
                             send_to_link, receive_from_link},
                            std::move(server)};
  });
}

void tickmarch_local_server_close(TickmarchLocalServer* server) {
  delete static_cast<ServerHandle*>(server);
}
