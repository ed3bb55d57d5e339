// The kinds of value that a rules file has. Everything here throws JsonError.
#pragma once

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

inline constexpr int kMaxAmount = 1'000'000;
inline constexpr int kMaxEntries = 255;  // of a table or a list

// These three are 0, or `otherwise`, if the table does not have the key.
int amount_in(const Json& table, std::string_view key, int most = kMaxAmount);
bool flag_in(const Json& table, std::string_view key, bool otherwise = false);
Coord length_in(const Json& table, std::string_view key, Coord most);

int read_milliseconds(const Json& seconds);

// A name that becomes that of an order, a field or an option. `where` is what an error names.
std::string plain_name(const Json& where, std::string_view name);
// Its index among the names. `what` they are is for the error.
std::uint8_t index_of_key(const Json& member, Json::Names names, std::string_view what);

// A table of amounts by resource.
game::Price read_amounts(const Json& json, Json::Names resources);
// The table's "cost": such a table, or an amount of gold.
game::Price price_in(const Json& table, Json::Names resources);

// Reads the table's "custom". `numbers` gets those of its members that are whole numbers.
void read_custom(const Json& table, game::Custom& numbers, maps::Property& all);

}  // namespace tickmarch::server
