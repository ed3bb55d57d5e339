#include "tickmarch/server/game/view/known_units.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "tickmarch/server/game/fog/fog.h"
#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {

using game::kNoUnit;
using game::slot_of;

constexpr int kCarrierBit = kFirstStatusBit + kCarrierStatus;

KnownUnits::KnownUnits(const Simulation& simulation, sim::TeamId team,
                       const Situation::Memory* memory)
    : team_(team),
      tick_(simulation.tick()),
      fields_(simulation.mode().unit_fields.size()),
      status_(kUnitStatusCount),
      slot_for_(simulation.units().size()) {
  for (int player = 1; player <= simulation.game().player_count(); ++player) {
    is_ally_[player] = simulation.game().team_of(static_cast<sim::PlayerId>(player)) == team;
  }
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const game::Field& field = simulation.mode().unit_fields[i];
    all_fields_ |= FieldSet{1} << i;
    public_fields_ |= FieldSet{!field.secret} << i;
    unit_fields_ |= FieldSet{field.is_unit} << i;
  }
  constexpr FieldSet kStatus = ((FieldSet{1} << kUnitStatusCount) - 1) << kFirstStatusBit;
  all_fields_ |= kStatus;
  public_fields_ |= kStatus;
  unit_fields_ |= FieldSet{1} << kCarrierBit;
  refresh_trust(simulation);
  // Slot 0 stays empty, so that an order which leaves its target at 0 names nobody.
  allocate_slot();
  if (memory != nullptr) recall(simulation, *memory);
  const std::vector<SlotChange> all = all_changed(simulation.units().size());
  gain_sight(simulation, all, simulation.known_at_start());
  copy(simulation, all);
  lose_sight(simulation, all);
}

// The simulation has checked the memory.
void KnownUnits::recall(const Simulation& simulation, const Situation::Memory& memory) {
  const auto take = [](const Situation::Columns& from, Situation::Columns& to, std::uint32_t slot) {
    for (std::size_t column = 0; column < std::min(from.size(), to.size()); ++column) {
      if (slot < from[column].size()) to[column][slot] = from[column][slot];
    }
  };
  while (player_.size() < memory.slots.size()) allocate_slot();
  for (std::uint32_t slot = 1; slot < memory.slots.size(); ++slot) {
    const game::UnitId real = memory.real_ids[slot];
    const sim::Spawn& unit = memory.slots[slot].unit;
    generation_[slot] = memory.slots[slot].generation % sim::kGenerations;
    const bool is_there = simulation.game().alive(real) && slot_for_[slot_of(real)] == 0;
    if (is_there) slot_for_[slot_of(real)] = slot;
    if (is_there || unit.player != 0) real_[slot] = real;
    if (unit.player != 0) {
      std::tie(player_[slot], type_[slot], x_[slot], y_[slot], height_[slot]) =
          std::tuple(unit.player, unit.type, unit.place.at.x, unit.place.at.y, unit.place.height);
      take(memory.fields, fields_, slot);
      take(memory.status, status_, slot);
    } else if (is_there) {
      in_sight_[slot] = 1;
    } else if (generation_[slot] != 0) {
      free_.push_back(slot);
    }
  }
  refresh_lists();
}

void KnownUnits::remember(Situation::Memory& memory, std::span<Situation::Slot> real_slots) const {
  memory.real_ids = real_;
  memory.slots.resize(real_.size());
  for (std::uint32_t slot = 0; slot < real_.size(); ++slot) {
    memory.slots[slot].generation = generation_[slot];
    if (real_[slot] == kNoUnit) continue;
    Situation::Slot& real = real_slots[slot_of(real_[slot])];
    if (id_of(slot_of(real_[slot]), real.generation) == real_[slot])
      real.known_to |= sim::team_bit(team_);
  }
  if (remembered_.empty()) return;
  const std::size_t count = std::ranges::max(remembered_) + 1;
  memory.fields.assign(fields_.size(), std::vector<std::int32_t>(count));
  memory.status.assign(status_.size(), std::vector<std::int32_t>(count));
  for (const std::uint32_t slot : remembered_) {
    memory.slots[slot].unit = {player_[slot], type_[slot], {{x_[slot], y_[slot]}, height_[slot]}};
    for (std::size_t i = 0; i < fields_.size(); ++i) memory.fields[i][slot] = fields_[i][slot];
    for (std::size_t i = 0; i < status_.size(); ++i) memory.status[i][slot] = status_[i][slot];
  }
}

