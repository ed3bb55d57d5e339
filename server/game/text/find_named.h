#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>

namespace tickmarch::server {

// Where an item of that name is in the list, if it is.
template <class NameOf = std::identity>
std::optional<int> find_named(const auto& list, std::string_view name, NameOf name_of = {}) {
  const auto found = std::ranges::find(list, name, name_of);
  return found == list.end() ? std::nullopt : std::optional(static_cast<int>(found - list.begin()));
}

}  // namespace tickmarch::server
