// Exports a replay's orders, chat, events and effects as CSV or JSON Lines. None of this needs the
// simulation.
#pragma once

#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/tools/export/output_file.h"

namespace tickmarch::tools {

// Both ends are included.
struct TickRange {
  sim::Tick from = 0, to = server::kMaxTicks;

  bool contains(sim::Tick tick) const { return tick >= from && tick <= to; }
};

inline bool is_chat(const server::Note& note) {
  return note.kind == server::NoteKind::Chat || note.kind == server::NoteKind::TeamChat;
}

// These skip damaged chunks. In JSON Lines, an order has the form that a scenario takes.
void write_orders(const server::Replay& replay, TickRange range, OutputFile& output);
void write_chat(const server::Replay& replay, TickRange range, OutputFile& output);
// Joins and departures, pauses, map edits and unit events.
void write_events(const server::Replay& replay, TickRange range, OutputFile& output);
// They come from the track, and so do their places.
void write_effects(const server::Replay& replay, TickRange range, OutputFile& output);

}  // namespace tickmarch::tools
