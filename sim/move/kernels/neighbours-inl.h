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

// The agent that is looking, in every element.
struct Seeker {
  Ints agent, x, y, height, extent;
};

HWY_INLINE Seeker seeker_of(const Candidates& in, std::uint32_t agent) {
  return {all(agent), all(in.x[agent]), all(in.y[agent]), all(in.height[agent]),
          all(in.extent[agent])};
}

// Appends to `out` those of the agents from `first` to `last` that the seeker reaches.
template <bool kFloors>
HWY_INLINE std::int32_t* scan(const Candidates& in, const Seeker& seeker, std::size_t first,
                              std::size_t last, std::int32_t* out, const std::int32_t* full) {
  const Ints end = all(static_cast<std::int32_t>(last));
  std::size_t at = first;
  do {
    const Vectors apart{hn::Or(
        hn::Min(hn::Abs(hn::LoadU(Tag(), in.x + at) - seeker.x), all(32767)),
        hn::ShiftLeft<16>(hn::Min(hn::Abs(hn::LoadU(Tag(), in.y + at) - seeker.y), all(32767))))};
    const Vectors reach{hn::LoadU(Tag(), in.extent + at) + seeker.extent};
    const Ints others = counting_from(0) + all(static_cast<std::int32_t>(at));
    Mask near = but_not(hn::And(dot(apart, apart) < dot(reach, reach), others < end),
                        others == seeker.agent);
    if constexpr (kFloors) {
      const Ints rise = hn::Abs(hn::LoadU(Tag(), in.height + at) - seeker.height);
      near = hn::And(near, rise < all(kFloorGap));
    }
    out = append_chosen(static_cast<std::uint32_t>(at), near, out);
    at += kSimdWidth;
  } while (at < last && out < full);
  return out;
}

// In a pile, an agent looks no further along a run than this.
constexpr std::uint32_t longest_run(const SizeClass& size_class) {
  return 16 * size_class.most_neighbours;
}

// For an agent that reaches any number of rows of bins, also round the end of the table.
template <bool kFloors>
HWY_NOINLINE std::int32_t* scan_rows(const Candidates& in, const SizeClass& size_class,
                                     std::uint32_t agent, std::int32_t* out,
                                     const std::int32_t* full) {
  const Seeker seeker = seeker_of(in, agent);
  const Coord reach = in.extent[agent] + size_class.extent - 1;
  const int left = size_class.column(in.x[agent] - reach);
  const std::uint32_t columns = size_class.column(in.x[agent] + reach) - left + 1;
  const int top = size_class.row(in.y[agent] - reach), bottom = size_class.row(in.y[agent] + reach);
  const std::uint32_t* starts = in.first_agents + size_class.first_bin;
  const auto scan_bins = [&](std::uint32_t from, std::uint32_t to) HWY_ATTR {
    if (out >= full) return;
    out = scan<kFloors>(in, seeker, starts[from],
                        std::min(starts[to], starts[from] + longest_run(size_class)), out, full);
  };
  for (int row = top; row <= bottom; ++row) {
    const std::uint32_t bin = size_class.bin(left, row);
    const std::uint32_t stop = std::min(bin + columns, size_class.bin_count);
    scan_bins(bin, stop);
    if (stop < bin + columns) scan_bins(0, bin + columns - stop);
  }
  return out;
}

// Nearly every agent reaches just two runs of bins. This finds the agents in them, for a whole
// vector at once, and writes four words for each: the first word is -1 if it needs scan_rows().
HWY_INLINE void find_runs(const Agents& agents, const SpatialHash& hash, const SizeClass size_class,
                          std::uint32_t begin, std::uint32_t end, std::int32_t* runs) {
  const auto* starts =
      reinterpret_cast<const std::int32_t*>(hash.first_agents() + size_class.first_bin);
  const auto column = [&](Ints coord) HWY_ATTR {
    return hn::ShiftRight<SizeClass::kScaleShift>(hn::ShiftRight<SizeClass::kCoarseShift>(coord) *
                                                  all(size_class.scale));
  };
  const auto start_of = [&](Ints bin) HWY_ATTR { return hn::GatherIndex(Tag(), starts, bin); };
  const Ints bin_count = all(size_class.bin_count), longest = all(longest_run(size_class));
  for (std::uint32_t at = begin; at < end; at += kSimdWidth) {
    const Ints x = load(agents.x, at), y = load(agents.y, at);
    const Ints reach = load(agents.extent, at) + all(size_class.extent - 1);
    const Ints left = column(x - reach), columns = column(x + reach) - left + all(1);
    const Ints top = hn::ShiftRight<1>(column(y - reach));
    const Ints more_rows = hn::ShiftRight<1>(column(y + reach)) - top;
    const Ints upper = hn::And(top * all(size_class.bins_per_row) + left, bin_count - all(1));
    const Ints lower = hn::And(upper + all(size_class.bins_per_row), bin_count - all(1));
    const Mask unusual = hn::Or(more_rows > all(1), hn::Max(upper, lower) + columns > bin_count);
    const Ints first = start_of(upper), second = start_of(lower);
    const Ints width = only(hn::Not(unusual), columns);
    hn::StoreInterleaved4(
        choose(unusual, all(-1), first), hn::Min(start_of(upper + width), first + longest), second,
        hn::Min(start_of(lower + only(more_rows > all(0), width)), second + longest), Tag(),
        runs + std::size_t{4} * (at - begin));
  }
}

