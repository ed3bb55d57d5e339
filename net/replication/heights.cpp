#include "tickmarch/net/replication/heights.h"

#include <algorithm>
#include <utility>

#include "tickmarch/net/replication/compression.h"

namespace tickmarch::net {
namespace {

bool lies_within(Area area, std::int64_t width, std::int64_t height) {
  return std::min(area.x, area.y) >= 0 && std::min(area.width, area.height) >= 1 &&
         area.width <= width - area.x && area.height <= height - area.y;
}

// Calls visit() with the index of each sample of the tile, row by row.
void for_each_sample(Area tile, int samples_across, auto visit) {
  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    for (int x = tile.x; x < tile.x + tile.width; ++x) visit(y * samples_across + x);
  }
}

// Whether a level of that size and fineness lies on the map, within the limit of samples.
bool fits_map(Area level, int samples_per_cell, const MatchInfo& info) {
  return lies_within(level, info.width, info.height) && samples_per_cell >= 1 &&
         samples_per_cell <= UINT8_MAX &&
         std::int64_t{level.width} * level.height * samples_per_cell * samples_per_cell <=
             kMaxHeightSamples;
}

}  // namespace

Result<std::vector<EncodedMessage>> encode_heights(const HeightMap& heights,
                                                   const MatchInfo& info) {
  const auto& [level, fineness, samples] = heights;
  if (!samples) return {};
  if (!fits_map(level, fineness, info) ||
      std::ssize(*samples) != level.width * level.height * fineness * fineness) {
    return failure("the heights must lie on the map, and need one sample for each square");
  }
  const int across = heights.level.width * heights.samples_per_cell;
  const int down = heights.level.height * heights.samples_per_cell;
  std::vector<EncodedMessage> messages;
  std::vector<std::uint8_t> plain;
  for (int y = 0; y < down; y += kHeightTileSide) {
    for (int x = 0; x < across; x += kHeightTileSide) {
      const Area tile{x, y, std::min(kHeightTileSide, across - x),
                      std::min(kHeightTileSide, down - y)};
      plain.clear();
      std::int16_t last = 0;
      for_each_sample(tile, across, [&](int index) {
        const std::int16_t sample = (*heights.samples)[index];
        const int rise = sample - std::exchange(last, sample);
        plain.push_back(static_cast<std::uint8_t>(rise));
        plain.push_back(static_cast<std::uint8_t>(rise >> 8));
      });
      messages.push_back(encode(
          message::Heights{heights.level, static_cast<std::uint8_t>(heights.samples_per_cell), tile,
                           compress(plain)}));
    }
  }
  return messages;
}

bool HeightReplica::apply(const message::Heights& tile, const MatchInfo& info) {
  if (!fits_map(tile.level, tile.samples_per_cell, info)) return false;
  const int across = tile.level.width * tile.samples_per_cell;
  const int down = tile.level.height * tile.samples_per_cell;
  if (!lies_within(tile.area, across, down) ||
      std::max(tile.area.width, tile.area.height) > kHeightTileSide) {
    return false;
  }
  std::vector<std::uint8_t> plain(2 * tile.area.width * tile.area.height);
  if (!decompress(tile.compressed, plain)) return false;
  if (samples_.empty()) {
    level_ = tile.level;
    samples_per_cell_ = tile.samples_per_cell;
    samples_.assign(across * down, HeightMap::kNoGround);
  }
  if (tile.level != level_ || tile.samples_per_cell != samples_per_cell_) return false;
  std::int16_t last = 0;
  const std::uint8_t* rise = plain.data();
  for_each_sample(tile.area, across, [&](int index) {
    samples_[index] = last = static_cast<std::int16_t>(last + (rise[0] | rise[1] << 8));
    rise += 2;
  });
  return true;
}

double HeightReplica::at(double x, double y) const {
  const int across = level_.width * samples_per_cell_, down = level_.height * samples_per_cell_;
  const double column = (x - level_.x) * samples_per_cell_,
               row = (y - level_.y) * samples_per_cell_;
  const bool is_inside = column >= 0 && column < across && row >= 0 && row < down;  // not NaN
  if (!is_inside) return 0;
  const std::int16_t sample = samples_[static_cast<int>(row) * across + static_cast<int>(column)];
  return sample == HeightMap::kNoGround ? 0 : static_cast<double>(sample) / HeightMap::kStepsInCell;
}

}  // namespace tickmarch::net
