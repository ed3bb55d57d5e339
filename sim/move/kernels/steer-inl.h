// Steering: decides who gives way to whom in each pair of neighbours, and where each agent wants to
// step. It also fills in the contacts that the separation passes use.
#if defined(TICKMARCH_STEER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKMARCH_STEER_INL_H
#undef TICKMARCH_STEER_INL_H
#else
#define TICKMARCH_STEER_INL_H
#endif

#include <algorithm>
#include <array>

#include "tickmarch/sim/base/prefetch.h"
#include "tickmarch/sim/move/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tickmarch::sim::HWY_NAMESPACE {
namespace {

// One of the two agents of a pair.
struct Side {
  Ints agent, traits, rank;
  Vectors heading;
  Vectors velocity;
  Mask walking;
};

struct Pair {
  Vectors normal;  // toward the other
  Ints gap, radii;
  Ints approach, other_approach;  // cosines: how directly each heads for the other
};

// How far apart each pair is in the order of agents. Cloaked agents that the pair does not meet are
// left out of the count, or it would give them away.
HWY_NOINLINE Ints agents_apart(const Agents& agents, Ints self, Ints other, Mask wanted) {
  if (!agents.any_cloaked) return hn::Abs(self - other);
  std::array<std::int32_t, kBlockAgents> low{}, count{};
  hn::StoreU(hn::Min(self, other), Tag(), low.data());
  hn::StoreU(only(wanted, hn::Abs(self - other)), Tag(), count.data());
  for (std::size_t i = 0; i < count.size(); ++i) {
    const std::int32_t first = low[i], last = first + count[i];
    for (std::int32_t agent = first + 1; agent < last; ++agent) {
      const bool is_met = (agents.cloaked[first] | agents.cloaked[last]) != 0 &&
                          ((agents.traits[agent] ^ agents.traits[first]) & trait::kTeamMask) == 0;
      count[i] -= agents.cloaked[agent] != 0 && !is_met ? 1 : 0;
    }
  }
  return hn::LoadU(Tag(), count.data());
}

// Fills in each contact's neighbour and normal, and leaves the distance in its constraint. These
// loads wait on each other, so they get short loops of their own, which the CPU can overlap.
HWY_INLINE void measure(const Agents& agents, Contacts& contacts, NeighbourLists& lists,
                        std::uint32_t at, std::uint32_t begin, std::size_t first_entry,
                        std::uint32_t rows) {
  const Ints self = counting_from(at), place = load(agents.place, at);
  const Ints first = load(contacts.first_found, at - begin),
             last = load(contacts.first_found, at - begin + 1);
  for (std::uint32_t row = 0; row < rows;) {
    for (const Ints other : gather_four<1>(&lists.found[row], &contacts.first_found[at - begin])) {
      store(choose(first + all(row) < last, other, self), contacts.other,
            first_entry + row * kBlockAgents);
      ++row;
    }
  }
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::size_t entry = first_entry + row * kBlockAgents;
    // For the rows that will be written soon.
    const std::size_t later = std::min(entry + 8 * kBlockAgents, contacts.other.size());
    for (auto* field : {&contacts.other, &contacts.normal, &contacts.constraint, &contacts.bodies})
      prefetch(field->data() + later);
    const Ints other = load(contacts.other, entry);
    Vectors apart = wrapped_difference({gather(agents.place, &contacts.other[entry])}, {place});
    // Two on one spot part in a direction that differs from pair to pair, so a pile spreads out.
    const Mask same_spot = but_not(apart.bits == all(0), self == other);
    if (HWY_UNLIKELY(any(same_spot))) {
      const Ints mixed =
          hn::And(agents_apart(agents, self, other, same_spot) + x_of({place}), all(0xFFF)) *
          all(40503);
      const Ints sign = choose(self < other, all(1), all(-1));
      const Vectors random = vectors((hn::And(hn::ShiftRight<4>(mixed), all(14)) - all(7)) * sign,
                                     (hn::And(hn::ShiftRight<9>(mixed), all(14)) - all(7)) * sign);
      apart = choose(same_spot, random, apart);
    }
    const Vectors normal = direction_of(x_of(apart), y_of(apart));
    store(normal.bits, contacts.normal, entry);
    store(along(apart, normal), contacts.constraint, entry);
  }
}

