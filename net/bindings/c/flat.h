// What the C ABIs of the client and of the match share: errors as text, and values as flat structs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <tl/expected.hpp>

#include "tickmarch/net/client_c.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net::flat {

// Each shared library has its own.
inline thread_local std::string last_error;

// No exception may cross into C.
template <class Value, class Work>
Value guarded(Value on_failure, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    last_error = error.what();
  } catch (...) {
    last_error = "an unknown exception was thrown";
  }
  return on_failure;
}

template <class Value>
Value or_throw(tl::expected<Value, std::string> result, const std::string& context = "") {
  if (!result) throw std::invalid_argument(context + result.error());
  if constexpr (!std::is_void_v<Value>) return std::move(*result);
}

// The caller's struct may be of an earlier or a later version. Fields that it lacks are zero.
template <class Struct>
Struct read_sized(const Struct* given) {
  Struct known{};
  if (given == nullptr) return known;
  if (given->size < sizeof given->size) throw std::invalid_argument("the struct's size is not set");
  std::memcpy(&known, given, std::min<std::size_t>(given->size, sizeof known));
  return known;
}

inline std::string text(const char* given) { return given == nullptr ? "" : given; }

template <class Container>
std::uint32_t count_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

inline double in_cells(std::int32_t distance) { return distance / double{kCellSize}; }

inline const TickmarchPoint* flatten(const std::vector<Point>& points,
                                     std::vector<TickmarchPoint>& flat) {
  flat.resize(points.size());
  std::ranges::transform(points, flat.begin(), [](Point point) {
    return TickmarchPoint{in_cells(point.x), in_cells(point.y), in_cells(point.height)};
  });
  return flat.data();
}

inline std::int32_t from_cells(double cells) {
  if (!(std::abs(cells) <= 1e6)) {
    throw std::invalid_argument("a coordinate must be a number within a million cells");
  }
  return static_cast<std::int32_t>(std::lround(cells * kCellSize));
}

inline Order order_of(const TickmarchOrder& given) {
  if ((given.units == nullptr && given.unit_count > 0) ||
      (given.data == nullptr && given.data_size > 0)) {
    throw std::invalid_argument("the order has a count, but no array");
  }
  if (given.kind > UINT16_MAX) throw std::invalid_argument("an order's kind is at most 65535");
  return {.kind = static_cast<OrderKind>(given.kind),
          .queued = given.queued != 0,
          .units = {given.units, given.units + given.unit_count},
          .to = {from_cells(given.x), from_cells(given.y), from_cells(given.height)},
          .target = given.target,
          .facing_x = from_cells(given.facing_x),
          .facing_y = from_cells(given.facing_y),
          .data = {given.data, given.data + given.data_size}};
}

// It points into all three.
inline TickmarchMatch flatten(const MatchInfo& info, const std::uint8_t* terrain,
                              std::vector<TickmarchPoint>& starts) {
  return {info.map_name.c_str(),
          terrain,
          info.width,
          info.height,
          info.ticks_per_second,
          count_of(info.unit_types),
          count_of(info.field_names),
          info.unit_id_fields,
          info.mode.c_str(),
          info.rules.c_str(),
          flatten(info.starts, starts),
          count_of(info.starts),
          count_of(info.players),
          count_of(info.order_names),
          count_of(info.notice_names),
          count_of(info.player_field_names),
          info.fog,
          info.navmesh,
          static_cast<std::uint32_t>(info.speed),
          count_of(info.effect_names)};
}

inline TickmarchUnitType flatten(const UnitType& type) {
  const auto& [name, radius, speed, sight, size, flies, size_y, gate] = type;
  return {name.c_str(),
          in_cells(radius),
          in_cells(speed),
          in_cells(sight),
          static_cast<std::uint32_t>(size),
          flies,
          static_cast<std::uint32_t>(size_y),
          gate};
}

}  // namespace tickmarch::net::flat
