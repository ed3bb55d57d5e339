// The fog that a match keeps up to date, against working it out from nothing on every tick.
#include "tickmarch/server/game/fog/fog.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::server {
namespace {

constexpr int kFieldWidth = 150, kFieldHeight = 70, kFieldTeams = 3, kFieldUnits = 40;
constexpr std::uint8_t kBirdType = 3, kKeepType = 4;

class FoggyField {
 public:
  FoggyField(std::uint64_t seed, int threads)
      : random_(seed),
        world_(sim::World::create(random_setup(), {.threads = threads}).value()),
        fog_(world_, &default_rules()->elevations, kFieldTeams) {
    fog_.recompute(world_, changed_);
    known_ = true_sight();
  }

  void stir() {
    const auto slot = static_cast<std::uint32_t>(random_.below(kFieldUnits));
    const sim::PlayerId player = world_.units().player[slot];
    if (player == 0) {
      world_.spawn(slot, random_spawn());
      fog_.put(world_, slot, {world_.setup().unit_types[world_.units().type[slot]].sight},
               changed_);
    } else if (random_.below(4) == 0) {
      fog_.removed(slot);
      world_.remove(slot);
    } else if (random_.below(4) == 0) {
      const maps::Edit edit{maps::EditKind::Clear, random_rect()};
      world_.apply(edit);
      fog_.ground_changed(world_.ground(), edit.cells);
    } else if (const sim::Order order{
                   .player = player, .units = {slot}, .to = random_spawn().place};
               world_.check(order)) {
      world_.apply(order);
    }
  }

  void step_and_check() {
    const std::vector<std::uint16_t> seen_before(fog_.seen_by().begin(), fog_.seen_by().end());
    changed_.clear();
    world_.step({}, fog_.seen_by());
    fog_.after_step(world_, changed_);
    check_cells();
    for (std::uint32_t slot = 0; slot < world_.units().size(); ++slot) {
      ASSERT_EQ(fog_.seen_by()[slot], teams_seeing(slot)) << "slot " << slot;
      ASSERT_EQ(std::ranges::count(changed_.list(), slot, &SlotChange::slot),
                seen_before[slot] != teams_seeing(slot) ? 1 : 0);
    }
  }

 private:
  // By cell, and then for the ground and the sky: a bit for each team.
  using Sight = std::vector<std::array<std::uint16_t, 2>>;

  CellRect random_rect() {
    const Cell low{random_.below(kFieldWidth - 8), random_.below(kFieldHeight - 8)};
    return {low, {low.x + random_.below(9), low.y + random_.below(9)}};
  }

  sim::Spawn random_spawn() {
    const auto type = static_cast<std::uint8_t>(random_.below(kKeepType + 1));
    const int margin = type == kKeepType ? 6 : 0;
    return {static_cast<sim::PlayerId>(1 + random_.below(kFieldTeams)),
            type,
            {centre_of({margin + random_.below(kFieldWidth - 2 * margin),
                        margin + random_.below(kFieldHeight - 2 * margin)})}};
  }

  sim::Setup random_setup() {
    sim::Setup setup{.teams = {1, 2, 3}};
    setup.map.terrain = maps::Terrain(kFieldWidth, kFieldHeight);
    for (int i = 0; i < 60; ++i) setup.map.terrain.fill(random_rect(), "HH@T"[i % 4]);
    setup.unit_types.resize(kKeepType + 1, {.speed = 12 * kCell});
    for (sim::UnitType& type : setup.unit_types) type.sight = random_.below(13) * kCell;
    setup.unit_types[0].sight = random_.below(2) == 0 ? sim::kMaxSight : kCell;
    setup.unit_types[kBirdType].movement_class = 3;
    setup.unit_types[kKeepType].size = 9;
    for (int i = 0; i < kFieldUnits; ++i) setup.units.push_back(random_spawn());
    return setup;
  }

  Sight true_sight() const {
    const Viewshed viewshed(world_.ground(), default_rules()->elevations);
    const sim::UnitsView units = world_.units();
    Sight sight(static_cast<std::size_t>(kFieldWidth) * kFieldHeight);
    for (sim::TeamId team = 1; team <= kFieldTeams; ++team) {
      VisibilityMap map(kFieldWidth, kFieldHeight);
      for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
        if (units.player[slot] != team) continue;
        map.add(viewshed, units.place(slot), world_.setup().unit_types[units.type[slot]].sight,
                units.type[slot] == kBirdType);
      }
      for (int i = 0; i < std::ssize(sight); ++i) {
        for (const int sky : {0, 1}) {
          if (map.sees({i % kFieldWidth, i / kFieldWidth}, sky != 0))
            sight[i][sky] |= sim::team_bit(team);
        }
      }
    }
    return sight;
  }

  void check_cells() {
    const Sight now = true_sight();
    for (int i = 0; i < std::ssize(now); ++i) {
      const Cell cell{i % kFieldWidth, i / kFieldWidth};
      const std::uint16_t before = known_[i][0];
      const sim::Tick turn = cell.x / Strip::kWidth + cell.y / Strip::kHeight;
      if (turn % kVisibilityInterval == world_.tick() % kVisibilityInterval) known_[i] = now[i];
      for (sim::TeamId team = 1; team <= kFieldTeams; ++team) {
        const bool sees = (known_[i][0] & sim::team_bit(team)) != 0;
        ASSERT_EQ(fog_.sees(team, cell), sees) << "cell " << cell.x << "," << cell.y;
        if (!sees || (before & sim::team_bit(team)) != 0) continue;
        ASSERT_TRUE(std::ranges::any_of(fog_.newly_seen(team), [&](CellRect cells) {
          return maps::overlap(cells, {cell, cell});
        }));
      }
    }
  }

  std::uint16_t teams_seeing(std::uint32_t slot) const {
    const sim::UnitsView units = world_.units();
    if (units.player[slot] == 0) return 0;
    const sim::UnitType& type = world_.setup().unit_types[units.type[slot]];
    const Cell own = cell_of(units.at(slot));
    const auto [low, high] =
        type.size != 0 ? sim::footprint_of(type, units.at(slot)) : CellRect{own, own};
    std::uint16_t teams = sim::team_bit(units.player[slot]);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x)
        teams |= known_[y * kFieldWidth + x][units.type[slot] == kBirdType ? 1 : 0];
    }
    return teams;
  }

  Random random_;
  sim::World world_;
  Fog fog_;
  ChangedSlots changed_;
  Sight known_;
};

TEST(Fog, EachCellIsAsItWasAtItsLastTurnAndEachUnitIsSeenWithItsCell) {
  for (int seed = 0; seed < 6; ++seed) {
    FoggyField field(seed, 1 + seed % 3);
    for (int tick = 0; tick < 150; ++tick) {
      if (tick % 50 < 30) field.stir();
      ASSERT_NO_FATAL_FAILURE(field.step_and_check()) << "seed " << seed << ", tick " << tick;
    }
  }
}

}  // namespace
}  // namespace tickmarch::server