HWY_INLINE Pair pair_of(const Side& self, const Side& other, Vectors normal, Ints distance) {
  const Ints radii = hn::And(self.traits, all(trait::kRadiusMask)) +
                     hn::And(other.traits, all(trait::kRadiusMask));
  // An overlap of 1/64 is ignored, so that crowds come to rest.
  return {normal, distance - radii + hn::ShiftRight<6>(radii), radii, along(self.heading, normal),
          hn::Neg(along(other.heading, normal))};
}

HWY_INLINE Mask cannot_be_pushed(const Side& party, const Side& by, Mask abreast, Mask settling) {
  const Ints heavier =
      hn::And(party.traits, all(trait::kWeightMask)) - hn::And(by.traits, all(trait::kWeightMask));
  const Mask enemy = hn::And(hn::Xor(party.traits, by.traits), all(trait::kTeamMask)) > all(0);
  return hn::Or(hn::Or(but_not(enemy, abreast), has(party.traits, trait::kHolding)),
                but_not(heavier > all((kWeightsPerDoubling << trait::kWeightShift) - 1), settling));
}

// A walker has the right of way over an agent that stands, and over one of lower rank that is
// heading for it.
HWY_INLINE Mask outranks(const Side& party, Ints approach, const Side& other, Ints other_approach) {
  const Mask inherited = hn::And(party.rank, all(kChainMask)) < all(kChainMask);
  const Mask in_the_way = hn::And(other_approach > all(kDirection / 4),
                                  hn::Or(inherited, approach > all(-kDirection / 4)));
  return hn::And(party.walking,
                 hn::Or(hn::Not(other.walking), hn::And(party.rank > other.rank, in_the_way)));
}

// Of two agents that cannot push each other, the one with the higher value backs off from an
// overlap.
HWY_INLINE Ints blame(const Side& party, Ints approach) {
  const Mask moving = hn::Or(party.walking, hn::Not(party.velocity.bits == all(0)));
  const Ints level = choose(has(party.traits, trait::kAsleep), all(1), all(2)) +
                     only(moving, all(1)) + only(approach > all(0), all(1));
  return only(hn::Not(has(party.traits, trait::kHolding)), level);
}

struct Constraint {
  Ints gap, share;  // as in Contacts::constraint
  Mask pushed;      // the other has the right of way
};

