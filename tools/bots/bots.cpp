#include "tickmarch/tools/bots/bots.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "tickmarch/maps/random.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/log/escape.h"

namespace tickmarch::tools {
namespace {

class Bot {
 public:
  Bot(std::unique_ptr<net::UdpClient> client, const BotSettings& settings, std::uint64_t seed)
      : client_(std::move(client)), settings_(&settings), random_(seed) {}

  bool playing() const { return playing_; }
  const BotReport& report() const { return report_; }

  void update() {
    client_->poll();
    for (net::Event event; client_->next_event(event);) take(event);
    report_.tick = std::max(report_.tick, client_->tick());
    if (client_->state() != net::ClientState::Joined) return;
    report_.link = client_->link();
    const bool plays = client_->synced() && client_->seat().player != 0;
    if (plays && client_->tick() >= next_orders_ && client_->waiting_orders() == 0) give_orders();
  }

 private:
  void take(const net::Event& event) {
    using enum net::EventKind;
    report_.accepted += event.kind == Accepted ? 1 : 0;
    report_.rejected += event.kind == Rejected ? 1 : 0;
    if (event.kind == Notice && event.notice == net::NoticeKind::Arrived) {
      report_.arrivals += event.units.size();
    } else if (event.kind == Joined) {
      report_.joined = true;
      report_.seat = client_->seat();
    } else if (event.kind == Left) {
      report_.cause = event.cause;
      report_.farewell = event.text;
      playing_ = false;
    }
  }

  net::Point random_land() {
    const net::MatchInfo& match = client_->match();
    const maps::Costs land = maps::land_costs();
    Cell cell;
    for (int tries = 0; tries < 100; ++tries) {
      cell = {random_.below(match.width), random_.below(match.height)};
      if (land[client_->terrain()[cell.y * match.width + cell.x]] != 0) break;
    }
    return {centre_of(cell).x, centre_of(cell).y};
  }

  // At first every squad makes for the enemy; later half of them roam.
  net::Point goal(std::span<const net::Unit> enemies) {
    if (enemies.empty() || (next_orders_ != 0 && random_.below(2) == 0)) return random_land();
    const net::Unit& enemy = enemies[random_.below(static_cast<int>(enemies.size()))];
    const auto coord = [](float cells, int side) {
      return static_cast<Coord>(std::clamp(cells, 0.0F, static_cast<float>(side) - 0.5F) * kCell);
    };
    return {coord(enemy.x, client_->match().width), coord(enemy.y, client_->match().height),
            static_cast<Coord>(enemy.height * kCell)};
  }

  void give_orders() {
    client_->units_at(client_->tick(), units_);
    const auto enemies = std::ranges::partition(
        units_, [&](const net::Unit& unit) { return unit.player == client_->seat().player; });
    std::ranges::sort(units_.begin(), enemies.begin(), {}, &net::Unit::id);
    for (auto unit = units_.begin(); unit != enemies.begin();) {
      net::Order order{.to = goal(enemies)};
      for (; unit != enemies.begin() && std::ssize(order.units) < settings_->squad_size; ++unit) {
        order.units.push_back(unit->id);
      }
      const std::size_t count = order.units.size();
      if (!client_->order(std::move(order))) break;
      report_.units_ordered += count;
    }
    const double pause = settings_->seconds_between_orders * client_->match().ticks_per_second;
    next_orders_ = client_->tick() + std::max<net::Tick>(1, static_cast<net::Tick>(pause));
  }

  std::unique_ptr<net::UdpClient> client_;
  const BotSettings* settings_;
  Random random_;
  bool playing_ = true;
  net::Tick next_orders_ = 0;
  std::vector<net::Unit> units_;
  BotReport report_;
};

}  // namespace

Result<std::vector<BotReport>> play_bots(const std::string& address, const BotSettings& settings,
                                         const std::function<bool(net::Tick)>& go_on) {
  std::vector<Bot> bots;
  for (Random seeds(settings.seed); std::ssize(bots) < settings.count;) {
    net::ClientOptions options = settings.client;
    options.name = fmt::format("{} {}", options.name, bots.size() + 1);
    auto client = net::UdpClient::connect(address, std::move(options));
    if (!client) return fail(client.error());
    bots.emplace_back(std::move(*client), settings, seeds.next());
  }
  for (net::Tick tick = 0; std::ranges::any_of(bots, &Bot::playing) && go_on(tick);) {
    for (Bot& bot : bots) {
      bot.update();
      tick = std::max(tick, bot.report().tick);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  std::vector<BotReport> reports(bots.size());
  std::ranges::transform(bots, reports.begin(), &Bot::report);
  return reports;
}

Result<void> check_bots(const std::vector<BotReport>& reports) {
  using enum net::Cause;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const BotReport& bot = reports[i];
    const bool orderly = bot.cause == Quit || bot.cause == MatchEnded || bot.cause == ServerClosed;
    if (bot.joined && orderly) continue;
    return fail(fmt::format("bot {} {}: {}", i + 1, bot.joined ? "was cut off" : "could not join",
                            bot.farewell.empty() ? "no answer" : server::printable(bot.farewell)));
  }
  return {};
}

}  // namespace tickmarch::tools
