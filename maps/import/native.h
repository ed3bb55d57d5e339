// The project's own map file, which holds the baked navmesh too. docs/maps.md gives the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

inline constexpr std::int32_t kNativeMapVersion = 1;
inline constexpr std::size_t kMaxNativeMapBytes = std::size_t{256} << 20;  // packed or unpacked

bool is_native_map(const std::filesystem::path& file);
// Validates every section, the navmesh included. Errors begin with the path.
Result<Map> load_native_map(const std::filesystem::path& file);
// A 3D level must be baked first.
Result<std::vector<std::uint8_t>> to_native_map(const Map& map);

}  // namespace tickmarch::maps
