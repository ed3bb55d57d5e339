#include "tickmarch/server/game/view/known_units.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "tickmarch/server/game/fog/fog.h"

namespace tickmarch::server {

using game::kNoUnit;
using game::slot_of;

KnownUnits::KnownUnits(const Simulation& simulation, sim::TeamId team)
    : team_(team), tick_(simulation.tick()), fields_(simulation.mode().unit_fields.size()) {
  // Slot 0 stays empty, so that an order which leaves its target at 0 names nobody.
  allocate_slot();
  // Everyone knows the neutral structures at the start, as they know the map.
  std::vector<std::uint32_t> all(simulation.units().size());
  std::iota(all.begin(), all.end(), 0);
  gain_sight(simulation, all, true);
  copy(simulation, all);
  lose_sight(simulation);
}

void KnownUnits::update(const Simulation& simulation) {
  tick_ = simulation.tick();
  events_.clear();
  // Copy dead units' events before their ids are dropped, and the rest after new units get ids.
  copy_events(simulation, true);
  lose_sight(simulation);
  gain_sight(simulation, simulation.units().changed, false);
  copy_events(simulation, false);
  copy(simulation, simulation.units().changed);
}

UnitFrame KnownUnits::frame() const {
  return {tick_, x_, y_, height_, player_, type_, generation_, field_table_};
}

game::UnitId KnownUnits::id_for(game::UnitId real) const {
  const std::uint32_t slot = slot_of(real) < slot_for_.size() ? slot_for_[slot_of(real)] : 0;
  return slot != 0 && real_id(slot) == real ? id_of(slot, generation_[slot]) : kNoUnit;
}

void KnownUnits::copy_events(const Simulation& simulation, bool of_dead_units) {
  const game::Game& game = simulation.game();
  for (const game::Event& event : simulation.events()) {
    const game::UnitId id = id_for(event.unit);
    if (id == kNoUnit || game.alive(event.unit) == of_dead_units) continue;
    const bool removal = event.kind == game::EventKind::Removed;
    if (removal || game.team_of(event.player) == team_)
      events_.push_back({event.kind, id, event.player});
    if (removal && of_dead_units) forget(slot_of(id));
  }
}

void KnownUnits::lose_sight(const Simulation& simulation) {
  const UnitTable units = simulation.units();
  const game::Game& game = simulation.game();
  const std::uint16_t own = sim::team_bit(team_);
  for (std::uint32_t slot = 1; slot < player_.size(); ++slot) {
    if (player_[slot] == 0) continue;
    const std::uint32_t real = slot_of(real_[slot]);
    in_sight_[slot] = (units.seen_by[real] & own) != 0 && units.id(real) == real_[slot] ? 1 : 0;
    if (in_sight_[slot] != 0) continue;
    // A structure is remembered until the team sees its site without it.
    const bool remembered =
        game.types()[type_[slot]].size != 0 &&
        (tick_ % kVisibilityInterval != 0 ||
         !simulation.sees_any(team_, game.footprint(type_[slot], {x_[slot], y_[slot]})));
    if (!remembered) forget(slot);
  }
}

void KnownUnits::gain_sight(const Simulation& simulation, std::span<const std::uint32_t> changed,
                            bool with_neutrals) {
  const UnitTable units = simulation.units();
  const game::Game& game = simulation.game();
  slot_for_.resize(units.size());
  arrivals_.clear();
  for (const std::uint32_t real : changed) {
    const bool shown = (units.seen_by[real] & sim::team_bit(team_)) != 0 ||
                       (with_neutrals && units.player[real] == sim::kNeutral);
    if (shown && units.player[real] != 0 && real_[slot_for_[real]] != units.id(real))
      arrivals_.push_back(real);
  }
  // Other teams' units get ids in order of position, since slot order would reveal their ages.
  std::ranges::sort(arrivals_, {}, [&](std::uint32_t real) {
    const bool others = game.team_of(units.player[real]) != team_;
    return std::tuple(others, units.player[real], others ? units.y[real] : 0,
                      others ? units.x[real] : 0, real);
  });
  for (const std::uint32_t real : arrivals_) {
    const std::uint32_t slot = slot_for_[real] = allocate_slot();
    real_[slot] = units.id(real);
    player_[slot] = units.player[real];
    type_[slot] = units.type[real];
    in_sight_[slot] = 1;
  }
}

std::uint32_t KnownUnits::allocate_slot() {
  if (!free_.empty()) {
    const std::uint32_t slot = free_.front();
    free_.pop_front();
    return slot;
  }
  const auto slot = static_cast<std::uint32_t>(player_.size());
  const auto extend = [](auto&... arrays) { (arrays.emplace_back(), ...); };
  extend(x_, y_, height_, player_, type_, in_sight_, generation_);
  real_.push_back(kNoUnit);
  field_table_.clear();
  for (std::vector<std::int32_t>& field : fields_) {
    extend(field);
    field_table_.emplace_back(field);
  }
  return slot;
}

void KnownUnits::forget(std::uint32_t slot) {
  player_[slot] = in_sight_[slot] = 0;
  real_[slot] = kNoUnit;
  generation_[slot] = static_cast<std::uint16_t>((generation_[slot] + 1) % sim::kGenerations);
  free_.push_back(slot);
}

void KnownUnits::copy(const Simulation& simulation, std::span<const std::uint32_t> changed) {
  const UnitTable units = simulation.units();
  const sim::Setup& setup = simulation.world().setup();
  const std::vector<game::Field>& kinds = simulation.mode().unit_fields;
  const auto is_visible = [&](std::size_t field, std::uint32_t slot) {
    return !kinds[field].secret || setup.team_of(player_[slot]) == team_;
  };
  for (std::uint32_t slot = 1; slot < player_.size(); ++slot) {
    if (in_sight_[slot] == 0) continue;
    const std::uint32_t real = slot_of(real_[slot]);
    x_[slot] = units.x[real];
    y_[slot] = units.y[real];
    height_[slot] = units.height[real];
  }
  for (const std::uint32_t real : changed) {
    const std::uint32_t slot = slot_for_[real];
    if (slot == 0 || real_id(slot) != units.id(real)) continue;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      fields_[i][slot] = is_visible(i, slot) ? units.fields[i][real] : 0;
    }
  }
  // A field that holds a unit id also changes when the unit that it names enters or leaves sight.
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    for (std::uint32_t slot = 1; kinds[i].is_unit && slot < player_.size(); ++slot) {
      if (in_sight_[slot] == 0) continue;
      const game::UnitId named = units.fields[i][slot_of(real_[slot])];
      fields_[i][slot] = static_cast<std::int32_t>(
          named != kNoUnit && is_visible(i, slot) ? id_for(named) : kNoUnit);
    }
  }
}

}  // namespace tickmarch::server
