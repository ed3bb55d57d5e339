// One tick of movement. Each pass reads what the last one wrote, so its parts run on any thread.
#include <algorithm>
#include <cstdlib>

#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {
namespace {

constexpr std::uint32_t kUnitsPerCommitJob = 1024;
constexpr int kSeparationPasses = 4;
constexpr int kStillTicksBeforeSleep = 4;
// A standing unit ignores a push this small, as if by friction. That grows each time it is pushed
// to and fro with no walker behind the push, so even a crowd with too little room comes to rest.
constexpr Coord kFriction = 3;

}  // namespace

void Mover::step(Tick tick, Workers& workers, std::span<const std::uint16_t> seen_by) {
  seen_by_ = seen_by;
  choose_units_in_play();
  bins_.sort(units_, velocity_, in_play_);
  slots_.resize(static_cast<std::uint32_t>(in_play_.size()));
  contacts_.resize(std::max<std::size_t>(contacts_.size(), slots_.count / kRunSlots + 1));
  const auto pass = [&](const auto& job) {
    workers.run_parts(slots_.count, kRunSlots,
                      [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                        job(contacts_[part], begin, end);
                      });
  };

  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    load_slots(contacts, begin, end);
    kernels_.aim(slots_, begin, end);
  });
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    form_lanes(tick, begin, end);
    kernels_.find_neighbours(slots_, bins_, contacts, begin, end);
    kernels_.steer(slots_, contacts, begin, end);
    if (any_inertia_) apply_inertia(begin, end);
    keep_out_of_walls(contacts, slots_.step[0]);
  });
  for (int i = 0; i < kSeparationPasses; ++i) {
    pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
      const bool last = i == kSeparationPasses - 1;
      (last ? kernels_.restrain : kernels_.separate)(slots_, contacts, i % 2, begin, end);
      keep_out_of_walls(contacts, slots_.step[1 - i % 2]);
    });
  }

  Slots::Field& steps = slots_.step[kSeparationPasses % 2];
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    CrushGuard::find(kernels_, steps, contacts, begin, end);
  });
  crush_guard_.stop(kernels_, steps, contacts_);

  outcomes_.resize(std::max<std::size_t>(outcomes_.size(), slots_.count / kUnitsPerCommitJob + 1));
  workers.run_parts(slots_.count, kUnitsPerCommitJob,
                    [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                      commit(steps, begin, end, outcomes_[part]);
                    });
  signals_.clear();
  for (Outcome& outcome : outcomes_) {
    signals_.insert(signals_.end(), outcome.signals.begin(), outcome.signals.end());
    for (const UnitId unit : outcome.woken) {
      awake_.set(unit);
      sleepers_.remove(unit, units_.at(unit) - velocity(unit));
    }
    for (const UnitId unit : outcome.settled) fall_asleep(unit);
    outcome.signals.clear();
    outcome.woken.clear();
    outcome.settled.clear();
  }
  walk_out_of_obstacles();
}

void Mover::choose_units_in_play() {
  nearby_ = awake_;
  sleepers_.find_near(units_, awake_, nearby_);
  for (const Exit& exit : exits_) nearby_.reset(exit.unit);
  in_play_.clear();
  nearby_.for_each([&](UnitId unit) { in_play_.push_back(unit); });
}

int Mover::ground_factor(UnitId unit) const {
  const Body& body = units_.body(unit);
  return on_floors(body) ? navigator_.factor_at(units_.profile(unit), units_.place(unit))
                         : setup_.movement_classes[body.movement_class]
                               .costs[terrain_.at(cell_of(units_.at(unit)))];
}

Coord Mover::free_pace(UnitId unit) const {
  const Body& body = units_.body(unit);
  const int factor = ground_factor(unit);
  // Any shorter, and rounding would decide the direction.
  constexpr Coord kShortestStep = 3;
  const Coord step = factor > 1 ? std::max(body.step / factor, kShortestStep) : body.step;
  return std::min(step, pace_limit_[unit]);
}