HWY_INLINE Constraint constraint_for(const Side& self, const Side& other, const Pair& pair) {
  // Shares are in 256ths. All of an agent's contacts are corrected at once, which would overshoot
  // if a pair's shares added up to 256.
  constexpr int kWhole = 192, kLeast = 24;
  // Enemies may push each other when they walk the same way into one gap, or neither would get in.
  const Mask abreast = hn::And(hn::Min(pair.approach, pair.other_approach) > all(0),
                               dot(self.heading, other.heading) > all(0));
  // Once no walker is near, a heavy unit makes room for a light one that is trapped against it.
  const Mask settling = hn::And(hn::Max(self.rank, other.rank) < all(kSettlingAgitation),
                                pair.gap < hn::Neg(hn::ShiftRight<6>(pair.radii)));
  const Mask firm = cannot_be_pushed(self, other, abreast, settling),
             other_firm = cannot_be_pushed(other, self, abreast, settling);
  const Mask yields = outranks(other, pair.other_approach, self, pair.approach);
  const Mask prevails = outranks(self, pair.approach, other, pair.other_approach);
  // With no right of way, the one behind takes the larger share. A small bias frees two that reach
  // a gap together. It goes by place, since agents' numbers depend on far units, which a player may
  // not see.
  const Mask later = hn::ShiftLeft<15>(y_of(pair.normal)) + x_of(pair.normal) < all(0);
  Ints share = all(kWhole / 2) + shift_down<8>(pair.approach - pair.other_approach) +
               choose(later, all(8), all(-8));
  share = choose(yields, all(kWhole), choose(prevails, all(0), share));
  // A deep overlap means that the other has nowhere to go, so it is shared evenly whatever the
  // ranks.
  share = choose(pair.gap < hn::Neg(hn::ShiftRight<3>(pair.radii)), all(kWhole / 2), share);
  share = clamp(share, kLeast, kWhole - kLeast);
  share = choose(other_firm, all(kWhole), only(hn::Not(firm), share));

  Constraint constraint{pair.gap, share, but_not(hn::Or(yields, other_firm), firm)};
  if (const Mask standoff = hn::And(firm, other_firm); any(standoff)) {
    const Ints more = blame(self, pair.approach) - blame(other, pair.other_approach);
    // Two who walk into each other hold their ground, whatever the crowd behind one of them.
    const Ints tolerated = only(self.walking, hn::ShiftRight<2>(pair.radii));
    const Ints half = hn::ShiftRight<1>(hn::Min(positive(pair.gap), pair.gap + tolerated));
    const Ints own_gap = choose(more == all(0), half, only(more > all(0), pair.gap));
    constraint.gap = choose(standoff, own_gap, constraint.gap);
    constraint.share = constraint.share + only(standoff, all(kStandsFirm));
  }
  // Sleepers have settled their overlaps, perhaps against others who are not in play.
  const Mask both_asleep = has(hn::And(self.traits, other.traits), trait::kAsleep);
  constraint.gap = choose(both_asleep, positive(constraint.gap), constraint.gap);
  return constraint;
}

// What an agent has gathered from its neighbours so far.
struct Steering {
  Ints pace;  // wanted
  Ints allowed, blocker, blocker_gap;
  Ints inherited;  // as in Agents, but not yet capped
  Vectors sidestep;
};

