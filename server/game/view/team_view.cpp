#include "tickmarch/server/game/view/team_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/ground_difference.h"

namespace tickmarch::server {
namespace {

enum class Presence : std::uint8_t { There, Gone, Never };

Presence presence_in(const UnitFrame& frame, game::UnitId unit) {
  const std::uint32_t slot = game::slot_of(unit), generation = unit >> kSlotBits;
  if (slot >= frame.player.size()) return Presence::Never;
  if (generation < frame.generation[slot]) return Presence::Gone;
  return generation == frame.generation[slot] && frame.player[slot] != 0 ? Presence::There
                                                                         : Presence::Never;
}

// What the team knew in the situation at which the simulation has just begun, if it has.
const Situation::Memory* memory_of(const Simulation& simulation, sim::TeamId team) {
  const Situation* situation = simulation.scenario().situation.get();
  if (situation == nullptr || situation->tick != simulation.tick()) return nullptr;
  const auto found = std::ranges::find(situation->memories, team, &Situation::Memory::team);
  return found != situation->memories.end() ? &*found : nullptr;
}

}  // namespace

TeamView::TeamView(const Simulation& simulation, sim::TeamId team) : team_(team) {
  if (team != 0 && simulation.scenario().fog) {
    const Situation::Memory* memory = memory_of(simulation, team);
    units_.emplace(simulation, team, memory);
    ground_.emplace(simulation, team,
                    memory != nullptr ? std::span(memory->edits) : std::span<const maps::Edit>());
  }
  refresh(simulation);
}

TeamView::TeamView(const TeamView& other, const Simulation& clone)
    : team_(other.team_), ground_(other.ground_) {
  if (other.units_) units_ = other.units_->clone();
  refresh(clone);
}

void TeamView::save(sim::Writer& writer, const Simulation& simulation) const {
  if (units_) units_->save(writer, simulation);
  if (ground_) ground_->save(writer);
}

void TeamView::load(sim::Reader& reader, const Simulation& simulation) {
  if (units_) units_->load(reader, simulation);
  if (ground_) ground_->load(reader);
  refresh(simulation);
}

void TeamView::remember(const Simulation& simulation, Situation& situation) const {
  if (!units_) return;
  Situation::Memory& memory = situation.memories.emplace_back();
  memory.team = team_;
  memory.edits = edits_between(simulation.scenario().setup.map.terrain, terrain());
  units_->remember(memory, situation.slots);
}

void TeamView::update(const Simulation& simulation) {
  if (units_) units_->update(simulation);
  if (ground_) ground_->update(simulation);
  refresh(simulation);
}

void TeamView::refresh(const Simulation& simulation) {
  for (sim::PlayerId player = 1; player <= simulation.game().player_count(); ++player)
    controls_[player] = simulation.player_status(player)[kControlsStatus];
  if (units_) {
    frame_ = units_->frame();
    events_ = units_->events();
    return;
  }
  const UnitTable all = simulation.units();
  frame_ = {simulation.tick(), all.x,      all.y, all.height, all.player,      all.type,
            all.generation,    all.fields, {},    all.status, all.status_ticks};
  effects_.clear();
  for (const ShownEffect& shown : simulation.effects()) effects_.push_back(shown.effect);
  events_ = simulation.events();
  whole_ground_ = &simulation.ground();
  edited_.clear();
  for (const maps::Edit& edit : simulation.edits()) edited_.push_back(edit.cells);
}

game::UnitId TeamView::real_id(game::UnitId unit) const {
  if (presence_in(frame_, unit) != Presence::There) return game::kNoUnit;
  return units_ ? units_->real_id(game::slot_of(unit)) : unit;
}

std::optional<std::uint32_t> TeamView::slot_behind(game::UnitId unit) const {
  const game::UnitId real = real_id(unit);
  if (real == game::kNoUnit) return std::nullopt;
  return game::slot_of(real);
}

Result<sim::Order> TeamView::translate(sim::Order order, sim::PlayerId player) const {
  std::size_t kept = 0;
  for (const game::UnitId unit : order.units) {
    const Presence presence = presence_in(frame_, unit);
    if (presence == Presence::Never) return fail(fmt::format("unit {} does not exist", unit));
    if (presence == Presence::Gone) continue;
    const sim::PlayerId owner = frame_.player[game::slot_of(unit)];
    const bool is_shared =
        std::max(player, owner) <= sim::kMaxPlayers && (controls_[player] >> owner & 1) != 0;
    if (owner != player && !is_shared) {
      return fail(owner == sim::kNeutral
                      ? fmt::format("unit {} belongs to nobody", unit)
                      : fmt::format("unit {} belongs to player {}", unit, owner));
    }
    // Another player's structure may only be remembered.
    if (real_id(unit) != game::kNoUnit) order.units[kept++] = real_id(unit);
  }
  if (kept == 0 && !order.units.empty()) return fail("its units are gone");
  order.units.resize(kept);
  order.player = player;

  const game::UnitId named = order.target;
  if (units_) order.target = real_id(named);
  // For a structure that the team only remembers, the mode gets the place where it stood.
  if (order.kind >= game::own_order(0) && order.target == game::kNoUnit &&
      presence_in(frame_, named) == Presence::There) {
    const std::uint32_t slot = game::slot_of(named);
    order.to = {{frame_.x[slot], frame_.y[slot]}, frame_.height[slot]};
  }
  return order;
}

}  // namespace tickmarch::server