std::int32_t Mover::own_rank(UnitId unit, Vec2 to_corner) const {
  const Coord across = std::abs(to_corner.x), down = std::abs(to_corner.y);
  const Coord to_go = rest_[unit] + std::max(across, down) + std::min(across, down) * 3 / 8;
  // In eighths of a cell. It wraps, since only neighbours are compared.
  const std::int32_t nearness = ~(to_go >> (kCellShift - 3)) & ((1 << kNearnessBits) - 1);
  return priority_[unit] << kPriorityShift | nearness << kChainBits | kChainMask;
}

bool Mover::hemmed_in(UnitId unit) const {
  const Body& body = units_.body(unit);
  const Place place = units_.place(unit);
  const Vec2 to = corner_[unit] - place.at, aside = with_length({-to.y, to.x}, 4 * body.radius);
  Work work = 0;
  return !navigator_.line_cost(units_.profile(unit), place, {place.at + aside, place.height},
                               work) &&
         !navigator_.line_cost(units_.profile(unit), place, {place.at - aside, place.height}, work);
}

void Mover::load_slots(Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
  contacts.near_walls.clear();
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    const UnitId unit = bins_.unit_in(slot);
    const Body& body = units_.body(unit);
    const Vec2 at = units_.at(unit);
    const bool walking = units_.walking(unit);
    Vec2 to = walking ? corner_[unit] - at : Vec2{};
    if (Escape& escape = escape_[unit]; escape.ticks_left != 0) {
      --escape.ticks_left;
      to = {escape.x, escape.y};
    }
    const bool veering = veer_ticks_[unit] != 0 && !within({}, to, 5 * body.extent);
    slots_.x[slot] = mid_step(at, velocity_[unit]).x;
    slots_.y[slot] = mid_step(at, velocity_[unit]).y;
    if (slots_.has_floors) slots_.height[slot] = body.flies ? 0 : units_.height[unit];
    slots_.place[slot] = pack(at);
    slots_.extent[slot] = body.extent;
    slots_.longest_step[slot] = body.longest_step;
    slots_.traits[slot] = traits_[unit] | (walking ? trait::kWalking : 0) |
                          (awake_.test(unit) ? 0 : trait::kAsleep) |
                          (veering ? trait::kVeering : 0);
    slots_.rank[slot] = std::max(walking ? own_rank(unit, to) : 0, borrowed_rank_[unit]);
    slots_.velocity[slot] = velocity_[unit];
    slots_.to_x[slot] = to.x;
    slots_.to_y[slot] = to.y;
    slots_.pace[slot] = walking ? free_pace(unit) : 0;
    if (on_floors(body) ||
        walls_[body.movement_class].near(at, body.radius + body.longest_step + 2)) {
      contacts.near_walls.push_back(slot);
      if (walking && giving_way(unit) && hemmed_in(unit)) slots_.traits[slot] |= trait::kHemmedIn;
    }
  }
}

// Crowds that meet head-on lock solid unless they sort themselves into lanes before they touch.
void Mover::form_lanes(Tick tick, std::uint32_t begin, std::uint32_t end) {
  constexpr Tick kLookEvery = 4;
  constexpr Tick kDistances = 4;
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    const UnitId unit = bins_.unit_in(slot);
    std::uint8_t& ticks = veer_ticks_[unit];
    if (const Tick phase = tick + unit; phase % kLookEvery == 0 && slots_.pace[slot] != 0) {
      const auto distance =
          static_cast<Coord>(phase / kLookEvery % kDistances + 1) * 5 * slots_.extent[slot];
      if (sees_oncoming(slot, distance)) veer(unit);
    }

    if (ticks != 0) --ticks;
  }
}

