// One tick of movement. Each pass reads what the last one wrote, so its parts run on any thread.
#include <algorithm>
#include <cstdlib>

#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {
namespace {

constexpr std::uint32_t kUnitsPerJob = 1024;
constexpr int kSeparationPasses = 4;
constexpr int kStillTicksBeforeSleep = 4;
// A standing unit ignores a push this small, as if by friction. That grows each time it is pushed
// to and fro with no walker behind the push, so even a crowd with too little room comes to rest.
constexpr Coord kFriction = 3;

}  // namespace

void Mover::step(Tick tick, Workers& workers, std::span<const std::uint16_t> seen_by) {
  seen_by_ = seen_by;
  choose_units_in_play();
  bins_.prepare(units_, in_play_);
  workers.run_parts(
      in_play_.size(), kUnitsPerJob,
      [&](std::uint32_t, std::uint32_t begin, std::uint32_t end) { brief(tick, begin, end); });
  bins_.sort(in_play_);
  slots_.resize(static_cast<std::uint32_t>(in_play_.size()));
  contacts_.resize(std::max<std::size_t>(contacts_.size(), slots_.count / kRunSlots + 1));
  const auto pass = [&](const auto& job) {
    workers.run_parts(slots_.count, kRunSlots,
                      [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                        job(contacts_[part], begin, end);
                      });
  };

  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    kernels_.fill(briefings_.data(), bins_, slots_, contacts, begin, end);
    if (slots_.has_floors) load_heights(begin, end);
  });
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    form_lanes(tick, contacts.looking_ahead);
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

  outcomes_.resize(std::max<std::size_t>(outcomes_.size(), slots_.count / kUnitsPerJob + 1));
  workers.run_parts(slots_.count, kUnitsPerJob,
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

void Mover::brief(Tick tick, std::uint32_t begin, std::uint32_t end) {
  // Copied, since the compiler must assume that each store below changes the members.
  const std::span<const UnitId> in_play = in_play_;
  const std::span<const Body> bodies = units_.bodies;
  const std::span<Briefing> briefings = briefings_;
  for (std::uint32_t i = begin; i < end; ++i) {
    const UnitId unit = in_play[i];
    const Body& body = bodies[units_.type[unit]];
    const Vec2 at = units_.at(unit);
    const bool walking = units_.walking(unit);
    const Walls& walls = walls_[body.movement_class];
    const Coord reach = body.radius + body.longest_step + 2;
    const bool plain = !on_floors(body) && !walls.rough_near(at, reach);
    Briefing& briefing = briefings[unit];
    briefing = {at,
                {},
                traits_[unit],
                borrowed_rank_[unit],
                priority_[unit],
                rest_[unit],
                velocity_[unit],
                0,
                body.extent,
                body.longest_step};
    bins_.put(i, units_.type[unit], mid_step(at, velocity_[unit]));
    if (!plain && (on_floors(body) || walls.near(at, reach))) {
      briefing.longest_step |= Briefing::kNearWalls;
      if (walking && giving_way(unit) && hemmed_in(unit)) briefing.traits |= trait::kHemmedIn;
    }
    if (!walking) {
      if (!awake_.test(unit)) briefing.traits |= trait::kAsleep;
      continue;
    }
    briefing.traits |= trait::kWalking;
    briefing.to = corner_[unit] - at;
    briefing.pace = plain ? std::min(body.step, pace_limit_[unit]) : free_pace(unit);
    if ((tick + unit) % kLookAheadEvery == 0) briefing.longest_step |= Briefing::kLooksAhead;
    if (Escape& escape = escape_[unit]; escape.ticks_left != 0) {
      --escape.ticks_left;
      briefing.to = {escape.x, escape.y};
    }
    if (veer_ticks_[unit] != 0) {
      --veer_ticks_[unit];
      if (!within({}, briefing.to, 5 * body.extent)) briefing.traits |= trait::kVeering;
    }
  }
}

void Mover::load_heights(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t slot = begin; slot < end; ++slot) {
    const UnitId unit = bins_.unit_in(slot);
    slots_.height[slot] = units_.body(unit).flies ? 0 : units_.height[unit];
  }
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
    step = pack(drive(units_.body(unit), momentum_[unit], unpack(step), briefings_[unit].to,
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
