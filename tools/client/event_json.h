// Formats the longer lines that `tickmarch client` prints. Each is one JSON object.
#pragma once

#include <optional>
#include <string>

#include "tickmarch/net/client.h"

namespace tickmarch::tools {

std::string lobby_json(const net::Client& client);
std::string match_json(const net::MatchInfo& match);
std::string state_json(const net::Client& client, net::Tick tick);
// The name of a built-in notice, or of one of the mode's own. A newer server may send others.
std::optional<std::string_view> notice_name(net::NoticeKind kind, const net::MatchInfo& match);
// Empty for a notice that has no name.
std::string notice_json(const net::MatchInfo& match, const net::Event& notice);
// Empty for an effect that has no name.
std::string effect_json(const net::MatchInfo& match, const net::Effect& effect);
std::string result_json(const net::Event& end);
std::string inspection_json(const net::Inspection& inspection);

}  // namespace tickmarch::tools
