#include "tickmarch/tools/export/log_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tickmarch/server/scenario/order_json.h"

namespace tickmarch::tools {
namespace {

constexpr std::array<std::string_view, 4> kNoteNames = {"joined", "left", "dropped", "resumed"};
constexpr std::array<std::string_view, 2> kUnitEventNames = {"arrived", "gave_up"};

// A later release may have more kinds.
template <class Kind>
std::string name_of(Kind kind, std::span<const std::string_view> names) {
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? std::string(names[index]) : fmt::format("kind_{}", index);
}

template <class Visit>
void for_each_stretch(const server::Replay& replay, TickRange range, Visit visit) {
  for (const server::Chunk& chunk : replay.stretches()) {
    if (chunk.last_tick < range.from || chunk.first_tick > range.to) continue;
    if (const Result<server::Stretch> stretch = replay.read(chunk)) visit(*stretch);
  }
}

std::string order_row(sim::Tick tick, const sim::Order& order, Format format) {
  using sim::OrderKind;
  const bool follows = order.kind == OrderKind::Follow, faces = order.kind == OrderKind::Formation;
  const bool goes = !follows && order.kind != OrderKind::Stop && order.kind != OrderKind::Hold;
  const std::string kind = name_of(order.kind, server::kOrderNames);
  const std::string to = fmt::format("{},{},{}", cells_text(order.to.at.x),
                                     cells_text(order.to.at.y), cells_text(order.to.height));
  const std::string facing = cells_text(order.facing.x) + "," + cells_text(order.facing.y);
  const std::string target = std::to_string(order.target);
  if (format == Format::Csv) {
    return fmt::format("{},{},{},{},{},{},{},{}\n", tick, order.player, kind, order.queued,
                       goes ? to : ",,", follows ? target : "", faces ? facing : ",",
                       fmt::join(order.units, " "));
  }
  return fmt::format(R"({{"tick":{},"player":{},"order":"{}","queued":{}{}{}{},"units":[{}]}}{})",
                     tick, order.player, kind, order.queued, goes ? ",\"to\":[" + to + "]" : "",
                     follows ? ",\"target\":" + target : "",
                     faces ? ",\"facing\":[" + facing + "]" : "", fmt::join(order.units, ","),
                     '\n');
}

std::string note_row(const server::Note& note, Format format) {
  const std::string kind = name_of(note.kind, kNoteNames);
  if (format == Format::Csv) {
    return fmt::format("{},{},{},{},,,,,\n", note.tick, kind, note.player, csv_text(note.name));
  }
  return fmt::format(R"({{"tick":{},"event":"{}","player":{},"name":{}}}{})", note.tick, kind,
                     note.player, json_text(note.name), '\n');
}

std::string unit_event_row(const server::UnitEvent& happened, Format format) {
  const auto& [tick, event] = happened;
  const std::string kind = name_of(event.kind, kUnitEventNames);
  if (format == Format::Csv) return fmt::format("{},{},,,{},,,,\n", tick, kind, event.unit);
  return fmt::format(R"({{"tick":{},"event":"{}","unit":{}}}{})", tick, kind, event.unit, '\n');
}

std::string edit_row(sim::Tick tick, const maps::Edit& edit, Format format) {
  const std::string kind = name_of(edit.kind, server::kEditNames);
  const auto [low, high] = edit.cells;
  if (format == Format::Csv) {
    return fmt::format("{},{},,,,{},{},{},{}\n", tick, kind, low.x, low.y, high.x, high.y);
  }
  return fmt::format(R"({{"tick":{},"event":"{}","from":[{},{}],"to":[{},{}]}}{})", tick, kind,
                     low.x, low.y, high.x, high.y, '\n');
}

}  // namespace

void write_orders(const server::Replay& replay, TickRange range, Output& output) {
  if (output.format() == Format::Csv) {
    output.write("tick,player,order,queued,x,y,height,target,facing_x,facing_y,units\n");
  }
  for_each_stretch(replay, range, [&](const server::Stretch& stretch) {
    for (const auto& [tick, input] : stretch.inputs) {
      if (!range.contains(tick)) continue;
      for (const sim::Order& order : input.orders) {
        output.write(order_row(tick, order, output.format()));
      }
    }
  });
}

void write_events(const server::Replay& replay, TickRange range, Output& output) {
  const Format format = output.format();
  if (format == Format::Csv) output.write("tick,event,player,name,unit,from_x,from_y,to_x,to_y\n");
  for_each_stretch(replay, range, [&](const server::Stretch& stretch) {
    const sim::Tick last = std::min(range.to, stretch.label.last_tick);
    for (sim::Tick tick = std::max(range.from, stretch.label.first_tick); tick <= last; ++tick) {
      for (const server::UnitEvent& event : stretch.events) {
        if (event.tick == tick) output.write(unit_event_row(event, format));
      }
      for (const server::Note& note : stretch.notes) {
        if (note.tick == tick) output.write(note_row(note, format));
      }
      for (const maps::Edit& edit : server::input_at(stretch.inputs, tick).edits) {
        output.write(edit_row(tick, edit, format));
      }
    }
  });
}

}  // namespace tickmarch::tools
