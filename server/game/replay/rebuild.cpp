#include "tickmarch/server/game/replay/rebuild.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "tickmarch/server/game/ground_difference.h"
#include "tickmarch/server/game/replay/pending_orders.h"
#include "tickmarch/server/game/replay/track_player.h"

namespace tickmarch::server {
namespace {

// Follows a replay from its first tick, and gathers what no single tick of the track shows.
class History {
 public:
  // `first` is the situation at the first tick, if the replay begins at one.
  History(const Replay& replay, const Situation& first) : replay_(replay), track_(replay) {
    situation_.players.resize(replay.start()->player_count);
    for (const Situation::GivenOrder& given : first.given) {
      if (given.call != Situation::GivenOrder::Call::Steer) pending_.add(given.order, {});
    }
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
      for (sim::Tick now = chunk.first_tick; now < std::min(chunk.last_tick, tick); ++now) {
        for (const game::Order& order : input_at(stretch->inputs, now).orders) take(order);
        if (Result<void> shown = show(now + 1); !shown) return shown;
      }
    }
    return {};
  }

  // At the tick that was read last.
  Situation situation() && {
    const UnitTable units = track_.units();
    const auto copied = [](std::span<const std::int32_t> values) {
      return std::vector(values.begin(), values.end());
    };
    situation_.tick = track_.tick();
    situation_.edits = edits_between(replay_.start()->scenario->setup.map.terrain, track_.ground());
    for (std::uint32_t slot = 0; slot < units.size(); ++slot)
      situation_.slots[slot].unit = {units.player[slot], units.type[slot], units.place(slot)};
    std::ranges::transform(units.fields, std::back_inserter(situation_.fields), copied);
    std::ranges::transform(units.status, std::back_inserter(situation_.status), copied);
    for (std::size_t at = 0; at < situation_.players.size(); ++at) {
      const auto player = static_cast<sim::PlayerId>(at + 1);
      situation_.players[at].fields = copied(track_.player_fields(player));
      situation_.players[at].status = copied(track_.player_status(player));
    }
    situation_.orders = pending_.list();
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
  TrackPlayer track_;
  PendingOrders pending_;
  Situation situation_;
};

}  // namespace

Result<Situation> rebuild_situation(const Replay& replay, sim::Tick tick) {
  const Result<std::optional<Save>> saved = replay.save_at(replay.first_tick());
  if (!saved) return fail(saved.error());
  const Situation* planned = replay.start()->scenario->situation.get();
  const Situation none;
  History history(replay, *saved ? (*saved)->situation : planned != nullptr ? *planned : none);
  if (const Result<void> read = history.read_until(tick); !read) return fail(read.error());
  return std::move(history).situation();
}

}  // namespace tickmarch::server
