// Gathering from the ground itself, as in felling trees.
//
// A unit sees little of a wood, which is higher than it is. So about a cell that is out of sight,
// its team believes what its harvesters last saw there, or else the map.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kNextCellWithin = 16;
constexpr Coord kLookFrom = kCell;
constexpr std::size_t kCellsCompared = 12;  // on foot

std::uint32_t index_of(const Context& ctx, Cell cell) {
  return cell.y * ctx.game.terrain().width() + cell.x;
}

CutCell& cut_cell(Context& ctx, Cell cell) {
  std::vector<CutCell>& cut = ctx.state.cut_cells;
  const std::uint32_t index = index_of(ctx, cell);
  const auto found = std::ranges::lower_bound(cut, index, {}, &CutCell::index);
  return found != cut.end() && found->index == index ? *found : *cut.insert(found, {index});
}

maps::Ground remembered_ground(const Context& ctx, TeamId team, Cell cell) {
  const std::vector<CutCell>& cut = ctx.state.cut_cells;
  const std::uint32_t index = index_of(ctx, cell);
  const auto found = std::ranges::lower_bound(cut, index, {}, &CutCell::index);
  const bool is_known =
      found != cut.end() && found->index == index && found->last_seen[team - 1] != 0;
  return is_known ? found->last_seen[team - 1] : ctx.game.map_terrain().at(cell);
}

// Buildings come and go, so only the ground under them is remembered.
void remember_ground(Context& ctx, TeamId team, Cell cell) {
  const auto ground = static_cast<maps::Ground>(ctx.game.terrain().at(cell) & ~maps::kBuiltOn);
  if (remembered_ground(ctx, team, cell) != ground)
    cut_cell(ctx, cell).last_seen[team - 1] = ground;
}

maps::Ground believed_ground(Context& ctx, TeamId team, Cell cell) {
  if (!ctx.game.sees(team, cell)) return remembered_ground(ctx, team, cell);
  remember_ground(ctx, team, cell);
  return ctx.game.terrain().at(cell);
}

bool is_of(const game::Crop& crop, maps::Ground ground) {
  return crop.symbols.find(static_cast<char>(ground)) != std::string::npos;
}

// Whether the cell has the crop, and the worker could stand on it or beside it.
bool is_workable(Context& ctx, const UnitAi& ai, const game::Crop& crop, Cell cell) {
  const maps::Terrain& terrain = ctx.game.terrain();
  if (!terrain.contains(cell) || !is_of(crop, believed_ground(ctx, ai.team, cell))) return false;
  const maps::Costs& costs = ctx.rules.movement_classes[ctx.type_of(ai).movement_class].costs;
  const auto [x, y] = cell;
  return std::ranges::any_of(
      std::array{Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}, [&](Cell next) {
        return terrain.contains(next) && costs[believed_ground(ctx, ai.team, next)] != 0;
      });
}

// Drops from scratch.spots the cells that friends are working on, unless that is all of them.
void drop_taken_cells(Context& ctx, const UnitAi& ai) {
  std::vector<Vec2>& cells = ctx.scratch.spots;
  ctx.game.units_near(ai.job.to.at, 2 * kNextCellWithin * kCell, game::Teams{1} << ai.team,
                      ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    if (unit != ai.id && other.job.kind == kGather && other.has_spot != 0 && cells.size() > 1)
      std::erase(cells, other.job.to.at);
  }
}