// Returns how far the unit may step toward the other.
HWY_INLINE Ints react(const Side& self, const Side& other, const Pair& pair,
                      const Constraint& constraint, Mask real, Ints longest_step,
                      Steering& steering) {
  const Ints retreat = along(other.velocity, pair.normal);
  const Mask ahead = hn::And(real, pair.approach > all(kDirection / 4));

  // Never press into the one ahead by more than a little, so that pressure cannot pile up.
  const Ints slack = hn::ShiftRight<4>(pair.radii);
  const Ints room = hn::Min(
      positive(pair.gap + slack + positive(retreat - hn::ShiftRight<2>(retreat))), longest_step);
  // `room` is along the normal. A polynomial for 1 / cosine turns it into room along the heading.
  const Ints slant = positive(hn::ShiftRight<6>(all(kDirection) - pair.approach));  // 256ths
  const Ints secant = all(256) + slant + hn::ShiftRight<6>(dot({slant}, {slant}));
  const Ints allowed = hn::ShiftRight<8>(dot({room}, {secant}));
  steering.allowed = choose(ahead, hn::Min(allowed, steering.allowed), steering.allowed);
  const Mask bumps = hn::And(but_not(ahead, other.walking), pair.gap < steering.blocker_gap);
  steering.blocker = choose(bumps, other.agent, steering.blocker);
  steering.blocker_gap = choose(bumps, pair.gap, steering.blocker_gap);

  // Turn the blocked part of the step sideways. Those who meet head-on both keep right.
  const Vectors right = right_of(pair.normal);
  const Ints closing = along({steering.pace}, {pair.approach}) - retreat;
  Ints sideways = only(ahead, hn::Min(positive(closing - positive(pair.gap)), steering.pace));
  // Neither of two walkers with one priority, their own or inherited, has to make way for the
  // other.
  const Mask equals = hn::And(hn::And(self.walking, other.walking),
                              hn::Xor(self.rank, other.rank) < all(1 << kPriorityShift));
  const Mask oncoming = but_not(pair.other_approach > all(kDirection / 4), equals);
  sideways = choose(but_not(other.walking, oncoming), hn::ShiftRight<1>(sideways), sideways);
  // Nothing is gained by going round an equal that is stuck in the same queue.
  sideways = choose(equals, hn::Min(sideways, positive(retreat) + hn::ShiftRight<2>(steering.pace)),
                    sideways);
  const Ints bias = choose(oncoming, all(-kDirection / 4), all(-kDirection / 64));
  sideways = choose(along(self.heading, right) < bias, hn::Neg(sideways), sideways);

  // One who stands in a friend's way steps to the side that it is already on.
  const Mask pushed = hn::And(real, constraint.pushed);
  const Mask in_the_way =
      hn::And(pair.other_approach > all(kDirection / 2), pair.gap + retreat < slack);
  const Ints aside = hn::ShiftRight<1>(longest_step);
  sideways = choose(but_not(hn::And(pushed, in_the_way), self.walking),
                    choose(along(other.heading, right) > all(0), hn::Neg(aside), aside), sideways);
  steering.sidestep = sum(steering.sidestep, times(right, sideways));

  // A walker that is pushed back inherits the pusher's rank, less one. A standing unit notes the
  // agitation of all that touch it.
  const Mask own_order = hn::And(self.rank, all(kChainMask)) == all(kChainMask);
  const Mask gives_way = but_not(pushed, hn::And(equals, own_order));
  // On a march nobody stands or gives way.
  if (!any(hn::Or(gives_way, hn::Not(self.walking)))) return choose(real, room, longest_step);
  const Mask lends = hn::And(other.walking, hn::And(other.rank, all(kChainMask)) > all(0));
  const Mask inherits = hn::Or(hn::And(gives_way, lends), but_not(real, self.walking));
  steering.inherited =
      hn::Max(steering.inherited, only(hn::And(inherits, pair.gap < slack), other.rank));
  // An agent that gives way backs off before it is touched, so that a whole file can be pushed at
  // speed. A walker does so only between walls: in the open it does better to slip past.
  const Ints urged = only(pair.other_approach > all(kDirection / 4), slack);
  const Ints backing = hn::Min(pair.gap + retreat - hn::ShiftRight<2>(retreat) - urged, all(0));
  const Mask backs_off =
      hn::And(gives_way, hn::Or(has(self.traits, trait::kHemmedIn), hn::Not(self.walking)));
  steering.sidestep =
      sum(steering.sidestep,
          times(pair.normal, only(backs_off, hn::Max(backing, hn::Neg(longest_step)))));
  steering.allowed =
      only(hn::Not(hn::And(hn::And(backs_off, ahead), backing < all(0))), steering.allowed);
  return choose(real, room, longest_step);
}

