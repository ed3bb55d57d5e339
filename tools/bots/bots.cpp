#include "tickmarch/tools/bots/bots.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/text/escape.h"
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
  seen.allies = client.player_status(client.seat().player).allies;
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

// A bot that plays through a client. It reports ready in a lobby, and starts afresh in each match.
class BotClient {
 public:
  BotClient(std::unique_ptr<net::UdpClient> client, server::BotStyle style, std::uint64_t seed)
      : client_(std::move(client)), seed_(seed), style_(style) {}

  bool playing() const { return playing_; }
  const BotReport& report() const { return report_; }

  Result<void> update() {
    client_->poll();
    for (net::Event event; client_->next_event(event);) handle(event);
    report_.tick = std::max(report_.tick, client_->tick());
    if (client_->state() != net::ClientState::Joined) return {};
    report_.link = client_->link();
    const net::PlayerId player = client_->seat().player;
    if (player == 0) return {};
    const net::Lobby& lobby = client_->lobby();
    if (std::exchange(lobby_changed_, false) && lobby.phase == net::Phase::Lobby &&
        player <= lobby.seats.size() && !lobby.seats[player - 1].ready) {
      lobby_changed_ = !client_->request({.kind = net::RequestKind::Ready});
    }
    const bool due = in_play_ && client_->synced() && client_->tick() >= next_think_;
    return due && client_->waiting_orders() == 0 ? think(player) : Result<void>();
  }

 private:
  void handle(const net::Event& event) {
    using enum net::EventKind;
    if (event.kind == MatchStarted || event.kind == MatchEnded) {
      bot_.reset();
      next_think_ = 0;
      in_play_ = event.kind == MatchStarted;
    }
    if (event.kind == MatchStarted || event.kind == Joined) report_.seat = client_->seat();
    if (event.kind == Joined) report_.joined = true;
    if (event.kind == LobbyChanged) lobby_changed_ = true;
    report_.accepted += event.kind == Accepted ? 1 : 0;
    report_.rejected += event.kind == Rejected ? 1 : 0;
    if (event.kind == Notice && event.notice == net::NoticeKind::Arrived) {
      report_.arrivals += event.units.size();
    } else if (event.kind == Left) {
      report_.cause = event.cause;
      report_.leave_reason = event.text;
      playing_ = false;
    }
  }

  Result<void> think(net::PlayerId player) {
    if (!bot_) {
      auto made = server::make_bot(client_->match(), player, seed_++, style_);
      if (!made) return fail(made.error());
      bot_ = std::move(*made);
    }
    next_think_ = client_->tick() + bot_->think_interval();
    observe(*client_, units_, seen_);
    // A client holds up no tick, so it thinks to the end at once.
    std::vector<sim::Order> orders = bot_->think(seen_);
    while (bot_->is_thinking()) std::ranges::move(bot_->think(seen_), std::back_inserter(orders));
    constexpr int kSurveysEachThink = 8;
    for (int i = 0; i < kSurveysEachThink; ++i) bot_->survey(seen_.terrain);
    for (sim::Order& order : orders) {
      const std::size_t count = order.units.size();
      if (!client_->order(server::to_wire(std::move(order)))) break;
      report_.units_ordered += count;
    }
    return {};
  }

  std::unique_ptr<net::UdpClient> client_;
  std::uint64_t seed_;
  server::BotStyle style_;
  bool playing_ = true, in_play_ = false, lobby_changed_ = false;
  std::unique_ptr<server::Bot> bot_;
  net::Tick next_think_ = 0;
  std::vector<net::Unit> units_;
  server::Observation seen_;
  BotReport report_;
};

}  // namespace

Result<std::vector<BotReport>> play_bots(const std::string& address, const BotSettings& settings,
                                         const std::function<bool(net::Tick)>& keep_running) {
  std::vector<BotClient> bots;
  for (Random seeds(settings.seed); std::ssize(bots) < settings.count;) {
    net::ClientOptions options = settings.client;
    options.name = fmt::format("{} {}", options.name, bots.size() + 1);
    auto client = net::UdpClient::connect(address, std::move(options));
    if (!client) return fail(client.error());
    bots.emplace_back(std::move(*client), settings.style, seeds.next());
  }
  for (net::Tick tick = 0; std::ranges::any_of(bots, &BotClient::playing) && keep_running(tick);) {
    for (BotClient& bot : bots) {
      if (auto updated = bot.update(); !updated) return fail(updated.error());
      tick = std::max(tick, bot.report().tick);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  std::vector<BotReport> reports(bots.size());
  std::ranges::transform(bots, reports.begin(), &BotClient::report);
  return reports;
}

Result<void> check_bots(const std::vector<BotReport>& reports) {
  using enum net::Cause;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const BotReport& bot = reports[i];
    const bool orderly = bot.cause == Quit || bot.cause == MatchEnded || bot.cause == ServerClosed;
    if (bot.joined && orderly) continue;
    return fail(
        fmt::format("bot {} {}: {}", i + 1, bot.joined ? "was cut off" : "could not join",
                    bot.leave_reason.empty() ? "no answer" : server::printable(bot.leave_reason)));
  }
  return {};
}

}  // namespace tickmarch::tools
