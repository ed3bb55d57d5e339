#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace tickmarch::sim {

// As reserve(), but it also writes to the new memory, so that the system maps it now. Mapping takes
// longer than filling it does, and would otherwise fall on the first tick that needs a long list.
template <class T>
void reserve_mapped(std::vector<T>& list, std::size_t count) {
  if (count <= list.capacity()) return;
  const std::size_t size = list.size();
  list.reserve(std::max(count, list.capacity() + list.capacity() / 2));
  list.resize(list.capacity());
  list.resize(size);
}

}  // namespace tickmarch::sim