HWY_INLINE void steer_vector(Agents& agents, Contacts& contacts, NeighbourLists& lists,
                             std::uint32_t begin, std::uint32_t at, std::uint32_t first_row,
                             std::uint32_t rows) {
  // Too many arrays are read at once for the CPU to foresee them.
  const std::uint32_t later = at + kBlockAgents;
  for (auto* field : {&agents.traits, &agents.rank, &agents.heading, &agents.velocity,
                      &agents.longest_step, &agents.pace}) {
    prefetch(field->data() + later);
  }
  const Ints traits = load(agents.traits, at);
  const Side self{counting_from(at),           traits,
                  load(agents.rank, at),       {load(agents.heading, at)},
                  {load(agents.velocity, at)}, has(traits, trait::kWalking)};
  const Ints longest_step = load(agents.longest_step, at);
  const std::size_t first_entry = first_row * kBlockAgents + at % kBlockAgents;
  measure(agents, contacts, lists, at, begin, first_entry, rows);
  const Ints pace = load(agents.pace, at);
  Steering steering{pace, pace, all(-1), hn::ShiftRight<2>(pace), all(0), {all(0)}};

  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::size_t entry = first_entry + row * kBlockAgents;
    const Ints agent = load(contacts.other, entry);
    const Mask real = hn::Not(agent == self.agent);
    const auto [its_traits, rank, heading, velocity] =
        gather_four<4>(agents.summary.data(), &contacts.other[entry]);
    const Side other{agent,     its_traits, rank,
                     {heading}, {velocity}, has(its_traits, trait::kWalking)};
    const Pair pair =
        pair_of(self, other, {load(contacts.normal, entry)}, load(contacts.constraint, entry));
    const Constraint constraint = constraint_for(self, other, pair);
    store(react(self, other, pair, constraint, real, longest_step, steering), lists.room,
          row * kSimdWidth);

    store(only(real, vectors(constraint.gap, constraint.share).bits), contacts.constraint, entry);
    store(only(real, vectors(pair.gap, pair.radii).bits), contacts.bodies, entry);
  }

  const Ints limit = choose(self.walking, pace, longest_step - hn::ShiftRight<2>(longest_step));
  const Vectors to_the_right =
      times(right_of(self.heading),
            only(has(traits, trait::kKeepsRight),
                 pace - hn::ShiftRight<2>(pace) - hn::ShiftRight<2>(steering.allowed)));
  Vectors wish = no_longer_than(
      sum(sum(times(self.heading, steering.allowed), steering.sidestep), to_the_right), limit);
  // Stepping round one neighbour must not press into another.
  for (std::uint32_t row = 0; row < rows; ++row) {
    const Vectors normal{load(contacts.normal, first_entry + row * kBlockAgents)};
    const Ints excess = positive(along(wish, normal) - load(lists.room, row * kSimdWidth));
    wish = sum(wish, times(normal, hn::Neg(excess)));
  }
  store(wish.bits, agents.step[0], at);
  hn::StoreInterleaved2(choose(self.walking, positive(steering.inherited - all(1)),
                               hn::Min(steering.inherited, all(kFullAgitation))),
                        steering.blocker, Tag(), &agents.outcome[std::size_t{2} * at]);
}

void steer(Agents& agents, Contacts& contacts, NeighbourLists& lists, std::uint32_t begin,
           std::uint32_t end) {
  contacts.first_row.assign(1, 0);
  contacts.row_count.clear();
  for (std::uint32_t block = begin; block < end; block += kBlockAgents) {
    const std::uint32_t first_row = contacts.first_row.back();
    std::uint32_t most_rows = 0;
    for (std::uint32_t at = block; at < block + kBlockAgents; at += kSimdWidth) {
      const Ints counts =
          load(contacts.first_found, at - begin + 1) - load(contacts.first_found, at - begin);
      const auto rows = static_cast<std::uint32_t>(hn::GetLane(hn::MaxOfLanes(Tag(), counts)));
      contacts.row_count.push_back(rows);
      most_rows = std::max(most_rows, rows);
      lists.room.resize(std::max<std::size_t>(lists.room.size(), rows * kSimdWidth));
      // Neighbours are filled in four rows at a time.
      if (const std::size_t entries = (first_row + rows + 3) * std::size_t{kBlockAgents};
          HWY_UNLIKELY(contacts.other.size() < entries)) {
        for (auto* field :
             {&contacts.other, &contacts.normal, &contacts.constraint, &contacts.bodies}) {
          field->reserve(entries * 3 / 2);  // or it would double
          field->resize(entries * 3 / 2);
        }
      }
      steer_vector(agents, contacts, lists, begin, at, first_row, rows);
    }
    contacts.first_row.push_back(first_row + most_rows);
  }
}

}  // namespace
}  // namespace tickmarch::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
