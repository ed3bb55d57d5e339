#include "tickmarch/tools/export/log_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tickmarch/server/game/replay/track_player.h"

namespace tickmarch::tools {
namespace {

using server::NoteKind;

// Builds one row in either format. An absent value is an empty cell in CSV, and has no key in JSON
// Lines.
class Row {
 public:
  Row(OutputFile& output, sim::Tick tick)
      : output_(output), line_(fmt::format("{}{}", csv() ? "" : R"({"tick":)", tick)) {}

  template <class Plain>
  Row& plain(std::string_view key, const Plain& value, bool present = true) {
    return add(key, present ? fmt::format("{}", value) : "", present, 1);
  }
  Row& text(std::string_view key, std::string_view value) {
    return add(key, csv() ? csv_text(value) : json_text(value), !value.empty(), 1);
  }
  // An array in JSON. In CSV, each coordinate has its own column.
  template <class... Values>
  Row& point(std::string_view key, bool present, const Values&... values) {
    return add(key, bracketed(std::array{values...}, ","), present, sizeof...(values));
  }
  // An array in JSON. In CSV, one column of space-separated numbers.
  template <class Numbers>
  Row& list(std::string_view key, const Numbers& numbers, bool present = true) {
    return add(key, bracketed(numbers, csv() ? " " : ","), present, 1);
  }
  Row& skip(std::size_t columns) { return add("", "", false, columns); }
  void write() { output_.write(line_ + (csv() ? "\n" : "}\n")); }

 private:
  bool csv() const { return output_.format() == RowFormat::Csv; }

  template <class Values>
  std::string bracketed(const Values& values, std::string_view between) const {
    return fmt::format("{}{}{}", csv() ? "" : "[", fmt::join(values, between), csv() ? "" : "]");
  }

  Row& add(std::string_view key, const std::string& value, bool present, std::size_t columns) {
    if (csv()) line_ += present ? "," + value : std::string(columns, ',');
    if (!csv() && present) line_ += fmt::format(",\"{}\":{}", key, value);
    return *this;
  }

