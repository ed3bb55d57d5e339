#include "tickmarch/tools/client/request_json.h"

#include <cmath>

namespace tickmarch::tools {

net::Request read_request(const server::Json& json) {
  using enum net::RequestKind;
  static_assert(kRequestNames.size() == static_cast<std::size_t>(Inspect) + 1);
  net::Request request{static_cast<net::RequestKind>(json["request"].one_of(kRequestNames))};
  const auto number = [&](std::string_view key, bool required) {
    const bool given = required || json.find(key);
    return static_cast<std::uint8_t>(given ? json[key].integer(1, net::kMaxPlayers) : 0);
  };
  if (request.kind == SetTeam || request.kind == AddBot) {
    json.allow_keys({"request", "seat", "team"});
    request.seat = number("seat", false);
    request.team = number("team", request.kind == SetTeam);
  } else if (request.kind == TakeSeat || request.kind == RemoveBot) {
    json.allow_keys({"request", "seat"});
    request.seat = number("seat", true);
  } else if (request.kind == ChatToAll || request.kind == ChatToTeam) {
    json.allow_keys({"request", "text"});
    request.text = json["text"].text();
  } else if (request.kind == Inspect) {
    json.allow_keys({"request", "unit"});
    if (const auto unit = json.find("unit")) {
      const double id = unit->number(0, net::kNoUnit - 1);
      if (id != std::floor(id)) unit->refuse(" must be a whole number");
      request.unit = static_cast<net::UnitId>(id);
    }
  } else {
    json.allow_keys({"request"});
  }
  return request;
}

}  // namespace tickmarch::tools
