// Copies each unit's SolverInput into its agent, and works out its heading and its rank.
#if defined(TICKMARCH_LOAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_LOAD_INL_H
#undef TICKMARCH_LOAD_INL_H
#else
#define TICKMARCH_LOAD_INL_H
#endif

#include "tickmarch/sim/base/prefetch.h"
#include "tickmarch/sim/move/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

HWY_INLINE Ints walkers_rank(Ints priority, Ints rest, Ints to_x, Ints to_y) {
  const Ints shorter = hn::Min(hn::Abs(to_x), hn::Abs(to_y));
  const Ints to_go =
      rest + hn::Max(hn::Abs(to_x), hn::Abs(to_y)) + hn::ShiftRight<3>(shorter + shorter + shorter);
  // In eighths of a cell. It wraps, since only neighbours are compared, but not near the goal.
  const Ints nearness =
      hn::AndNot(hn::ShiftRight<kCellShift - 3>(to_go) + all(1 << (kNearnessBits - 2)),
                 all((1 << kNearnessBits) - 1));
  return hn::ShiftLeft<kPriorityShift>(priority) + hn::ShiftLeft<kChainBits>(nearness) +
         all(kChainMask);
}

// Toward zero, as in mid_step().
HWY_INLINE Ints halved(Ints values) {
  return hn::ShiftRight<1>(values - hn::ShiftRight<31>(values));
}

void load_agents(const SolverInput* inputs, const SpatialHash& hash, Agents& agents,
                 Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
  constexpr std::size_t kWords = sizeof(SolverInput) / sizeof(std::int32_t);
  const auto* words = reinterpret_cast<const std::int32_t*>(inputs);
  std::array<std::int32_t, kRunAgents + kSimdWidth> near_walls;
  std::int32_t* near_walls_end = near_walls.data();
  for (std::uint32_t at = begin; at < end; at += kSimdWidth) {
    const auto* units = reinterpret_cast<const std::int32_t*>(hash.agent_units() + at);
    constexpr std::uint32_t kLead = 32;
    for (std::uint32_t later = at + kLead; later < std::min(at + kLead + kSimdWidth, end);
         ++later) {
      prefetch(&inputs[hash.unit_of(later)].at);
      prefetch(&inputs[hash.unit_of(later)].longest_step);
    }
    const auto [x, y, to_x, to_y] = gather_four<kWords>(words, units);
    const auto [traits, priority, rest, inherited] = gather_four<kWords>(words + 4, units);
    const auto [velocity, pace, extent, longest_step] = gather_four<kWords>(words + 8, units);
    const Ints rank = hn::Max(
        only(has(traits, trait::kWalking), walkers_rank(priority, rest, to_x, to_y)), inherited);
    const Vectors heading = direction_of(to_x, to_y);
    const Vectors nearby = vectors(clamp(to_x, -32767, 32767), clamp(to_y, -32767, 32767));
    store(x + halved(x_of({velocity})), agents.x, at);
    store(y + halved(y_of({velocity})), agents.y, at);
    store(vectors(x, y).bits, agents.place, at);
    store(extent, agents.extent, at);
    store(low_half(longest_step), agents.longest_step, at);
    store(traits, agents.traits, at);
    store(rank, agents.rank, at);
    store(velocity, agents.velocity, at);
    store(heading.bits, agents.heading, at);
    store(hn::Min(pace, along(nearby, heading)), agents.pace, at);  // so as not to overshoot
    hn::StoreInterleaved4(traits, rank, heading.bits, velocity, Tag(),
                          &agents.summary[std::size_t{4} * at]);

    const Mask real = counting_from(0) + all(at) < all(end);
    near_walls_end = append_chosen(at, hn::And(real, has(longest_step, SolverInput::kNearWalls)),
                                   near_walls_end);
  }
  contacts.near_walls.reserve(kRunAgents);
  contacts.near_walls.assign(near_walls.data(), near_walls_end);
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
