// Formats the JSON that the page reads. Lengths are in cells.
#pragma once

#include <string>

#include "tickmarch/net/lobby.h"
#include "tickmarch/tools/bridge/sync.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {

// Returns a JSON array of what `describe` gives for each item.
std::string json_list(const auto& items, auto describe) {
  return '[' + joined(items, ",", describe) + ']';
}

std::string json_numbers(const auto& numbers) { return '[' + joined(numbers, ",") + ']'; }

// `serial` tells a match from the previous one.
std::string describe_match(const net::MatchInfo& match, int serial);
std::string describe_chat(net::Tick tick, const net::Chat& chat);
std::string describe_notice(net::NoticeKind kind, const net::MatchInfo& match,
                            std::span<const net::UnitId> units);
// The effect must be of one of the mode's own kinds.
std::string describe_effect(const game::Effect& effect, net::Tick tick,
                            const net::MatchInfo& match);
// Lists only the units that differ from their types by more than their facing.
std::string describe_statuses(std::span<const UnitRows::Row> units, const net::MatchInfo& match);
std::string describe_player_status(std::span<const std::int32_t> status);
std::string describe_inspection(const net::Inspection& inspection);
std::string describe_traffic(std::span<const net::TrafficTile> tiles);

}  // namespace tickmarch::tools
