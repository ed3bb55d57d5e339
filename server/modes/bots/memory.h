// Lets the `fields` lists of a bot's memory hold flags, optionals and maps, beside all that
// sim/base/archive.h takes.
#pragma once

#include <optional>

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server::bots {

template <class Archive, class Value>
void remember_one(Archive& archive, Value& value) {
  using Plain = std::remove_const_t<Value>;
  constexpr bool kLoads = Archive::kLoads;
  if constexpr (std::is_same_v<Plain, bool>) {
    std::uint8_t flag = value ? 1 : 0;
    archive(flag);
    if constexpr (kLoads) value = flag != 0;
  } else if constexpr (requires { value.has_value(); }) {
    bool is_set = value.has_value();
    auto held = value.value_or(typename Plain::value_type{});
    remember_one(archive, is_set);
    archive(held);
    if constexpr (kLoads) value = is_set ? Plain(std::move(held)) : Plain();
  } else if constexpr (requires { typename Plain::mapped_type; }) {
    std::vector<typename Plain::key_type> keys;
    keys.reserve(value.size());
    for (const auto& entry : value) keys.push_back(entry.first);
    archive(keys);
    if constexpr (kLoads) {
      for (const auto& key : keys) value.try_emplace(key);
    }
    for (auto& entry : value) archive(entry.second);
  } else {
    archive(value);
  }
}

// To load, the maps must be empty.
void remember(auto& archive, auto&... values) { (remember_one(archive, values), ...); }

}  // namespace tickmarch::server::bots
