// Finds the pairs of units that could touch in this tick.
#if defined(TICKMARCH_NEIGHBOURS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_NEIGHBOURS_INL_H
#undef TICKMARCH_NEIGHBOURS_INL_H
#else
#define TICKMARCH_NEIGHBOURS_INL_H
#endif

#include <algorithm>

#include "tickmarch/sim/move/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

// Plain pointers: a vector store may alias anything, so each would reload the Agents' own.
struct Candidates {
  const std::int32_t *x, *y, *height, *extent;
  const std::uint32_t* first_agents;
};

// Appends to `out` those of the agents from `first` to `last` that `agent` reaches.
template <bool kFloors>
HWY_INLINE std::int32_t* scan(const Candidates& in, std::uint32_t agent, std::uint32_t first,
                              std::uint32_t last, std::int32_t* out, std::int32_t* full) {
  const Ints x = all(in.x[agent]), y = all(in.y[agent]), extent = all(in.extent[agent]);
  std::uint32_t at = first;
  do {
    const Vectors apart = vectors(hn::Min(hn::Abs(hn::LoadU(Tag(), in.x + at) - x), all(32767)),
                                  hn::Min(hn::Abs(hn::LoadU(Tag(), in.y + at) - y), all(32767)));
    const Vectors reach{hn::LoadU(Tag(), in.extent + at) + extent};
    const Ints others = counting_from(0) + all(at);
    Mask near = but_not(hn::And(dot(apart, apart) < dot(reach, reach), others < all(last)),
                        others == all(agent));
    if constexpr (kFloors) {
      const Ints rise = hn::Abs(hn::LoadU(Tag(), in.height + at) - all(in.height[agent]));
      near = hn::And(near, rise < all(kFloorGap));
    }
    out = append_chosen(at, near, out);
    at += kSimdWidth;
  } while (at < last && out < full);
  return std::min(out, full);
}

// `out` needs room for a vector more than the class's most_neighbours.
template <bool kFloors>
HWY_INLINE std::int32_t* find_in_class(const Candidates& in, const SizeClass& size_class,
                                       std::uint32_t agent, std::int32_t* out) {
  const Coord reach = in.extent[agent] + size_class.extent - 1;
  const int left = size_class.column(in.x[agent] - reach);
  const std::uint32_t columns = size_class.column(in.x[agent] + reach) - left + 1;
  const int top = size_class.row(in.y[agent] - reach), bottom = size_class.row(in.y[agent] + reach);
  const std::uint32_t* starts = in.first_agents + size_class.first_bin;
  std::int32_t* full = out + size_class.most_neighbours;
  const std::uint32_t longest_run = 16 * size_class.most_neighbours;
  for (int row = top; row <= bottom; ++row) {
    const std::uint32_t bin = size_class.bin(left, row);
    const std::uint32_t stop = std::min(bin + columns, size_class.bin_count);
    out = scan<kFloors>(in, agent, starts[bin], std::min(starts[stop], starts[bin] + longest_run),
                        out, full);
    if (HWY_UNLIKELY(stop < bin + columns)) {
      const std::uint32_t wrapped = starts[bin + columns - stop];
      out = scan<kFloors>(in, agent, starts[0], std::min(wrapped, starts[0] + longest_run), out,
                          full);
    }
  }
  return out;
}

template <bool kFloors>
void find_all(const Agents& agents, const SpatialHash& hash, Contacts& contacts,
              std::uint32_t begin, std::uint32_t end) {
  const Candidates in{agents.x.data(), agents.y.data(), agents.height.data(), agents.extent.data(),
                      hash.first_agents()};
  std::size_t room = kBlockAgents;
  for (const SizeClass& size_class : hash.size_classes()) room += size_class.most_neighbours;
  contacts.first_found.resize(end - begin + 2 * kBlockAgents);
  std::int32_t* first_found = contacts.first_found.data();
  const std::int32_t* traits = agents.traits.data();
  const std::span<const SizeClass> size_classes = hash.size_classes();
  std::int32_t* found = contacts.found.data();
  std::size_t count = 0, capacity = contacts.found.size();
  for (std::uint32_t agent = begin; agent < end; ++agent) {
    *first_found++ = static_cast<std::int32_t>(count);
    // Twice the room, since steering reads each list as far as the longest one in its SIMD vector.
    if (HWY_UNLIKELY(capacity < count + 2 * room)) {
      contacts.found.resize(capacity = 2 * (count + room));
      found = contacts.found.data();
    }
    const bool flies = (traits[agent] & trait::kFlies) != 0;
    for (const SizeClass& size_class : size_classes) {
      if (size_class.flies != flies || size_class.unit_count == 0) continue;
      count = find_in_class<kFloors>(in, size_class, agent, found + count) - found;
    }
  }
  std::fill_n(first_found, 2 * kBlockAgents, count);
}

void find_neighbours(const Agents& agents, const SpatialHash& hash, Contacts& contacts,
                     std::uint32_t begin, std::uint32_t end) {
  (agents.has_floors ? find_all<true> : find_all<false>)(agents, hash, contacts, begin, end);
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