bool Mover::sees_oncoming(std::uint32_t slot, Coord distance) const {
  if (length_squared({slots_.to_x[slot], slots_.to_y[slot]}) < squared(distance) / 2) return false;
  const Vec2 at{slots_.x[slot], slots_.y[slot]}, heading = unpack(slots_.heading[slot]);
  const Vec2 spot = at + scaled(heading, distance, kDirection);
  const Tier& tier = bins_.tier_of_type(units_.type[bins_.unit_in(slot)]);
  const std::uint32_t* bin =
      bins_.first_slots() + tier.first_bin + tier.bin(tier.column(spot.x), tier.row(spot.y));
  const int own_team = 1 << ((slots_.traits[slot] & trait::kTeamMask) >> trait::kTeamShift);
  int samples = 3;
  for (std::uint32_t other = bin[0]; other < bin[1] && samples > 0; ++other) {
    // Far units share the bin. They must make no difference, and nor must any that are unseen.
    const Vec2 there{slots_.x[other], slots_.y[other]};
    if (!within(spot, there, 6 * tier.extent)) continue;
    if (!seen_by_.empty() && (seen_by_[bins_.unit_in(other)] & own_team) == 0) continue;
    --samples;
    const Vec2 its_heading = unpack(slots_.heading[other]);
    // Those behind a jam cannot see its cause, but they can see their own side making room.
    const bool making_room = (slots_.traits[other] & trait::kVeering) != 0 &&
                             dot(heading, its_heading) > squared(kDirection) * 3 / 4 &&
                             dot(unpack(slots_.velocity[other]), its_heading) <
                                 std::int64_t{slots_.pace[other]} * kDirection / 2;
    // The two sides of one group face each other at the mouth of a gap, and need no lanes.
    const bool oncoming = dot(heading, its_heading) < -squared(kDirection) * 3 / 4 &&
                          (priority_[bins_.unit_in(other)] != priority_[bins_.unit_in(slot)] ||
                           ((slots_.traits[other] ^ slots_.traits[slot]) & trait::kTeamMask) != 0);
    if (!making_room && !oncoming) continue;
    const bool passes_on_the_left =
        cross(heading, there - at) < -std::int64_t{2} * slots_.extent[slot] * kDirection;
    if (!passes_on_the_left && std::abs(slots_.height[other] - slots_.height[slot]) < kFloorGap) {
      return true;
    }
  }
  return false;
}

void Mover::apply_inertia(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    if ((slots_.traits[slot] & trait::kInertia) == 0) continue;
    const UnitId unit = bins_.unit_in(slot);
    if (!units_.walking(unit)) {
      momentum_[unit].fine_speed = 0;
      continue;
    }
    Packed& step = slots_.step[0][slot];
    step = pack(drive(units_.body(unit), momentum_[unit], unpack(step),
                      {slots_.to_x[slot], slots_.to_y[slot]},
                      units_.move_state(unit) == MoveState::MoveToLastCorner));
  }
}

Vec2 Mover::slide(UnitId unit, Vec2 step) const {
  const Body& body = units_.body(unit);
  const Place from = units_.place(unit);
  const Vec2 left = on_floors(body)
                        ? navigator_.slide(units_.profile(unit), from, from.at + step).at - from.at
                        : walls_[body.movement_class].slide(from.at, step, body.radius);
  // Being squeezed out of a wedge must not fling it.
  return within({}, left, body.longest_step + body.longest_step / 20 + 1) ? left : Vec2{};
}

void Mover::keep_out_of_walls(const Contacts& contacts, Slots::Field& steps) const {
  for (const std::uint32_t slot : contacts.near_walls) {
    if (steps[slot] != 0) steps[slot] = pack(slide(bins_.unit_in(slot), unpack(steps[slot])));
  }
}

