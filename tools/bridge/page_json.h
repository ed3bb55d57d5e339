// Formats the JSON that the page reads. Lengths are in cells.
#pragma once

#include <string>

#include "tickmarch/net/lobby.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::tools {

// Returns a JSON array of what `describe` gives for each item.
template <class Items, class Describe>
std::string json_list(const Items& items, Describe describe) {
  std::string list = "[";
  for (const auto& item : items) {
    if (list.size() > 1) list += ',';
    list += describe(item);
  }
  return list + ']';
}

std::string describe_numbers(std::span<const std::int32_t> numbers);
// `serial` tells a match from the previous one. A type that the rules lack has null traits.
std::string describe_match(const net::MatchInfo& match, const game::Rules& rules, int serial);
std::string describe_lobby(const net::Lobby& lobby);
std::string describe_chat(net::Tick tick, const net::Chat& chat);
std::string describe_notice(net::NoticeKind kind, const net::MatchInfo& match,
                            std::span<const net::UnitId> units);
std::string describe_inspection(const net::Inspection& inspection);

}  // namespace tickmarch::tools