KnownUnits KnownUnits::clone() const {
  KnownUnits twin = *this;
  twin.refresh_lists();
  twin.events_.clear();
  twin.effects_.clear();
  return twin;
}

// Most of what a team sees is as in the simulation, so only the difference is saved.
void KnownUnits::visit(auto& self, auto& archive, const UnitTable& units) {
  archive(self.tick_, self.player_, self.type_, self.in_sight_, self.is_naming_, self.generation_,
          self.real_, self.free_, self.may_see_sites_);
  const std::size_t count = self.real_.size();
  if constexpr (sim::Loads<decltype(archive)>) {
    if (!archive.require(self.in_sight_.size() == count)) return;
  }
  std::vector<std::int32_t> real(count);
  const auto visit_column = [&](auto& known, std::span<const std::int32_t> truth) {
    for (std::size_t slot = 0; slot < count; ++slot) {
      const std::uint32_t from = slot_of(self.real_[slot]);
      real[slot] = self.in_sight_[slot] != 0 && from < truth.size() ? truth[from] : 0;
    }
    if constexpr (sim::Loads<decltype(archive)>) known.resize(count);
    archive.changed_bytes(known.data(), real.data(), count * sizeof(std::int32_t));
  };
  visit_column(self.x_, units.x);
  visit_column(self.y_, units.y);
  visit_column(self.height_, units.height);
  for (std::size_t i = 0; i < self.fields_.size(); ++i)
    visit_column(self.fields_[i], units.fields[i]);
  for (std::size_t i = 0; i < self.status_.size(); ++i)
    visit_column(self.status_[i], units.status[i]);
}

void KnownUnits::save(sim::Writer& writer, const Simulation& simulation) const {
  visit(*this, writer, simulation.units());
}

void KnownUnits::load(sim::Reader& reader, const Simulation& simulation) {
  visit(*this, reader, simulation.units());
  if (reader.failed()) return;
  field_ticks_.assign(real_.size(), tick_);
  status_ticks_ = field_ticks_;
  std::ranges::fill(slot_for_, 0);
  for (std::uint32_t slot = 0; slot < real_.size(); ++slot) {
    if (simulation.game().alive(real_[slot])) slot_for_[slot_of(real_[slot])] = slot;
  }
  refresh_lists();
}

void KnownUnits::refresh_lists() {
  field_table_.assign(fields_.begin(), fields_.end());
  status_table_.assign(status_.begin(), status_.end());
  remembered_.clear();
  naming_.clear();
  for (std::uint32_t slot = 0; slot < player_.size(); ++slot) {
    if (player_[slot] != 0 && in_sight_[slot] == 0) remembered_.push_back(slot);
    if (is_naming_[slot]) naming_.push_back(slot);
  }
}

void KnownUnits::update(const Simulation& simulation) {
  tick_ = simulation.tick();
  events_.clear();
  const UnitTable units = simulation.units();
  slot_for_.resize(units.size());
  // Copy dead units' events before their ids are dropped, and the rest after new units get ids.
  effects_.clear();
  name_effects(simulation);
  copy_events(simulation, true);
  lose_sight(simulation, units.changed);
  gain_sight(simulation, units.changed);
  copy_events(simulation, false);
  name_effects(simulation);
  refresh_trust(simulation) ? copy(simulation, all_changed(units.size()))
                            : copy(simulation, units.changed);
}

