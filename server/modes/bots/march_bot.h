#pragma once

#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::server::bots {

// A bot for any mode, which only sends squads to enemies and to random places.
std::unique_ptr<Bot> make_march_bot(const net::MatchInfo& match, sim::PlayerId player,
                                    std::uint64_t seed, BotStyle style);

}  // namespace tickmarch::server::bots
