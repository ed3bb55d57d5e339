#include "rig.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tickmarch/net/replication/heights.h"

namespace tickmarch::net {
namespace {

constexpr int kSpeed = 200;
constexpr double kFar = 1e6;

template <class Value, class Kind>
std::vector<Value> of_kind(const std::vector<Value>& events, Kind kind) {
  std::vector<Value> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [&](const Value& event) { return event.kind == kind; });
  return found;
}

}  // namespace

void Game::add_units(int count, Network& dice) {
  for (int i = 0; i < count; ++i) {
    x.push_back(dice.below(kWidth * kCellSize));
    y.push_back(dice.below(kHeight * kCellSize));
    player.push_back(static_cast<PlayerId>(1 + i % 2));
    type.push_back(static_cast<std::uint8_t>(dice.below(2)));
  }
  for (auto* column : {&height, &step_x, &step_y}) column->resize(x.size());
  health.resize(x.size(), 100);
  generation.resize(x.size());
  for (std::vector<std::int32_t>& column : status) column.resize(x.size());
}

void Game::step(double turning, Network& dice) {
  ++tick;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (turning > 0 && dice.chance(turning)) {
      step_x[i] = dice.below(2 * kSpeed) - kSpeed;
      step_y[i] = dice.below(2 * kSpeed) - kSpeed;
    }
    x[i] += step_x[i];
    y[i] += step_y[i];
  }
}

void Game::halt() {
  std::ranges::fill(step_x, 0);
  std::ranges::fill(step_y, 0);
}

std::vector<Event> Guest::events_of(EventKind kind) const { return of_kind(events, kind); }

std::optional<Cause> Guest::cause() const {
  if (events.empty() || events.back().kind != EventKind::Left) return {};
  return events.back().cause;
}

Rig::Rig(HostSettings settings, std::uint64_t seed)
    : network(seed),
      port(network.open(kServerAddress)),
      host(Host::create(std::move(settings), port).value()),
      next_tick_(network.now()) {
  port.receive = [this](const Address& from, Bytes datagram) {
    if (lateness == 0s) return host.receive(network.host_time(), from, datagram);
    unread_.emplace_back(network.now(), Datagram{from, {}, {datagram.begin(), datagram.end()}});
  };
  open_match();
}

void Rig::restart(HostSettings settings) {
  host = Host::create(std::move(settings), port).value();
  events.clear();
  open_match();
}

void Rig::open_match() {
  const MatchInfo info{"field",   Game::kWidth, Game::kHeight, 20, {{"foot", 400, 4096}, {"cart"}},
                       {"health"}};
  open_match(info, {});
}

void Rig::open_match(const MatchInfo& info, const HeightMap& heights) {
  view = host.open_view(info).value();
  encoder_.emplace(info, game.terrain, Tolerance(), encode_heights(heights, info).value());
  publish();
}

Guest& Rig::join(ClientOptions options, Conditions conditions) {
  Guest& player = players.emplace_back(Guest{network.open()});
  player.port.conditions = conditions;
  player.port.receive = [this, &player](const Address& from, Bytes datagram) {
    if (player.client) player.client->receive(network.now(), from, datagram);
  };
  start(player, std::move(options));
  return player;
}

void Rig::start(Guest& player, ClientOptions options, std::vector<Address> servers) {
  if (!options.token.empty()) servers.clear();
  player.events.clear();
  player.client =
      Client::create(std::move(servers), std::move(options), player.port, network.now()).value();
}

Guest& Rig::seated(ClientOptions options, Conditions conditions) {
  Guest& player = join(std::move(options), conditions);
  if (!run_until([&] { return player.client->synced(); }, 60s)) {
    throw std::runtime_error("the client never got the state");
  }
  return player;
}

void Rig::edit(Area area, std::uint8_t ground) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    std::fill_n(game.terrain.begin() + y * Game::kWidth + area.x, area.width, ground);
  }
  encoder_->edit_terrain({&area, 1}, game.terrain);
  host.publish(view, encoder_->take_update());
}

void Rig::run_for(Duration duration) {
  run_until([] { return false; }, duration);
}

bool Rig::run_until(const std::function<bool()>& done, Duration limit) {
  for (const Time end = network.now() + limit; network.now() < end && !done();) {
    if (network.now() >= next_tick_) tick();
    network.advance(10ms);
    for (Guest& player : players) {
      if (!player.client) continue;
      player.client->update(network.now());
      for (Event event; player.client->next_event(event);) player.events.push_back(event);
    }
  }
  return done();
}

// An order with a target is rejected, and any other accepted. A request comes back as chat.
void Rig::tick() {
  next_tick_ += kTickTime + lateness;
  for (const auto& [arrived, datagram] : std::exchange(unread_, {})) {
    host.receive(network.host_time(), datagram.from, datagram.bytes, arrived);
  }
  host.update(network.host_time());
  for (HostEvent event; host.next_event(event);) {
    events.push_back(event);
    if (event.kind == HostEventKind::Joining && on_joining) {
      on_joining(event);
    } else if (event.kind == HostEventKind::Joining) {
      host.admit(event.peer, {event.claims.spectator ? PlayerId{0} : next_player_++});
      host.show(event.peer, view);
    } else if (event.kind == HostEventKind::Requested) {
      host.tell(event.peer, game.tick, {.text = event.request.text});
    } else if (event.kind == HostEventKind::Ordered && event.order.target != 0) {
      host.reject(event.peer, event.order_number, "no such target");
    } else if (event.kind == HostEventKind::Ordered) {
      host.accept(event.peer, event.order_number, game.tick);
    }
  }
  game.step(turning, network);
  if (on_tick) on_tick();
  publish();
  if (flushes) host.flush(network.host_time());
}

void Rig::publish() {
  const std::array<std::span<const std::int32_t>, 1> fields = {game.health};
  std::array<std::span<const std::int32_t>, kStatusColumns> status;
  std::ranges::copy(game.status, status.begin());
  encoder_->encode({game.tick,
                    game.x,
                    game.y,
                    game.height,
                    game.player,
                    game.type,
                    game.generation,
                    fields,
                    {},
                    status});
  encoder_->set_effects(std::exchange(game.effects, {}));
  host.publish(view, encoder_->take_update());
}

std::vector<double> Rig::errors(const Guest& player) const {
  std::vector<double> found;
  found.reserve(game.player.size());
  for (const PlayerId owner : game.player) found.push_back(owner == 0 ? 0 : kFar);
  std::vector<Unit> units;
  player.client->units_at(game.tick, units);
  for (const Unit& unit : units) {
    const std::size_t slot = slot_of(unit.id);
    const bool is_right = unit.id == game.id(slot) && unit.player == game.player[slot] &&
                          unit.type == game.type[slot] &&
                          player.client->fields(unit.id)[0] == game.health[slot];
    const auto off = [](double shown, double truth) { return shown - truth / kCellSize; };
    found.at(slot) = is_right ? std::hypot(off(unit.x, game.x[slot]), off(unit.y, game.y[slot]),
                                           off(unit.height, game.height[slot]))
                              : kFar;
  }
  return found;
}

double Rig::worst_error(const Guest& player) const { return std::ranges::max(errors(player)); }

std::vector<HostEvent> Rig::events_of(HostEventKind kind) const { return of_kind(events, kind); }

}  // namespace tickmarch::net
