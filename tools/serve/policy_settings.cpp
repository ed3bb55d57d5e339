// The flags for the lobby, pauses, dropped players and spectators. server/hosting/room/plan.h lists
// the steps for adding one.
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/serve/settings.h"

namespace tickmarch::tools {
namespace {

constexpr std::chrono::seconds kResultTime{5};

}  // namespace

std::vector<Setting> policy_settings() {
  return {
      integer_setting("teams", "Deal a lobby's seats into so many teams; 0 gives each its own", "0",
                      0, sim::kMaxPlayers),
      integer_setting("bots", "Bots that have the last seats from the start", "0", 0,
                      sim::kMaxPlayers),
      bot_level_setting(),
      choice_setting("empty-seats",
                     "What a ready lobby does with its empty seats; auto is bots in a mode built "
                     "on the skirmish, else closed",
                     {"auto", "bots", "closed", "wait"}),
      integer_setting("countdown", "Seconds from when all are ready to the start", "5", 0, 600),
      integer_setting("lobby-time", "Seconds after which a lobby waits for nobody; 0 is no limit",
                      "0", 0, 86'400),
      integer_setting("rematch-time",
                      "Seconds after a match for which a lobby waits for its players to come back",
                      "60", 0, 3600),
      integer_setting("pauses", "Pauses that each player may call in a match", "3", 0, 255),
      integer_setting("pause-time", "Seconds that a player's pause lasts at most", "60", 1, 3600),
      choice_setting(
          "on-drop",
          "While a player has dropped, its army idles, the match waits, or a bot stands in",
          {"idle", "wait", "bot"}),
      integer_setting("result-time",
                      "Seconds that clients stay after the end: 5 with a lobby, else 0", "", 0,
                      600),
      integer_setting("spectators", "Room for spectators in each match", "64", 0, 960),
      integer_setting("spectator-delay",
                      "Seconds of play by which spectators lag; unset, only loopback and token "
                      "holders may watch under fog",
                      "", 0, 600),
      integer_setting("tick-timeout",
                      "Seconds after which a stuck tick ends its match; 0 never does", "10", 0,
                      3600),
      integer_setting("speed", "Run matches so many times faster than real time", "1", 1,
                      net::kMaxSpeed),
      {"debug", "Let clients inspect routes and the path queue, which fog does not hide",
       Kind::Switch}};
}

server::MatchPolicy policy_from(const Arguments& arguments, const server::MatchPlan& plan) {
  using std::chrono::seconds;
  server::MatchPolicy policy{.countdown = seconds(arguments.integer("countdown")),
                             .lobby_time = seconds(arguments.integer("lobby-time")),
                             .rematch_time = seconds(arguments.integer("rematch-time")),
                             .pauses = arguments.integer<int>("pauses"),
                             .pause_time = seconds(arguments.integer("pause-time")),
                             .result_time = plan.lobby ? kResultTime : seconds(0),
                             .guards_fog = !arguments.has("spectator-delay"),
                             .tick_timeout = seconds(arguments.integer("tick-timeout")),
                             .speed = arguments.integer<int>("speed"),
                             .debug = arguments.on("debug")};
  if (arguments.has("result-time")) policy.result_time = seconds(arguments.integer("result-time"));
  if (!policy.guards_fog) policy.spectator_delay = seconds(arguments.integer("spectator-delay"));

  const std::string empty = arguments.text("empty-seats"), drop = arguments.text("on-drop");
  if (empty == "bots" || (empty == "auto" && plan.suits_bots)) {
    policy.empty_seats = server::EmptySeats::Bots;
  }
  if (empty == "wait") policy.empty_seats = server::EmptySeats::Wait;
  if (drop == "wait") policy.on_drop = server::DropPolicy::Wait;
  if (drop == "bot") policy.on_drop = server::DropPolicy::Bot;
  return policy;
}

}  // namespace tickmarch::tools
