// What the functions of the C ABI share.
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "tickmarch/net/client.h"
#include "tickmarch/net/client_c.h"

// Holds what the returned pointers point to.
struct TickmarchClient {
  std::unique_ptr<tickmarch::net::UdpClient> client;
  tickmarch::net::Event event;
  std::string ticket;
  std::vector<tickmarch::net::Unit> units;
  std::vector<TickmarchUnit> exact_units, smooth_units;
  TickmarchEvent flat_event{};
  TickmarchStatus status{};
  TickmarchMatch match{};
  TickmarchUnitType unit_type{};
  TickmarchPlayer player{};
  TickmarchLobby lobby{};
  TickmarchSeat seat{};
  TickmarchInspection inspection{};
  std::vector<TickmarchPoint> starts, corners, route;
};

namespace tickmarch::c {

inline thread_local std::string last_error;

// No exception may cross into C.
template <class Value, class Work>
Value guarded(Value on_failure, Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    last_error = error.what();
    return on_failure;
  }
}

// Gives null, or -1, on failure.
template <class Work>
auto with(TickmarchClient* handle, Work work) {
  using Value = decltype(work(*handle->client));
  Value on_failure{};
  if constexpr (std::is_integral_v<Value>) on_failure = -1;
  return guarded(on_failure, [&] {
    if (handle == nullptr) throw std::invalid_argument("the client is null");
    return work(*handle->client);
  });
}

template <class Value>
Value take(net::Result<Value> result, const std::string& context = "") {
  if (!result) throw std::invalid_argument(context + result.error());
  return std::move(*result);
}

// The caller's struct may be of an earlier or a later version.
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

inline double in_cells(std::int32_t distance) { return distance / double{net::kCellSize}; }

inline const TickmarchPoint* flatten(const std::vector<net::Point>& points,
                                     std::vector<TickmarchPoint>& flat) {
  flat.resize(points.size());
  std::ranges::transform(points, flat.begin(), [](net::Point point) {
    return TickmarchPoint{in_cells(point.x), in_cells(point.y), in_cells(point.height)};
  });
  return flat.data();
}

}  // namespace tickmarch::c