  OutputFile& output_;
  std::string line_;
};

const game::ModeInfo& mode_of(const server::Replay& replay) {
  static const game::ModeInfo unknown;
  return replay.start() ? replay.start()->scenario->mode : unknown;
}

// Calls `visit` with each stretch and each of its ticks that is in the range.
template <class Visit>
void write_rows(const server::Replay& replay, TickRange range, OutputFile& output,
                std::string_view header, Visit visit) {
  if (output.format() == RowFormat::Csv) output.write(fmt::format("{}\n", header));
  for (const server::Chunk& chunk : replay.stretches()) {
    if (chunk.last_tick < range.from || chunk.first_tick > range.to || output.failed()) continue;
    const Result<server::Stretch> stretch = replay.read(chunk);
    if (!stretch) continue;
    const sim::Tick last = std::min(range.to, chunk.last_tick);
    for (sim::Tick tick = std::max(range.from, chunk.first_tick); tick <= last; ++tick) {
      visit(*stretch, tick);
    }
  }
}

void write_order(Row row, const sim::Order& order, const game::ModeInfo& mode) {
  using sim::OrderKind;
  const bool own = order.kind >= game::own_order(0),
             has_facing = order.kind == OrderKind::Formation;
  const bool has_place =
      own || has_facing || order.kind == OrderKind::Move || order.kind == OrderKind::Patrol;
  const bool has_target = order.kind == OrderKind::Follow || (own && order.target != game::kNoUnit);
  row.plain("player", order.player)
      .text("order", server::name_of(order.kind, mode))
      .plain("queued", order.queued)
      .point("to", has_place, cells_text(order.to.at.x), cells_text(order.to.at.y),
             cells_text(order.to.height))
      .plain("target", order.target, has_target)
      .point("facing", has_facing, cells_text(order.facing.x), cells_text(order.facing.y))
      .list("units", order.units, order.kind != OrderKind::Surrender)
      .list("data", order.data, !order.data.empty())
      .write();
}

void write_edit(Row row, const maps::Edit& edit) {
  const auto [low, high] = edit.cells;
  row.text("event", server::name_at(server::kEditNames, edit.kind))
      .skip(3)
      .point("from", true, low.x, low.y)
      .point("to", true, high.x, high.y)
      .text("text", edit.kind == maps::EditKind::Paint
                        ? std::string(1, static_cast<char>(edit.ground))
                        : "")
      .write();
}

void write_effect(Row row, const game::Effect& effect, const game::ModeInfo& mode) {
  const Place from = effect.from, to = effect.to.value_or(Place{});
  row.text("effect", server::effect_name(effect.kind, mode))
      .plain("ticks", effect.ticks)
      .plain("source", effect.source, effect.source != game::kNoUnit)
      .point("from", true, cells_text(from.at.x), cells_text(from.at.y), cells_text(from.height))
      .plain("target", effect.target, effect.target != game::kNoUnit)
      .point("to", effect.to.has_value(), cells_text(to.at.x), cells_text(to.at.y),
             cells_text(to.height))
      .list("values", effect.values)
      .write();
}

}  // namespace

void write_orders(const server::Replay& replay, TickRange range, OutputFile& output) {
  const auto visit = [&](const server::Stretch& stretch, sim::Tick tick) {
    for (const sim::Order& order : server::input_at(stretch.inputs, tick).orders) {
      write_order(Row(output, tick), order, mode_of(replay));
    }
  };
  write_rows(replay, range, output,
             "tick,player,order,queued,x,y,height,target,facing_x,facing_y,units,data", visit);
}

void write_chat(const server::Replay& replay, TickRange range, OutputFile& output) {
  const auto visit = [&](const server::Stretch& stretch, sim::Tick tick) {
    for (const server::Note& note : stretch.notes) {
      if (note.tick != tick || !is_chat(note)) continue;
      const char* team = note.player == 0 ? "spectators" : "team";
      Row(output, tick)
          .plain("player", note.player)
          .text("name", note.name)
          .text("to", note.kind == NoteKind::Chat ? "all" : team)
          .text("text", note.text)
          .write();
    }
  };
  write_rows(replay, range, output, "tick,player,name,to,text", visit);
}

void write_events(const server::Replay& replay, TickRange range, OutputFile& output) {
  const auto visit = [&](const server::Stretch& stretch, sim::Tick tick) {
    for (const auto& made :
         std::ranges::equal_range(stretch.edits, tick, {}, &server::GroundEdit::tick)) {
      write_edit(Row(output, tick), made.edit);
    }
    for (const auto& happened :
         std::ranges::equal_range(stretch.events, tick, {}, &server::UnitEvent::tick)) {
      Row(output, tick)
          .text("event", server::name_of(happened.event.kind, mode_of(replay)))
          .plain("player", happened.event.player)
          .skip(1)
          .plain("unit", happened.event.unit)
          .skip(5)
          .write();
    }
    for (const server::Note& note : stretch.notes) {
      if (note.tick != tick || is_chat(note)) continue;
      Row(output, tick)
          .text("event", server::name_of(note.kind))
          .plain("player", note.player)
          .text("name", note.name)
          .skip(5)
          .text("text", note.text)
          .write();
    }
  };
  write_rows(replay, range, output, "tick,event,player,name,unit,from_x,from_y,to_x,to_y,text",
             visit);
}

void write_effects(const server::Replay& replay, TickRange range, OutputFile& output) {
  if (output.format() == RowFormat::Csv) {
    output.write(
        "tick,effect,ticks,source,from_x,from_y,from_height,target,to_x,to_y,to_height,values\n");
  }
  server::TrackPlayer track(replay);
  for (bool more = track.seek(range.from); more && track.tick() <= range.to && !output.failed();
       more = track.next()) {
    for (const server::ShownEffect& shown : track.effects())
      write_effect(Row(output, track.tick()), shown.effect, mode_of(replay));
  }
}

}  // namespace tickmarch::tools
