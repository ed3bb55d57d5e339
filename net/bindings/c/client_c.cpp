#include <cmath>

#include "tickmarch/net/bindings/c/handle.h"

using namespace tickmarch;
using namespace tickmarch::c;

namespace {

static_assert(TICKMARCH_CLOSED == static_cast<int>(net::ClientState::Closed));
static_assert(TICKMARCH_SURRENDER == static_cast<int>(net::OrderKind::Surrender));
static_assert(TICKMARCH_INSPECTED == static_cast<int>(net::EventKind::Inspected));
static_assert(TICKMARCH_REMOVED == static_cast<int>(net::NoticeKind::Removed));
static_assert(TICKMARCH_CAUSE_PROTOCOL_ERROR == static_cast<int>(net::Cause::ProtocolError));
static_assert(sizeof(TickmarchUnit) == 28);

net::ClientOptions options_of(const TickmarchOptions& given) {
  using std::chrono::milliseconds;
  net::ClientOptions options{text(given.name), given.spectate != 0, text(given.match),
                             text(given.password)};
  if (const std::string key = text(given.server_key); !key.empty()) {
    options.server_key = take(net::parse_key(key), "the server's key: ");
  }
  options.token = take(net::from_base64(text(given.token)), "the token: ");
  options.ticket = text(given.ticket);
  if (given.connect_timeout_ms != 0)
    options.connect_timeout = milliseconds(given.connect_timeout_ms);
  if (given.reconnect_timeout_ms != 0) {
    options.reconnect_timeout = milliseconds(given.reconnect_timeout_ms);
  }
  return options;
}

std::int32_t from_cells(double cells) {
  if (!(std::abs(cells) <= 1e6)) {
    throw std::invalid_argument("a coordinate must be a number within a million cells");
  }
  return static_cast<std::int32_t>(std::lround(cells * net::kCellSize));
}

net::Order order_of(const TickmarchOrder& given) {
  if ((given.units == nullptr && given.unit_count > 0) ||
      (given.data == nullptr && given.data_size > 0)) {
    throw std::invalid_argument("the order has a count, but no array");
  }
  if (given.kind > UINT16_MAX) throw std::invalid_argument("an order's kind is at most 65535");
  net::Order order;
  order.kind = static_cast<net::OrderKind>(given.kind);
  order.queued = given.queued != 0;
  order.units.assign(given.units, given.units + given.unit_count);
  order.to = {from_cells(given.x), from_cells(given.y), from_cells(given.height)};
  order.target = given.target;
  order.facing_x = from_cells(given.facing_x);
  order.facing_y = from_cells(given.facing_y);
  order.data.assign(given.data, given.data + given.data_size);
  return order;
}

const TickmarchUnit* flatten(const std::vector<net::Unit>& units, std::vector<TickmarchUnit>& flat,
                             std::uint32_t* count) {
  flat.resize(units.size());
  std::ranges::transform(units, flat.begin(), [](const net::Unit& unit) {
    return TickmarchUnit{unit.id, unit.player, unit.type,       unit.x,
                         unit.y,  unit.height, unit.velocity_x, unit.velocity_y};
  });
  if (count != nullptr) *count = static_cast<std::uint32_t>(flat.size());
  return flat.data();
}

}  // namespace

const char* tickmarch_error() { return last_error.c_str(); }

TickmarchClient* tickmarch_connect(const char* address, const TickmarchOptions* options) {
  return guarded<TickmarchClient*>(nullptr, [&] {
    return new TickmarchClient{
        take(net::UdpClient::connect(text(address), options_of(read_sized(options))))};
  });
}

void tickmarch_close(TickmarchClient* client) { delete client; }

std::int32_t tickmarch_poll(TickmarchClient* client, std::uint32_t wait_ms) {
  return with(client, [&](net::UdpClient& inner) {
    inner.poll(std::chrono::milliseconds(wait_ms));
    return 0;
  });
}

const TickmarchEvent* tickmarch_next_event(TickmarchClient* client) {
  return with(client, [&](net::Client& inner) -> const TickmarchEvent* {
    if (!inner.next_event(client->event)) return nullptr;
    const auto& [kind, tick, order, cause, words, notice, units, area, channel, player, name,
                 request] = client->event;
    client->flat_event = {static_cast<std::uint32_t>(kind),
                          tick,
                          order,
                          words.c_str(),
                          units.data(),
                          count_of(units),
                          static_cast<std::uint32_t>(notice),
                          static_cast<std::uint32_t>(cause),
                          area.x,
                          area.y,
                          area.width,
                          area.height,
                          static_cast<std::uint32_t>(channel),
                          player,
                          static_cast<std::uint32_t>(request),
                          name.c_str()};
    return &client->flat_event;
  });
}

std::int64_t tickmarch_order(TickmarchClient* client, const TickmarchOrder* order) {
  return with(client, [&](net::Client& inner) {
    if (order == nullptr) throw std::invalid_argument("the order is null");
    return static_cast<std::int64_t>(take(inner.order(order_of(read_sized(order)))));
  });
}

void tickmarch_set_camera(TickmarchClient* client, std::int32_t x, std::int32_t y,
                          std::int32_t width, std::int32_t height) {
  if (client != nullptr) client->client->set_camera({x, y, width, height});
}

const TickmarchStatus* tickmarch_status(TickmarchClient* client) {
  return with(client, [&](net::Client& inner) {
    const net::LinkStats link = inner.link();
    client->status = {static_cast<std::uint32_t>(inner.state()),
                      inner.synced(),
                      inner.seat().player,
                      inner.seat().team,
                      inner.tick(),
                      static_cast<std::uint32_t>(inner.waiting_orders()),
                      inner.server_tick(),
                      inner.render_tick(),
                      link.round_trip_ms,
                      link.loss,
                      link.bytes_sent,
                      link.bytes_received};
    return &client->status;
  });
}

const char* tickmarch_ticket(TickmarchClient* client) {
  return with(client,
              [&](net::Client& inner) { return (client->ticket = inner.ticket()).c_str(); });
}

const TickmarchUnit* tickmarch_units(TickmarchClient* client, std::uint32_t tick,
                                     std::uint32_t* count) {
  if (count != nullptr) *count = 0;
  return with(client, [&](net::Client& inner) {
    inner.units_at(tick, client->units);
    return flatten(client->units, client->exact_units, count);
  });
}

const TickmarchUnit* tickmarch_smooth_units(TickmarchClient* client, double tick,
                                            std::uint32_t* count) {
  if (count != nullptr) *count = 0;
  return with(client, [&](net::Client& inner) {
    inner.smooth_units_at(tick, client->units);
    return flatten(client->units, client->smooth_units, count);
  });
}

const std::int32_t* tickmarch_fields(TickmarchClient* client, std::uint32_t unit) {
  return with(client, [&](net::Client& inner) {
    const auto fields = inner.fields(unit);
    return fields.empty() ? nullptr : fields.data();
  });
}

const std::int32_t* tickmarch_player_fields(TickmarchClient* client, std::uint32_t player) {
  return with(client, [&](net::Client& inner) {
    const auto fields = inner.player_fields(static_cast<net::PlayerId>(std::min(player, 255U)));
    return fields.empty() ? nullptr : fields.data();
  });
}
