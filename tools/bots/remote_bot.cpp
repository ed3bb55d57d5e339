#include "tickmarch/tools/bots/remote_bot.h"

#include <algorithm>
#include <utility>

#include "tickmarch/server/hosting/source/wire.h"

namespace tickmarch::tools {
namespace {

void observe(const net::Client& client, std::vector<net::Unit>& units, server::Observation& seen) {
  const net::MatchInfo& match = client.match();
  // An estimate can lie just off the map.
  const auto coord = [](float cells, int side) {
    return static_cast<Coord>(std::clamp(cells, 0.0F, static_cast<float>(side) - 0.5F) * kCell);
  };
  seen.tick = client.tick();
  seen.terrain = client.terrain();
  seen.player_fields = client.player_fields(client.seat().player);
  seen.units.clear();
  seen.fields.clear();
  client.units_at(client.tick(), units);
  for (const net::Unit& unit : units) {
    const std::span<const std::int32_t> fields = client.fields(unit.id);
    if (fields.size() != match.field_names.size()) continue;
    seen.units.push_back({unit.id,
                          unit.player,
                          unit.type,
                          {coord(unit.x, match.width), coord(unit.y, match.height)},
                          static_cast<Coord>(unit.height * kCell)});
    seen.fields.insert(seen.fields.end(), fields.begin(), fields.end());
  }
}

}  // namespace

void RemoteBot::hear(const net::Event& event) {
  if (event.kind == net::EventKind::MatchStarted || event.kind == net::EventKind::MatchEnded) {
    bot_.reset();
    next_think_ = 0;
    in_play_ = event.kind == net::EventKind::MatchStarted;
  }
  if (event.kind == net::EventKind::LobbyChanged) lobby_changed_ = true;
}

Result<std::size_t> RemoteBot::play(net::Client& client) {
  const net::PlayerId player = client.seat().player;
  if (client.state() != net::ClientState::Joined || player == 0) return 0;
  const net::Lobby& lobby = client.lobby();
  if (std::exchange(lobby_changed_, false) && lobby.phase == net::Phase::Lobby &&
      player <= lobby.seats.size() && !lobby.seats[player - 1].ready) {
    lobby_changed_ = !client.request({.kind = net::RequestKind::Ready});
  }
  if (!in_play_ || !client.synced() || client.tick() < next_think_ || client.waiting_orders() > 0)
    return 0;
  if (!bot_) {
    Result<std::unique_ptr<server::Bot>> made =
        server::make_bot(client.match(), player, seed_++, style_);
    if (!made) return fail(made.error());
    bot_ = std::move(*made);
  }
  next_think_ = client.tick() + bot_->think_interval();
  observe(client, units_, seen_);
  std::size_t ordered = 0;
  for (sim::Order& order : bot_->think(seen_)) {
    const std::size_t count = order.units.size();
    if (!client.order(server::to_wire(std::move(order)))) break;
    ordered += count;
  }
  return ordered;
}

}  // namespace tickmarch::tools
