#include "tickmarch/server/training/observation.h"

#include <algorithm>

namespace tickmarch::training {
namespace {

constexpr std::array<const char*, 9> kEngineColumns = {
    "present", "relation", "type", "x", "y", "height", "velocity_x", "velocity_y", "flags"};

float as_float(auto value) { return static_cast<float>(value); }
float in_cells(Coord length) { return as_float(length) / kCell; }

}  // namespace

std::vector<std::string> unit_columns(const game::ModeInfo& mode) {
  std::vector<std::string> names(kEngineColumns.begin(), kEngineColumns.end());
  for (const game::Field& field : mode.unit_fields) names.push_back(field.name);
  return names;
}

std::vector<std::string> player_columns(const game::ModeInfo& mode) {
  std::vector<std::string> names{"seconds"};
  names.insert(names.end(), mode.player_fields.begin(), mode.player_fields.end());
  return names;
}

void write_units(const Sight& sight, const Rows& all, std::span<const Rows::Row> rows,
                 sim::Tick ticks, float* out) {
  const server::UnitFrame& frame = sight.frame;
  const std::vector<game::Field>& fields = sight.simulation.mode().unit_fields;
  const std::size_t columns = kEngineColumns.size() + fields.size();
  const float to_velocity = as_float(sight.simulation.game().ticks_per_second()) /
                            as_float(std::max<sim::Tick>(1, ticks)) / kCell;
  // By column within a block of rows, so that the loops are simple and the block stays in cache.
  constexpr std::size_t kBlock = 128;
  std::array<std::pair<float*, std::uint32_t>, kBlock> present;  // NOLINT(*-member-init)
  for (; !rows.empty(); rows = rows.subspan(std::min(kBlock, rows.size()))) {
    std::size_t count = 0;
    for (const Rows::Row& row : rows.first(std::min(kBlock, rows.size()))) {
      float* const cells = std::exchange(out, out + columns);
      if (row.unit == game::kNoUnit) {
        std::fill_n(cells, columns, 0.0F);
        continue;
      }
      const std::uint32_t slot = game::slot_of(row.unit);
      const std::array<float, kEngineColumns.size()> values = {
          1,
          as_float(static_cast<int>(sight.relation(slot))),
          as_float(frame.type[slot]),
          in_cells(row.at.x),
          in_cells(row.at.y),
          in_cells(frame.height[slot]),
          as_float(row.moved.x) * to_velocity,
          as_float(row.moved.y) * to_velocity,
          as_float(frame.status[server::kFlagsStatus][slot])};
      std::ranges::copy(values, cells);
      present[count++] = {cells + values.size(), slot};
    }
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const std::span<const std::int32_t> values = frame.fields[field];
      const bool is_unit = fields[field].is_unit;
      for (const auto& [cells, slot] : std::span(present).first(count))
        cells[field] = as_float(is_unit ? all.row_of(values[slot]) : values[slot]);
    }
  }
}

void write_player(const Sight& sight, float* out) {
  *out++ = as_float(sight.frame.tick) / as_float(sight.simulation.game().ticks_per_second());
  for (const std::int32_t value : sight.simulation.player_fields(sight.player))
    *out++ = as_float(value);
}

void Grid::survey(const Sight& sight) {
  const maps::Terrain& terrain = sight.view.terrain();
  const maps::Costs& costs = sight.simulation.scenario().setup.movement_classes.front().costs;
  open_.assign(static_cast<std::size_t>(width_) * height_, 0);
  std::vector<float> cells(open_.size());
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      const int tile = y * height_ / terrain.height() * width_ + x * width_ / terrain.width();
      open_[tile] += costs[terrain.at({x, y})] != 0 ? 1.0F : 0.0F;
      cells[tile] += 1;
    }
  }
  std::ranges::transform(open_, cells, open_.begin(), std::divides());
}

void Grid::write(const Sight& sight, float* out) {
  const game::Game& game = sight.simulation.game();
  const int across = sight.view.terrain().width(), down = sight.view.terrain().height();
  if (open_.empty()) survey(sight);
  out = std::ranges::copy(open_, out).out;
  const sim::TeamId team = game.team_of(sight.player);
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      const Cell middle{(2 * x + 1) * across / (2 * width_), (2 * y + 1) * down / (2 * height_)};
      *out++ = game.sees(team, middle) ? 1 : 0;
    }
  }
  std::fill_n(out, (kPlanes.size() - 2) * open_.size(), 0.0F);
  for (std::uint32_t slot = 0; slot < sight.frame.player.size(); ++slot) {
    const sim::PlayerId owner = sight.frame.player[slot];
    if (owner == 0 || sight.is_stowed(slot)) continue;
    const int plane = owner == sight.player ? 0 : 2 + static_cast<int>(sight.relation(slot));
    const Cell cell = cell_of(sight.at(slot));
    const int x = std::clamp(cell.x * width_ / across, 0, width_ - 1);
    const int y = std::clamp(cell.y * height_ / down, 0, height_ - 1);
    out[(plane * height_ + y) * width_ + x] += 1;
  }
}

}  // namespace tickmarch::training