// The first call in a step lists the effects, and each gives ids to the ends that still lack one.
void KnownUnits::name_effects(const Simulation& simulation) {
  std::size_t next = 0;
  for (const auto& [real, teams] : simulation.effects()) {
    if ((teams >> team_ & 1) == 0) continue;
    if (next == effects_.size()) {
      game::Effect& listed = effects_.emplace_back(real);
      listed.source = listed.target = kNoUnit;
    }
    game::Effect& effect = effects_[next++];
    if (effect.source == kNoUnit) effect.source = id_for(real.source);
    if (effect.target == kNoUnit) effect.target = id_for(real.target);
  }
}

// Returns whether it has changed.
bool KnownUnits::refresh_trust(const Simulation& simulation) {
  std::bitset<256> trusted = is_ally_;
  for (sim::PlayerId player = 1; player <= simulation.game().player_count(); ++player) {
    if (is_ally_[player])
      trusted |= static_cast<std::uint32_t>(simulation.player_status(player)[kControlsStatus]);
  }
  return std::exchange(is_trusted_, trusted) != trusted;
}

UnitFrame KnownUnits::frame() const {
  return {tick_,       x_,           y_,           height_,       player_,      type_,
          generation_, field_table_, field_ticks_, status_table_, status_ticks_};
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
    if (removal || is_trusted_[event.player]) events_.push_back({event.kind, id, event.player});
    if (removal && of_dead_units) forget(slot_of(id));
  }
}

void KnownUnits::lose_sight(const Simulation& simulation, std::span<const SlotChange> changed) {
  const UnitTable units = simulation.units();
  const game::Game& game = simulation.game();
  lost_.clear();
  bool any_came_back = false;
  for (const auto [real, fields] : changed) {
    const std::uint32_t slot = slot_for_[real];
    if (slot == 0) continue;
    const bool seen =
        (units.seen_by[real] & sim::team_bit(team_)) != 0 && units.id(real) == real_[slot];
    if (seen == (in_sight_[slot] != 0)) continue;
    in_sight_[slot] = seen ? 1 : 0;
    if (seen) {
      copy_fields(units, slot, kEveryField);
      any_came_back = true;
    } else if (game.types()[type_[slot]].size != 0) {
      remembered_.push_back(slot);
      // The team knows when it has lost one of its own to another.
      if (is_ally_[player_[slot]] && game.alive(real_[slot])) copy_fields(units, slot, kEveryField);
    } else {
      lost_.push_back(slot);
    }
  }
  // A structure is remembered until the team sees its site, with or without it.
  may_see_sites_ = may_see_sites_ || !simulation.newly_seen(team_).empty();
  const bool looks = tick_ % kVisibilityInterval == 0 && std::exchange(may_see_sites_, false);
  if (looks || any_came_back)
    std::erase_if(remembered_, [&](std::uint32_t slot) {
      if (in_sight_[slot] != 0) return true;
      const bool is_gone =
          looks && simulation.sees_any(team_, game.footprint(type_[slot], {x_[slot], y_[slot]}));
      if (is_gone) lost_.push_back(slot);
      return is_gone;
    });
  // The order of the changes depends on the real slots, and must not decide which id is used next.
  std::ranges::sort(lost_);
  for (const std::uint32_t slot : lost_) forget(slot);
}

