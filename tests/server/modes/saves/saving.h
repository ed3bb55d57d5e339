// Small steps that the tests of saves share.
#pragma once

#include <gmock/gmock.h>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::server {

// The built-in rules, with each first text replaced by the second.
SharedRules patched_rules(std::initializer_list<std::pair<std::string, std::string>> changes);

// From a scenario's JSON, in which "MAP" stands for an open map of 96 by 48 cells.
Match match_of(std::string json, const ModeRegistry& modes = built_in_modes());
// Two bots play a skirmish up to that tick, recorded to the sink if there is one.
Match played_by_bots(sim::Tick ticks, std::unique_ptr<Sink> sink = nullptr,
                     const sim::Execution& execution = {});
void play(Match& match, int ticks);

Buffer bytes_of(const Match& match);
Result<Resumed> loaded(const Buffer& bytes, ResumeOptions options = {},
                       const ModeRegistry& modes = built_in_modes());
// Throws the error, if there is one.
Resumed must_load(const Buffer& bytes, ResumeOptions options = {},
                  const ModeRegistry& modes = built_in_modes());
// The same file, as a release with another simulation sees it.
Buffer from_another_simulation(const Buffer& bytes);
// The file with each chunk's payload passed through `change`, and good checksums.
Buffer repacked(const Buffer& bytes, const std::function<void(const Chunk&, Buffer&)>& change);

// All that a view shows, in a form that can be compared.
std::vector<std::vector<std::int32_t>> rows_of(const TeamView& view);

}  // namespace tickmarch::server