// `out` needs room for a vector more than the class's most_neighbours.
template <bool kFloors>
HWY_INLINE std::int32_t* find_in_class(const Candidates& in, const SizeClass& size_class,
                                       std::uint32_t agent, const std::int32_t* runs,
                                       std::int32_t* out) {
  std::int32_t* const full = out + size_class.most_neighbours;
  if (HWY_UNLIKELY(runs[0] < 0)) {
    return std::min(scan_rows<kFloors>(Candidates(in), size_class, agent, out, full), full);
  }
  const Seeker seeker = seeker_of(in, agent);
  out = scan<kFloors>(in, seeker, runs[0], runs[1], out, full);
  if (out < full) out = scan<kFloors>(in, seeker, runs[2], runs[3], out, full);
  return std::min(out, full);
}

// Drops from an agent's list those of other teams, where either of the two is cloaked. Returns the
// list's new end.
HWY_NOINLINE std::int32_t* drop_cloaked(const Agents& agents, std::uint32_t agent,
                                        std::int32_t* first, const std::int32_t* last) {
  std::int32_t* out = first;
  for (; first != last; ++first) {
    const bool strangers = ((agents.traits[agent] ^ agents.traits[*first]) & trait::kTeamMask) != 0;
    if (!strangers || (agents.cloaked[agent] | agents.cloaked[*first]) == 0) *out++ = *first;
  }
  return out;
}

// With `kOneClass`, all agents are of one size class. That is usual, and makes a much shorter loop.
template <bool kFloors, bool kOneClass>
void find_all(const Agents& agents, const SpatialHash& hash, Contacts& contacts,
              NeighbourLists& lists, std::uint32_t begin, std::uint32_t end) {
  constexpr std::size_t kWordsForAClass = std::size_t{4} * kRunAgents;
  const Candidates in{agents.x.data(), agents.y.data(), agents.height.data(), agents.extent.data(),
                      hash.first_agents()};
  const std::span<const SizeClass* const> classes = hash.classes_in_play();
  lists.runs.resize(std::max(lists.runs.size(), classes.size() * kWordsForAClass));
  std::size_t room = kBlockAgents;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    room += classes[i]->most_neighbours;
    find_runs(agents, hash, *classes[i], begin, end, &lists.runs[i * kWordsForAClass]);
  }
  contacts.first_found.resize(end - begin + 2 * kBlockAgents);
  std::int32_t* first_found = contacts.first_found.data();
  const std::int32_t* runs = lists.runs.data();
  const SizeClass only_class = *classes.front();
  std::int32_t* found = lists.found.data();
  std::size_t count = 0, capacity = lists.found.size();
  for (std::uint32_t agent = begin; agent < end; ++agent, runs += 4) {
    *first_found++ = static_cast<std::int32_t>(count);
    // Twice the room, since steering reads each list as far as the longest one in its SIMD vector.
    if (HWY_UNLIKELY(capacity < count + 2 * room)) {
      lists.found.resize(capacity = 2 * (count + room));
      found = lists.found.data();
    }
    if constexpr (kOneClass) {
      count = find_in_class<kFloors>(in, only_class, agent, runs, found + count) - found;
    } else {
      const bool flies = (agents.traits[agent] & trait::kFlies) != 0;
      for (std::size_t i = 0; i < classes.size(); ++i) {
        if (classes[i]->flies != flies) continue;
        count = find_in_class<kFloors>(in, *classes[i], agent, runs + i * kWordsForAClass,
                                       found + count) -
                found;
      }
      if (agents.any_cloaked)
        count = drop_cloaked(agents, agent, found + first_found[-1], found + count) - found;
    }
  }
  std::fill_n(first_found, 2 * kBlockAgents, count);
}

void find_neighbours(const Agents& agents, const SpatialHash& hash, Contacts& contacts,
                     NeighbourLists& lists, std::uint32_t begin, std::uint32_t end) {
  const auto find = agents.has_floors ? find_all<true, false>
                    : hash.classes_in_play().size() == 1 && !agents.any_cloaked
                        ? find_all<false, true>
                        : find_all<false, false>;
  find(agents, hash, contacts, lists, begin, end);
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
