// `replay explain`: prints one unit's orders and routes, and the reason for each change of route.
#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/text.h"
#include "tickmarch/tools/export/replay_jobs.h"

namespace tickmarch::tools {
namespace {

using sim::TraceKind;

std::string place_text(Vec2 at) {
  return fmt::format("({:.1f}, {:.1f})", in_cells(at.x), in_cells(at.y));
}

std::string area_text(CellRect cells) {
  return fmt::format("cells ({}, {}) to ({}, {})", cells.low.x, cells.low.y, cells.high.x,
                     cells.high.y);
}

std::string ground_text(maps::Ground ground, int factor) {
  if ((ground & maps::kBuiltOn) != 0) return "something built";
  if (factor != 0) return fmt::format("ground of factor {}", factor);
  if (ground == maps::kWater) return "water";
  if (ground == maps::kTrees) return "trees";
  return ground == maps::kCliff || ground == 'O' ? "a cliff" : "ground that it cannot enter";
}

// Turns one unit's trace into text while the simulation is stepped.
class UnitExplainer {
 public:
  UnitExplainer(const server::Simulation& simulation, game::UnitId unit, TickRange range)
      : simulation_(simulation), game_(simulation.game()), unit_(unit), range_(range) {}

  bool appeared() const { return appeared_; }
  bool removed() const { return appeared_ && !game_.alive(unit_); }

  void explain_tick(std::span<const sim::Order> orders) {
    const std::span<const sim::TraceEvent> unit_trace = simulation_.world().unit_trace();
    const auto new_events = unit_trace.subspan(std::exchange(events_printed_, unit_trace.size()));
    if (removed()) return print(at_, "is removed");
    if (!game_.alive(unit_)) return;
    if (!std::exchange(appeared_, true)) {
      at_ = game_.place_of(unit_).at;
      print(at_, "appears: " + unit_text(unit_));
    }
    for (const sim::Order& order : orders) {
      if (std::ranges::find(order.units, unit_) != order.units.end()) print(at_, order_text(order));
    }
    for (const sim::TraceEvent& event : new_events) print(event.at, event_text(event));
    at_ = game_.place_of(unit_).at;
    print_changes();
  }

 private:
  // What the mode can change about a living unit, and that bears on how it moves.
  struct Condition {
    sim::PlayerId owner = 0;
    std::uint8_t type = 0;
    Coord speed = 0;
    bool frozen = false;
    game::UnitId carrier = game::kNoUnit;
  };

  void print_changes() {
    const Condition now{game_.owner_of(unit_), game_.type_of(unit_), game_.speed_of(unit_),
                        game_.frozen(unit_), game_.carrier_of(unit_)};
    const Condition before = std::exchange(condition_, now)
                                 .value_or(Condition{now.owner, now.type, type_of(unit_).speed});
    if (now.owner != before.owner || now.type != before.type)
      print(at_, "is now " + unit_text(unit_));
    if (now.speed != before.speed)
      print(at_, fmt::format("has a speed of {:.1f}", in_cells(now.speed)));
    if (now.frozen != before.frozen) print(at_, now.frozen ? "is frozen" : "thaws");
    if (now.carrier != before.carrier) {
      print(at_,
            now.carrier == game::kNoUnit ? "is let out" : "is stowed in " + unit_text(now.carrier));
    }
  }

  void print(Vec2 at, const std::string& text) {
    const bool repeats = text == last_text_;
    last_text_ = text;
    if (repeats || !range_.contains(simulation_.tick())) return;
    fmt::print("{:>6}  {:<16}  {}\n", simulation_.tick(), place_text(at), text);
  }

  const sim::UnitType& type_of(game::UnitId unit) const {
    return game_.types()[game_.type_of(unit)];
  }

  std::string unit_text(game::UnitId unit) const {
    if (!game_.alive(unit)) return fmt::format("unit {}", unit);
    return fmt::format("unit {} ({} of player {})", unit, server::printable(type_of(unit).name),
                       game_.owner_of(unit));
  }

  std::string order_text(const sim::Order& order) const {
    std::string text =
        fmt::format("player {} {} {}", order.player, order.queued ? "queues" : "orders",
                    server::name_of(order.kind, simulation_.mode()));
    if (order.units.size() > 1) text += fmt::format(" for {} units", order.units.size());
    return text;
  }

  std::string blocker_text(game::UnitId other) const {
    if (!game_.alive(other)) return unit_text(other);
    const bool friendly =
        game_.team_of(game_.owner_of(other)) == game_.team_of(game_.owner_of(unit_));
    return unit_text(other) + (friendly ? ", which holds or is too heavy" : ", an enemy");
  }

  // Names the first cell on the line that blocks the unit, or else the first that slows it.
  std::string obstacle_text(Vec2 from, Vec2 to) const {
    const maps::Costs& costs =
        simulation_.scenario().setup.movement_classes[type_of(unit_).movement_class].costs;
    const int samples = 4 * distance(from, to) / kCell + 1;
    std::string text;
    for (int i = 1; i <= samples; ++i) {
      const Cell cell = cell_of(from + scaled(to - from, i, samples));
      const int factor = game_.terrain().factor(costs, cell);
      if (factor == 1 || (factor > 1 && !text.empty()) || !game_.terrain().contains(cell)) continue;
      text = fmt::format("; the straight line meets {} at cell ({}, {})",
                         ground_text(game_.terrain().at(cell), factor), cell.x, cell.y);
      if (factor == 0) break;
    }
    return text;
  }

