#include "tickmarch/tools/bots/bots.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/bots/remote_bot.h"

namespace tickmarch::tools {
namespace {

class BotClient {
 public:
  BotClient(std::unique_ptr<net::UdpClient> client, const BotSettings& settings, std::uint64_t seed)
      : client_(std::move(client)),
        ai_(seed, {settings.level, settings.squad_size, settings.seconds_between_orders}) {}

  bool playing() const { return playing_; }
  const BotReport& report() const { return report_; }

  Result<void> update() {
    client_->poll();
    for (net::Event event; client_->next_event(event);) handle(event);
    report_.tick = std::max(report_.tick, client_->tick());
    if (client_->state() != net::ClientState::Joined) return {};
    report_.link = client_->link();
    const Result<std::size_t> ordered = ai_.play(*client_);
    if (!ordered) return fail(ordered.error());
    report_.units_ordered += *ordered;
    return {};
  }

 private:
  void handle(const net::Event& event) {
    using enum net::EventKind;
    ai_.hear(event);
    if (event.kind == MatchStarted) report_.seat = client_->seat();
    report_.accepted += event.kind == Accepted ? 1 : 0;
    report_.rejected += event.kind == Rejected ? 1 : 0;
    if (event.kind == Notice && event.notice == net::NoticeKind::Arrived) {
      report_.arrivals += event.units.size();
    } else if (event.kind == Joined) {
      report_.joined = true;
      report_.seat = client_->seat();
    } else if (event.kind == Left) {
      report_.cause = event.cause;
      report_.leave_reason = event.text;
      playing_ = false;
    }
  }

  std::unique_ptr<net::UdpClient> client_;
  RemoteBot ai_;
  bool playing_ = true;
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
    bots.emplace_back(std::move(*client), settings, seeds.next());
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
