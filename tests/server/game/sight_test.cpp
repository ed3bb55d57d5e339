// The quick ways in which fog works, against the plain ones.
#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

// Walks the line cell by cell, rounding halves away from the viewer.
bool in_plain_sight(const maps::Terrain& terrain, Cell from, Cell to, int radius) {
  const int x = to.x - from.x, y = to.y - from.y, steps = std::max(std::abs(x), std::abs(y));
  if (x * x + y * y > radius * radius + radius) return false;
  const game::Elevations& elevations = default_rules()->elevations;
  for (int i = 1; i <= steps && steps > 2; ++i) {
    const auto along = [&](int way) {
      return (2 * way * i + (way < 0 ? -steps : steps)) / (2 * steps);
    };
    const Cell cell{from.x + along(x), from.y + along(y)};
    if (elevations[terrain.at(cell)] > elevations[terrain.at(from)]) return false;
  }
  return true;
}

TEST(VisibilityMap, AgreesWithWalkingEachLine) {
  constexpr int kWidth = 131, kHeight = 70;
  Random random(1);
  maps::Terrain terrain(kWidth, kHeight);
  Viewshed viewshed(terrain, default_rules()->elevations);
  const auto any_cell = [&] { return Cell{random.below(kWidth), random.below(kHeight)}; };
  const auto any_rect = [&] {
    const Cell low = any_cell();
    return CellRect{low,
                    {std::min(low.x + random.below(7), kWidth - 1),
                     std::min(low.y + random.below(4), kHeight - 1)}};
  };
  for (int round = 0; round < 640; ++round) {
    const CellRect changed = any_rect();
    terrain.fill(changed, "...H@"[random.below(5)]);
    viewshed.terrain_changed(terrain, changed);
    const Cell from = any_cell();
    const int radius = round % (kMaxSightCells + 1);
    VisibilityMap sight(kWidth, kHeight);
    sight.add(viewshed, centre_of(from), radius * kCell, false);
    const CellRect site = any_rect();
    bool sees_site = false;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      const Cell to{i % kWidth, i / kWidth};
      const bool seen = in_plain_sight(terrain, from, to, radius);
      ASSERT_EQ(sight.sees(to), seen) << "round " << round << ", cell " << to.x << "," << to.y;
      sees_site |= seen && to.x >= site.low.x && to.x <= site.high.x && to.y >= site.low.y &&
                   to.y <= site.high.y;
    }
    ASSERT_EQ(sight.sees_any(site), sees_site) << "round " << round;
  }
}

// A view copies only what has changed.
TEST(TeamView, AViewHasAllThatItsTeamSeesAsItNowIs) {
  Table table(64, 64, true);
  Random random(2);
  const auto spot = [&] { return place(4 + random.below(56), 4 + random.below(56)); };
  int enemies_checked = 0;
  for (int tick = 0; tick < 600; ++tick) {
    table.act([&](game::Game& game) {
      (void)game.spawn(random.below(6) == 0 ? 1 : 2, static_cast<std::uint8_t>(random.below(3)),
                       spot());
      const auto any = [&] {
        return game.units()[random.below(static_cast<int>(game.units().size()))];
      };
      game.move(any(), spot());
      game.set_field(any(), random.below(2) == 0 ? Table::kHealth : Table::kPlan, tick);
      game.set_field(any(), Table::kTarget, static_cast<std::int32_t>(any()));
      if (game.units().size() > 40) game.remove(any());
    });
    const game::Game& game = table.game();
    const UnitFrame frame = table.view().frame();
    std::ptrdiff_t in_sight = 0;
    for (std::uint32_t slot = 0; slot < frame.player.size(); ++slot) {
      const auto real = table.view().slot_behind(id_of(slot, frame.generation[slot]));
      if (!real) continue;
      const game::UnitId unit = table.simulation().units().id(*real);
      const bool own = game.owner_of(unit) == 1;
      ++in_sight;
      enemies_checked += own ? 0 : 1;
      ASSERT_EQ((Vec2{frame.x[slot], frame.y[slot]}), game.place_of(unit).at);
      ASSERT_EQ(frame.fields[Table::kHealth][slot], game.field(unit, Table::kHealth));
      ASSERT_EQ(frame.fields[Table::kPlan][slot], own ? game.field(unit, Table::kPlan) : 0);
      const game::UnitId target = game.field(unit, Table::kTarget);
      ASSERT_EQ(table.view().slot_behind(frame.fields[Table::kTarget][slot]),
                game.sees(1, target) ? std::optional(game::slot_of(target)) : std::nullopt);
    }
    ASSERT_EQ(in_sight, std::ranges::count_if(
                            game.units(), [&](game::UnitId unit) { return game.sees(1, unit); }));
  }
  EXPECT_GT(enemies_checked, 1000);
}

}  // namespace
}  // namespace tickmarch::server