  static std::string shape_text(const std::vector<Vec2>& route) {
    std::int64_t length = 0;
    for (std::size_t i = 1; i < route.size(); ++i) length += distance(route[i - 1], route[i]);
    const auto off_line = [&](Vec2 point) {
      return distance(point, nearest_on_segment(point, route.front(), route.back()));
    };
    const Vec2 widest = std::ranges::max(route, {}, off_line);
    return fmt::format("about {:.0f} cells to {}{}", in_cells(length), place_text(route.back()),
                       off_line(widest) > kCell ? " by way of " + place_text(widest) : "");
  }

  std::string route_text(const sim::TraceEvent& event) const {
    std::string text = "gets a route of " + shape_text(event.route);
    if (event.group_size > 1) text += fmt::format(", in a group of {}", event.group_size);
    if (!within(event.route.back(), event.goal, kCell)) text += ", short of its goal";
    return text + obstacle_text(event.at, event.goal);
  }

  std::string bypass_text(const sim::TraceEvent& event) const {
    std::string text = "by way of " + place_text(event.route.front());
    if (event.route.size() > 1) text += " and " + place_text(event.route.back());
    switch (event.hindrance) {
      case sim::Hindrance::Queue:
        return text + ", to avoid a queue";
      case sim::Hindrance::StandingFriends:
        return text + ", to avoid standing friends";
      case sim::Hindrance::Army:
        break;
    }
    return fmt::format("{}, to avoid the army of unit {}", text,
                       simulation_.units().id(event.other));
  }

  std::string event_text(const sim::TraceEvent& event) const {
    const auto other = [&] { return simulation_.units().id(event.other); };
    switch (event.kind) {
      case TraceKind::SetOut:
        return "sets out for " + place_text(event.goal);
      case TraceKind::Stood:
        return "stands";
      case TraceKind::Routed:
        return route_text(event);
      case TraceKind::Detoured:
        return "gets a detour round standing units, of " + shape_text(event.route);
      case TraceKind::NoRoute:
        return "finds no route";
      case TraceKind::NoDetour:
        return "finds no way round the standing units";
      case TraceKind::HeldUp:
        return "is held up by " + blocker_text(other());
      case TraceKind::JoinedDetour:
        return fmt::format("searches again with its group, as unit {} is held up", other());
      case TraceKind::DetourEnded:
        return "ends its detour, and searches for the rest of the way";
      case TraceKind::GaveWay:
        return "gives way to a friend";
      case TraceKind::Stalled:
        return "searches again, as it gets no nearer";
      case TraceKind::LostRoute:
        return "searches again, as it cannot get back to its route";
      case TraceKind::RouteBlocked:
        return "searches again, as its route was built on at " + area_text(event.cells);
      case TraceKind::ShortcutOpened:
        return "searches again, as there may be a short cut through " + area_text(event.cells);
      case TraceKind::Bypassed:
        return fmt::format("goes with its army of {} {}", event.group_size, bypass_text(event));
      case TraceKind::SplitOff:
        return fmt::format("splits off with {} of its army {}", event.group_size,
                           bypass_text(event));
      case TraceKind::WaitedForArmy:
        return fmt::format("holds back with its army, to let the army of unit {} pass", other());
      case TraceKind::KeptToOneSide:
        return fmt::format("keeps to one side with its army, to pass the army of unit {}", other());
      case TraceKind::JoinedHorde:
        return "joins a horde";
      case TraceKind::Chases:
        return "chases " + unit_text(other());
      case TraceKind::RestsAtTarget:
        return event.other == sim::kNone ? "rests, as its horde sees no target"
                                         : "rests, as near as it can get to " + unit_text(other());
      case TraceKind::RestsBehind:
        return "rests behind " + unit_text(other());
      case TraceKind::WaitsForField:
        return "waits for its horde's search";
      case TraceKind::LeftHorde:
        return "leaves its horde";
      case TraceKind::Arrived:
        return "arrives";
      case TraceKind::GaveUp:
        return "gives up";
    }
    return {};
  }

  const server::Simulation& simulation_;
  const game::Game& game_;
  game::UnitId unit_;
  TickRange range_;
  bool appeared_ = false;
  Vec2 at_;  // before the last step
  std::size_t events_printed_ = 0;
  std::string last_text_;
  std::optional<Condition> condition_;  // at the last tick
};

}  // namespace

Result<void> explain_unit(const server::Replay& replay, game::UnitId unit, TickRange range,
                          sim::Execution execution) {
  execution.traced_unit = game::slot_of(unit);
  Result<server::LogPlayer> log = server::LogPlayer::create(
      replay, server::program_modes(), execution, std::max(range.from, sim::Tick{1}) - 1);
  if (!log) return fail(log.error());
  const server::Simulation& simulation = log->simulation();
  const sim::Tick first = simulation.tick();
  UnitExplainer explainer(simulation, unit, range);
  explainer.explain_tick({});
  while (!explainer.removed() && simulation.tick() < range.to) {
    const Result<bool> more = log->step();
    if (!more) return fail(more.error());
    if (!*more) break;
    explainer.explain_tick(log->input().orders);
  }
  if (explainer.appeared()) return {};
  return fail(fmt::format("there is no unit {}{} up to tick {}", unit,
                          first > 0 ? fmt::format(" from tick {}", first) : "", simulation.tick()));
}

}  // namespace tickmarch::tools