// Of the few cells of the crop that are nearest to the job's place, takes the one with the shortest
// walk. False if the worker has none yet, or has quit.
bool choose_cell(Context& ctx, UnitAi& ai, const game::Crop& crop) {
  std::vector<Vec2>& cells = ctx.scratch.spots;
  cells.clear();
  const Cell middle = cell_of(ai.job.to.at);
  for (int out = 0; out <= kNextCellWithin && cells.size() < 4 * kCellsCompared; ++out) {
    for (int y = -out; y <= out; ++y) {
      for (int x = -out; x <= out; x += std::abs(y) == out ? 1 : 2 * out) {
        const Cell cell{middle.x + x, middle.y + y};
        if (is_workable(ctx, ai, crop, cell)) cells.push_back(centre_of(cell));
      }
    }
  }
  // If it knows of none, it goes to look, since a mode may have made the crop grow there.
  if (cells.empty() && !within(ctx.at(ai), ai.job.to.at, kLookFrom) &&
      head_for(ctx, ai, ai.job.to) == Walk::OnTheWay) {
    return false;
  }
  drop_taken_cells(ctx, ai);
  sort_spots(ctx, ai.job.to.at);
  const Place here = ctx.game.place_of(ai.id);
  const Coord height = floor_meant(ctx, ai, ai.job.to);
  // The walk is measured from as near to the place as the worker can get, so that it does not
  // settle for a cell that happens to be on its way.
  const Place from = ctx.game.nearest_reachable(ai.player, ai.type, here, {ai.job.to.at, height});
  ctx.scratch.goals.clear();
  for (const Vec2 at : std::span(cells).first(std::min(cells.size(), kCellsCompared)))
    ctx.scratch.goals.push_back(working_places(ctx, ai.type, {cell_of(at), cell_of(at)}, height));
  ai.rethink_at = kNever;
  const NearestGoal way = find_way(ctx, ai, from, ctx.scratch.goals);
  if (way.status == GoalStatus::Unreachable) {
    quit(ctx, ai, kNoMine);
    return false;
  }
  if (ai.rethink_at != kNever) return false;
  ai.job.to = {cells[way.index], height};
  ai.has_spot = 1;
  return true;
}

void cut(Context& ctx, UnitAi& ai, const game::Crop& crop, Cell cell) {
  if (ai.done_at == kNever) ai.done_at = ctx.now + ctx.ticks(ctx.traits(ai).gather_ms);
  if (ctx.now < ai.done_at) return ctx.wake(ai, ai.done_at);
  CutCell& record = cut_cell(ctx, cell);
  const std::int32_t load = std::clamp(crop.amount - record.taken, 1, ctx.traits(ai).carries);
  take_load(ctx, ai, crop.resource, load);
  record.taken += load;
  if (record.taken < crop.amount) return;
  record.taken = 0;
  (void)ctx.game.edit({maps::EditKind::Paint, {cell, cell}, crop.leaves});
  remember_ground(ctx, ai.team, cell);
}

}  // namespace

std::optional<int> crop_at(Context& ctx, const UnitAi& ai, Cell cell) {
  if (ctx.traits(ai).carries == 0 || !ctx.game.terrain().contains(cell)) return std::nullopt;
  for (int index = 0; index < std::ssize(ctx.rules.crops); ++index) {
    const game::Crop& crop = ctx.rules.crops[index];
    if (has_bit(ctx.traits(ai).resources, crop.resource) &&
        is_of(crop, believed_ground(ctx, ai.team, cell))) {
      return index;
    }
  }
  return std::nullopt;
}

void harvest(Context& ctx, UnitAi& ai) {
  const game::Crop& crop = ctx.rules.crops[ai.job.type - kFirstCrop];
  Cell cell = cell_of(ai.job.to.at);
  if (ai.has_spot != 0 && !is_of(crop, believed_ground(ctx, ai.team, cell))) {
    ai.has_spot = 0;
    ai.done_at = kNever;
  }
  if (ai.has_spot == 0 && !choose_cell(ctx, ai, crop)) return;
  cell = cell_of(ai.job.to.at);
  const Walk walk =
      ai.done_at != kNever ? Walk::There : approach(ctx, ai, {cell, cell}, ai.job.to.height);
  if (walk == Walk::Failed) {
    ai.has_spot = ai.tries = 0;  // approach() has asked for it to be woken
  } else if (walk == Walk::There && is_of(crop, ctx.game.terrain().at(cell))) {
    cut(ctx, ai, crop, cell);
  } else if (walk == Walk::There) {
    // It can tell by touch, even before its team's sight has caught up.
    remember_ground(ctx, ai.team, cell);
    ai.done_at = kNever;
    ctx.wake_in(ai, kCheckWalkMs);
  }
}

}  // namespace tickmarch::skirmish