void KnownUnits::gain_sight(const Simulation& simulation, std::span<const SlotChange> changed,
                            std::span<const std::uint16_t> known) {
  const UnitTable units = simulation.units();
  arrivals_.clear();
  for (const auto [real, fields] : changed) {
    const bool shown =
        ((units.seen_by[real] | (known.empty() ? 0 : known[real])) & sim::team_bit(team_)) != 0;
    if (shown && units.player[real] != 0 && real_[slot_for_[real]] != units.id(real))
      arrivals_.push_back(real);
  }
  // Other teams' units get ids in order of position, since slot order would reveal their ages.
  std::ranges::sort(arrivals_, {}, [&](std::uint32_t real) {
    const bool others = !is_ally_[units.player[real]];
    return std::tuple(others, units.player[real], others ? units.y[real] : 0,
                      others ? units.x[real] : 0, real);
  });
  for (const std::uint32_t real : arrivals_) {
    const std::uint32_t slot = slot_for_[real] = allocate_slot();
    real_[slot] = units.id(real);
    in_sight_[slot] = 1;
    copy_fields(units, slot, kEveryField);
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
  extend(x_, y_, height_, player_, type_, in_sight_, is_naming_, generation_, field_ticks_,
         status_ticks_);
  real_.push_back(kNoUnit);
  const auto extend_columns = [](auto& columns, auto& table) {
    table.clear();
    for (std::vector<std::int32_t>& column : columns) {
      column.emplace_back();
      table.emplace_back(column);
    }
  };
  extend_columns(fields_, field_table_);
  extend_columns(status_, status_table_);
  return slot;
}

void KnownUnits::forget(std::uint32_t slot) {
  // A remembered structure may have died, and its real slot have a new unit by now.
  if (std::uint32_t& known = slot_for_[slot_of(real_[slot])]; known == slot) known = 0;
  player_[slot] = in_sight_[slot] = 0;
  real_[slot] = kNoUnit;
  generation_[slot] = static_cast<std::uint16_t>((generation_[slot] + 1) % sim::kGenerations);
  // A slot that has had every generation is not used again, or an old id would name a new unit.
  if (generation_[slot] != 0) free_.push_back(slot);
}

void KnownUnits::copy(const Simulation& simulation, std::span<const SlotChange> changed) {
  const UnitTable units = simulation.units();
  copy_positions(units);
  for (const auto [real, fields] : changed) {
    const std::uint32_t slot = fields != 0 ? slot_for_[real] : 0;
    if (in_sight_[slot] != 0) copy_fields(units, slot, fields);
  }
  // A field that holds a unit id also changes when the unit that it names enters or leaves sight.
  std::erase_if(naming_, [&](std::uint32_t slot) {
    is_naming_[slot] = in_sight_[slot] != 0 && copy_unit_fields(units, slot);
    return !is_naming_[slot];
  });
}

void KnownUnits::copy_positions(const UnitTable& units) {
  for (std::size_t slot = 1; slot < in_sight_.size(); ++slot) {
    if (in_sight_[slot] == 0) continue;
    const std::uint32_t real = slot_of(real_[slot]);
    x_[slot] = units.x[real];
    y_[slot] = units.y[real];
    height_[slot] = units.height[real];
  }
}

void KnownUnits::copy_fields(const UnitTable& units, std::uint32_t slot, FieldSet fields) {
  if (fields == kEveryField) {
    player_[slot] = units.player[slot_of(real_[slot])];
    type_[slot] = units.type[slot_of(real_[slot])];
  }
  const FieldSet visible = is_trusted_[player_[slot]] ? all_fields_ : public_fields_;
  if ((fields & unit_fields_) != 0 && !is_naming_[slot]) {
    is_naming_[slot] = true;
    naming_.push_back(slot);
  }
  for (FieldSet left = fields & all_fields_ & ~unit_fields_; left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    set_column(i, slot, (visible >> i & 1) != 0 ? units.column(i)[slot_of(real_[slot])] : 0);
  }
}

void KnownUnits::set_column(int bit, std::uint32_t slot, std::int32_t value) {
  const bool is_field = bit < kFirstStatusBit;
  std::int32_t& known = (is_field ? fields_[bit] : status_[bit - kFirstStatusBit])[slot];
  if (std::exchange(known, value) != value) (is_field ? field_ticks_ : status_ticks_)[slot] = tick_;
}

bool KnownUnits::copy_unit_fields(const UnitTable& units, std::uint32_t slot) {
  const FieldSet visible = is_trusted_[player_[slot]] ? all_fields_ : public_fields_;
  bool names_any = false;
  for (FieldSet left = unit_fields_; left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    const game::UnitId bias = i == kCarrierBit ? 1 : 0;
    const game::UnitId named =
        (visible >> i & 1) != 0 ? units.column(i)[slot_of(real_[slot])] - bias : kNoUnit;
    set_column(i, slot, static_cast<std::int32_t>(id_for(named) + bias));
    names_any = names_any || named != kNoUnit;
  }
  return names_any;
}

}  // namespace tickmarch::server