// Steering slides a unit into the corner between two bodies, or a body and a wall, and leaves it
// there. It takes the open direction that is nearest to its heading, for about its own radius.
Vec2 Mover::start_escape(UnitId unit, std::uint32_t slot, const Slots::Field& steps) {
  Escape& escape = escape_[unit];
  escape.allowed = 0;
  const Contacts& contacts = contacts_[slot / kRunSlots];
  bool wedged = false;
  contacts.for_each(slot % kRunSlots, [&](std::uint32_t entry) {
    wedged = wedged || !can_push(unit, bins_.unit_in(contacts.other[entry]));
  });
  Vec2 best = unpack(steps[slot]);
  if (!wedged || units_.body(unit).has_inertia()) return best;

  constexpr Vec2 kTwelfthOfATurn{kDirection * 866 / 1000, kDirection / 2};
  const Coord pace = slots_.pace[slot];
  std::array<Vec2, 2> ways;
  ways.fill(unpack(slots_.heading[slot]));
  for (int turn = 0; turn < 12 && within({}, best, pace / 2); ++turn) {
    Vec2& way = ways[turn % 2];
    const Coord sine = turn % 2 == 0 ? kTwelfthOfATurn.y : -kTwelfthOfATurn.y;
    way = scaled(way, kTwelfthOfATurn.x, kDirection) + scaled({-way.y, way.x}, sine, kDirection);
    const Vec2 free = with_length(slide(unit, scaled(way, pace, kDirection)), kDirection);
    const Vec2 step =
        slide(unit, scaled(free, room_toward(contacts, steps, slot, free, pace), kDirection));
    if (length_squared(step) <= length_squared(best)) continue;
    best = step;
    const Coord ticks = std::clamp(units_.body(unit).radius / pace, 1, setup_.ticks_per_second / 2);
    escape = {static_cast<std::int16_t>(free.x), static_cast<std::int16_t>(free.y),
              static_cast<std::uint8_t>(ticks)};
  }
  return best;
}

Vec2 Mover::be_jostled(UnitId unit, Vec2 push, Outcome& outcome) {
  const bool by_a_walker = borrowed_rank_[unit] != 0;
  std::uint8_t& fidgets = fidgets_[unit];
  if (by_a_walker) fidgets = 0;
  const bool moves = fidgets < UINT8_MAX && !within({}, push, kFriction + fidgets / 4);
  if (moves && dot(push, velocity(unit)) <= 0) ++fidgets;
  if (moves || by_a_walker) {
    still_ticks_[unit] = 0;
    if (!awake_.test(unit)) outcome.woken.push_back(unit);
  } else if (awake_.test(unit) && ++still_ticks_[unit] >= kStillTicksBeforeSleep) {
    outcome.settled.push_back(unit);
  }
  return moves ? push : Vec2{};
}

void Mover::commit(const Slots::Field& steps, std::uint32_t begin, std::uint32_t end,
                   Outcome& outcome) {
  for (std::uint32_t i = begin; i < end; ++i) {
    const UnitId unit = in_play_[i];
    const std::uint32_t slot = bins_.slot_of(i);
    const bool walking = units_.walking(unit);
    borrowed_rank_[unit] = slots_.borrowed_rank[slot];
    Vec2 step = unpack(steps[slot]);
    if (!walking) {
      step = be_jostled(unit, step, outcome);
    } else if (length_squared(step) * 256 < squared(slots_.pace[slot]) &&
               escape_[unit].allowed != 0) {
      step = start_escape(unit, slot, steps);
    }
    const Vec2 at = units_.at(unit) + step;
    if (slots_.has_floors && step != Vec2{} && !units_.body(unit).flies) {
      units_.height[unit] = navigator_.slide(units_.profile(unit), units_.place(unit), at).height;
    }
    units_.x[unit] = at.x;
    units_.y[unit] = at.y;
    velocity_[unit] = pack(step);
    if (!walking) continue;

    if (within(at, corner_[unit], reach_[unit])) {
      units_.fire(unit, MoveEvent::ReachedCorner);
      if (units_.walking(unit)) corner_[unit] = second_corner_[unit];
      outcome.signals.push_back({Signal::Kind::ReachedCorner, unit, unit});
    } else if (const std::int32_t blocker = slots_.blocker[slot]; blocker >= 0) {
      outcome.signals.push_back({Signal::Kind::Bumped, unit, bins_.unit_in(blocker)});
    }
  }
}

}  // namespace tickmarch::sim
