// The units that a team under fog sees, and the structures that it remembers, under ids of the
// team's own. An id is given out when a unit comes into sight and dropped when it leaves, so ids
// reveal nothing about unseen units. The simulation's own ids and slots are called "real" here.
#pragma once

#include <bitset>
#include <deque>

#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/game/view/unit_frame.h"

namespace tickmarch::server {

class KnownUnits {
 public:
  // A memory is that of the situation at which the simulation has just begun.
  KnownUnits(const Simulation& simulation, sim::TeamId team,
             const Situation::Memory* memory = nullptr);

  // Call after every step. It only reads the simulation, so teams can be updated in parallel. Apart
  // from copying the positions of the units in sight, its cost follows what changed.
  void update(const Simulation& simulation);

  UnitFrame frame() const;
  std::span<const game::Event> events() const { return events_; }
  std::span<const game::Effect> effects() const { return effects_; }
  // The simulation's id for a slot of the frame; kNoUnit for what is only remembered.
  game::UnitId real_id(std::uint32_t slot) const {
    return in_sight_[slot] != 0 ? real_[slot] : game::kNoUnit;
  }

  // A plain copy would point into the arrays of the original.
  KnownUnits clone() const;
  void save(sim::Writer& writer, const Simulation& simulation) const;
  void load(sim::Reader& reader, const Simulation& simulation);
  // Fills in the team's memory of units, and marks the structures that it knows of.
  void remember(Situation::Memory& memory, std::span<Situation::Slot> real_slots) const;

 private:
  static void visit(auto& self, auto& archive, const UnitTable& units);
  void recall(const Simulation& simulation, const Situation::Memory& memory);
  // Derives the lists of slots, and the spans into the columns.
  void refresh_lists();
  // The id under which the team sees that unit, or kNoUnit.
  game::UnitId id_for(game::UnitId real) const;
  void copy_events(const Simulation& simulation, bool of_dead_units);
  void name_effects(const Simulation& simulation);
  bool refresh_trust(const Simulation& simulation);
  void lose_sight(const Simulation& simulation, std::span<const SlotChange> changed);
  void gain_sight(const Simulation& simulation, std::span<const SlotChange> changed,
                  std::span<const std::uint16_t> known = {});
  std::uint32_t allocate_slot();
  void forget(std::uint32_t slot);
  void copy(const Simulation& simulation, std::span<const SlotChange> changed);
  void copy_positions(const UnitTable& units);
  void copy_fields(const UnitTable& units, std::uint32_t slot, FieldSet fields);
  void set_column(int bit, std::uint32_t slot, std::int32_t value);
  // Returns whether any of those fields names a unit, in sight or not.
  bool copy_unit_fields(const UnitTable& units, std::uint32_t slot);

  sim::TeamId team_;
  sim::Tick tick_ = 0;
  std::bitset<256> is_ally_;     // by player
  std::bitset<256> is_trusted_;  // by player: the team gets its secret fields
  // These count the columns of the status as fields.
  FieldSet all_fields_ = 0, public_fields_ = 0, unit_fields_ = 0;
  // By the team's own slot.
  std::vector<Coord> x_, y_, height_;
  std::vector<std::uint8_t> player_, type_, in_sight_;
  std::vector<bool> is_naming_;  // it is in naming_
  std::vector<std::uint16_t> generation_;
  std::vector<game::UnitId> real_;
  std::vector<std::vector<std::int32_t>> fields_, status_;
  std::vector<sim::Tick> field_ticks_, status_ticks_;
  std::vector<std::span<const std::int32_t>> field_table_, status_table_;
  std::deque<std::uint32_t> free_;

  std::vector<std::uint32_t> slot_for_;    // the team's slot for each real one; 0 for none
  std::vector<std::uint32_t> remembered_;  // the slots of structures that are out of sight
  bool may_see_sites_ = false;             // cells have come into sight since it looked for those
  std::vector<std::uint32_t> naming_;      // the slots that may have a unit's id in a field
  std::vector<std::uint32_t> arrivals_, lost_;  // scratch
  std::vector<game::Event> events_;
  std::vector<game::Effect> effects_;
};

}  // namespace tickmarch::server
