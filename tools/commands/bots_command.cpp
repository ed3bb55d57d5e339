#include <fmt/core.h>

#include "tickmarch/server/log/escape.h"
#include "tickmarch/tools/bots/bots.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/signals.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

Outcome run_bots(const Arguments& arguments) {
  BotSettings settings{
      .count = static_cast<int>(arguments.integer("count")),
      .client = {.name = arguments.text("name"), .spectate = arguments.on("spectate")},
      .seed = static_cast<std::uint64_t>(arguments.integer("seed")),
      .squad_size = static_cast<int>(arguments.integer("squad")),
      .seconds_between_orders = arguments.number("interval")};
  if (arguments.has("password-file")) {
    const Result<std::string> password = read_secret(arguments.text("password-file"));
    if (!password) return fail(password.error());
    settings.client.password = *password;
  }

  const std::atomic<bool>& stop = stop_on_signals();
  const auto start = std::chrono::steady_clock::now();
  const auto limit_ms = static_cast<std::int64_t>(arguments.number("seconds") * 1000);
  Result<std::vector<BotReport>> reports;
  {
    Progress progress("playing", limit_ms);
    reports = play_bots(arguments.text("address"), settings, [&](net::Tick) {
      const auto played_ms =
          (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
      if (limit_ms > 0) progress.show(played_ms);
      return !stop && (limit_ms == 0 || played_ms < limit_ms);
    });
  }
  if (!reports) return fail(reports.error());
  for (const BotReport& bot : *reports) {
    fmt::print(R"({{"joined": {}, "player": {}, "tick": {}, "accepted": {}, "rejected": {}, )"
               R"("arrivals": {}, "bytes_received": {}, "round_trip_ms": {:.1f}, "left": {}}})"
               "\n",
               bot.joined, bot.seat.player, bot.tick, bot.accepted, bot.rejected, bot.arrivals,
               bot.link.bytes_received, bot.link.round_trip_ms,
               server::json_text(bot.farewell.empty() ? net::describe(bot.cause) : bot.farewell));
  }
  return check_bots(*reports);
}

}  // namespace

Command bots_command() {
  return {
      .name = "bots",
      .summary = "Fill a match, or load a server",
      .details =
          "Prints a line of JSON for each bot at the end.\n\n"
          "Example:\n  tickmarch bots 127.0.0.1:24680 --count 4 --interval 2 --seconds 60",
      .settings = {{.name = "address", .help = "HOST:PORT", .positional = true, .required = true},
                   integer_setting("count", "How many", "2", 1, 960),
                   {"seconds", "Leave after so long; 0 stays to the end", Kind::Number, "", "0", 0,
                    1e7},
                   {"interval", "Seconds between a squad's orders", Kind::Number, "", "10", 0.01,
                    1e5},
                   integer_setting("squad", "Units in an order", "250", 1, net::kMaxUnits),
                   {"spectate", "Only watch", Kind::Switch},
                   {"name", "Each gets this, and a number", Kind::Text, "NAME", "bot"},
                   {"password-file", "A file with the server's password", Kind::Path},
                   seed_setting()},
      .run = run_bots};
}

}  // namespace tickmarch::tools
