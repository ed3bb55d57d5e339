#include "tickmarch/server/game/replay/rebuild.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/game/replay/pending_orders.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

// Where an item of that name is in the list, if it is.
template <class NameOf = std::identity>
std::optional<std::size_t> find_named(const auto& list, const std::string& name,
                                      NameOf name_of = {}) {
  const auto found = std::ranges::find(list, name, name_of);
  return found == list.end() ? std::nullopt : std::optional<std::size_t>(found - list.begin());
}

// Renumbers the mode's own kinds by their names, and drops those that it no longer has.
void translate(std::vector<game::Order>& orders, const game::ModeInfo& from,
               const game::ModeInfo& to) {
  std::erase_if(orders, [&](game::Order& order) {
    if (order.kind < game::own_order(0)) return false;
    const auto index = find_named(to.orders, std::string(name_of(order.kind, from)));
    if (index) order.kind = game::own_order(static_cast<int>(*index));
    return !index;
  });
}

// Follows a replay from its first tick, and gathers what no single tick of the track shows.
class History {
 public:
  explicit History(const Replay& replay)
      : replay_(replay), recorded_(*replay.start()->scenario), track_(replay) {
    situation_.players.resize(replay.start()->player_count);
    if (!recorded_.situation) return;
    const Situation& first = *recorded_.situation;
    for (const game::Order& order : first.orders) {
      // A patrol among them has its way back already.
      game::Order listed = order;
      listed.queued = order.queued || order.kind == game::OrderKind::Patrol;
      pending_.add(listed, {});
    }
    situation_.slots = first.slots;
    std::copy_n(first.players.begin(), std::min(first.players.size(), situation_.players.size()),
                situation_.players.begin());
  }

  Result<void> read_until(sim::Tick tick) {
    if (Result<void> shown = show(replay_.first_tick()); !shown) return shown;
    for (const Chunk& chunk : replay_.stretches()) {
      if (chunk.first_tick > tick) break;
      const Result<Stretch> stretch = replay_.read(chunk);
      if (!stretch) return fail(stretch.error());
      for (const GroundEdit& made : stretch->edits) {
        if (made.tick <= tick) situation_.edits.push_back(made.edit);
      }
      if (situation_.edits.size() > kMaxInputsInChunk) return fail("it has too many edits");
      for (sim::Tick now = chunk.first_tick; now < std::min(chunk.last_tick, tick); ++now) {
        for (const game::Order& order : input_at(stretch->inputs, now).orders) take(order);
        if (Result<void> shown = show(now + 1); !shown) return shown;
      }
    }
    return {};
  }

  // At the tick that was read last, in the numbers of that mode.
  Situation situation_for(const game::ModeInfo& mode) && {
    const UnitTable units = track_.units();
    situation_.tick = track_.tick();
    for (std::uint32_t slot = 0; slot < units.size(); ++slot)
      situation_.slots[slot].unit = {units.player[slot], units.type[slot], units.place(slot)};
    for (const game::Field& field : mode.unit_fields) {
      const auto index = find_named(recorded_.mode.unit_fields, field.name, &game::Field::name);
      std::vector<std::int32_t>& column = situation_.fields.emplace_back();
      if (index) column.assign(units.fields[*index].begin(), units.fields[*index].end());
    }
    for (const auto column : units.status)
      situation_.status.emplace_back(column.begin(), column.end());
    for (std::size_t at = 0; at < situation_.players.size(); ++at) {
      const auto player = static_cast<sim::PlayerId>(at + 1);
      Situation::Player& seat = situation_.players[at];
      seat.fields.clear();
      for (const std::string& name : mode.player_fields) {
        const auto index = find_named(recorded_.mode.player_fields, name);
        seat.fields.push_back(index ? track_.player_fields(player)[*index] : 0);
      }
      seat.status.assign(track_.player_status(player).begin(), track_.player_status(player).end());
    }
    situation_.orders = pending_.list();
    translate(situation_.orders, recorded_.mode, mode);
    return std::move(situation_);
  }

 private:
  std::optional<Place> place_of(game::UnitId unit) const {
    const UnitTable units = track_.units();
    const std::uint32_t slot = game::slot_of(unit);
    const bool is_there = slot < units.size() && units.player[slot] != 0 && units.id(slot) == unit;
    return is_there ? std::optional(units.place(slot)) : std::nullopt;
  }

  void take(game::Order order) {
    if (order.kind == game::OrderKind::Surrender && order.player >= 1 &&
        order.player <= situation_.players.size()) {
      situation_.players[order.player - 1].surrendered = true;
    }
    std::erase_if(order.units, [&](game::UnitId unit) { return !place_of(unit); });
    if (!order.units.empty()) pending_.add(order, place_of(order.units.front()).value_or(Place{}));
  }

  Result<void> show(sim::Tick tick) {
    if (!track_.seek(tick) || track_.tick() != tick)
      return fail(track_.damage().empty() ? fmt::format("tick {} is missing", tick)
                                          : track_.damage());
    for (const game::Event& event : track_.events()) {
      if (event.kind == game::EventKind::Removed) pending_.forget(event.unit);
      const std::optional<Place> place = place_of(event.unit);
      if (event.kind <= game::EventKind::GaveUp && place) pending_.end_walk(event.unit, place->at);
    }
    const UnitTable units = track_.units();
    situation_.slots.resize(units.size());
    for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
      Situation::Slot& kept = situation_.slots[slot];
      if (units.player[slot] == 0) {
        // The track has no generation for an empty slot.
        if (std::exchange(kept.unit.player, 0) != 0) ++kept.generation;
        kept.known_to = 0;
        continue;
      }
      if (std::exchange(kept.generation, units.generation[slot]) != units.generation[slot])
        kept.known_to = 0;
      kept.unit.player = units.player[slot];
      kept.known_to |= units.seen_by[slot];
    }
    return {};
  }

  const Replay& replay_;
  const Scenario& recorded_;
  TrackPlayer track_;
  PendingOrders pending_;
  Situation situation_;
};

}  // namespace

Result<Scenario> rebuilt_scenario(const Replay& replay, const ModeRegistry& modes, sim::Tick tick) {
  if (!replay.start()) return fail("the map and the units are missing");
  const game::ModeInfo& recorded = replay.start()->scenario->mode;
  const Result<game::ModeInfo> mode = modes.open_recorded(recorded);
  if (!mode)
    return fail(
        fmt::format("it needs the game mode '{}', and {}", printable(recorded.name), mode.error()));
  Result<Scenario> scenario = scenario_to_play(replay, *mode);
  if (!scenario) return scenario;
  if (tick < replay.first_tick() || tick > replay.last_tick())
    return fail(fmt::format("it has ticks {} to {}", replay.first_tick(), replay.last_tick()));
  History history(replay);
  if (const Result<void> read = history.read_until(tick); !read) return fail(read.error());
  scenario->situation =
      std::make_shared<const Situation>(std::move(history).situation_for(scenario->mode));
  for (auto& [at, input] : scenario->script) translate(input.orders, recorded, scenario->mode);
  return scenario;
}

}  // namespace tickmarch::server
