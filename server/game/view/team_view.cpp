#include "tickmarch/server/game/view/team_view.h"

#include <fmt/core.h>

#include "tickmarch/server/game/view/known_ground.h"
#include "tickmarch/server/game/view/known_units.h"

namespace tickmarch::server {
namespace {

enum class Standing : std::uint8_t { There, Gone, Never };

Standing standing_of(const net::Frame& frame, net::UnitId unit) {
  const std::uint32_t slot = net::slot_of(unit), generation = unit >> net::kSlotBits;
  if (slot >= frame.player.size()) return Standing::Never;
  if (generation < frame.generation[slot]) return Standing::Gone;
  return generation == frame.generation[slot] && frame.player[slot] != 0 ? Standing::There
                                                                         : Standing::Never;
}

}  // namespace

struct TeamView::Parts {
  void show(const Simulation& simulation) {
    if (units) {
      frame = units->frame();
      events = units->events();
      return;
    }
    const UnitTable all = simulation.units();
    frame = {simulation.tick(), all.x,    all.y,          all.height,
             all.player,        all.type, all.generation, all.fields};
    events = simulation.events();
    whole_ground = &simulation.ground();
    edited.clear();
    for (const maps::Edit& edit : simulation.edits()) edited.push_back(edit.cells);
  }

  game::UnitId behind(net::UnitId unit) const {
    if (standing_of(frame, unit) != Standing::There) return game::kNoUnit;
    return units ? units->behind(net::slot_of(unit)) : unit;
  }

  // Only under fog.
  std::optional<KnownUnits> units;
  std::optional<KnownGround> ground;

  net::Frame frame;
  std::span<const game::Event> events;
  const maps::Terrain* whole_ground = nullptr;
  std::vector<CellRect> edited;
};

TeamView::TeamView(const Simulation& simulation, sim::TeamId team)
    : parts_(std::make_unique<Parts>()) {
  if (team != 0 && simulation.scenario().fog) {
    parts_->units.emplace(simulation, team);
    parts_->ground.emplace(simulation, team);
  }
  parts_->show(simulation);
}

TeamView::TeamView(TeamView&&) noexcept = default;
TeamView& TeamView::operator=(TeamView&&) noexcept = default;
TeamView::~TeamView() = default;

void TeamView::update(const Simulation& simulation) {
  if (parts_->units) parts_->units->update(simulation);
  if (parts_->ground) parts_->ground->update(simulation);
  parts_->show(simulation);
}

net::Frame TeamView::frame() const { return parts_->frame; }
std::span<const game::Event> TeamView::events() const { return parts_->events; }

const maps::Terrain& TeamView::terrain() const {
  return parts_->ground ? parts_->ground->terrain() : *parts_->whole_ground;
}

std::span<const CellRect> TeamView::terrain_changes() const {
  return parts_->ground ? parts_->ground->changes() : parts_->edited;
}

std::optional<std::uint32_t> TeamView::slot_behind(net::UnitId unit) const {
  const game::UnitId real = parts_->behind(unit);
  if (real == game::kNoUnit) return std::nullopt;
  return game::slot_of(real);
}

Result<sim::Order> TeamView::translate(net::Order order, sim::PlayerId player) const {
  const net::Frame& frame = parts_->frame;
  std::size_t kept = 0;
  for (const net::UnitId unit : order.units) {
    const Standing standing = standing_of(frame, unit);
    if (standing == Standing::Never) return fail(fmt::format("unit {} does not exist", unit));
    if (standing == Standing::Gone) continue;  // while the order was on its way; the rest obey
    if (const net::PlayerId owner = frame.player[net::slot_of(unit)]; owner != player) {
      return fail(owner == sim::kNeutral
                      ? fmt::format("unit {} belongs to nobody", unit)
                      : fmt::format("unit {} belongs to player {}", unit, owner));
    }
    order.units[kept++] = parts_->behind(unit);
  }
  if (kept == 0 && !order.units.empty()) return fail("its units are gone");
  order.units.resize(kept);

  sim::Order real{.player = player,
                  .kind = static_cast<sim::OrderKind>(order.kind),
                  .queued = order.queued,
                  .units = std::move(order.units),
                  .to = {{order.to.x, order.to.y}, order.to.height},
                  .target = parts_->units ? parts_->behind(order.target) : order.target,
                  .facing = {order.facing_x, order.facing_y},
                  .data = std::move(order.data)};
  if (real.kind >= game::own_order(0) && real.target == game::kNoUnit &&
      standing_of(frame, order.target) == Standing::There) {
    const std::uint32_t slot = net::slot_of(order.target);
    real.to = {{frame.x[slot], frame.y[slot]}, frame.height[slot]};
  }
  return real;
}

}  // namespace tickmarch::server
