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

void Mover::step(Tick tick, ThreadPool& threads, std::span<const std::uint16_t> seen_by) {
  seen_by_ = seen_by;
  choose_units_in_play();
  hash_.prepare(units_, in_play_);
  threads.run_parts(
      in_play_.size(), kUnitsPerJob,
      [&](std::uint32_t, std::uint32_t begin, std::uint32_t end) { brief(tick, begin, end); });
  hash_.sort(in_play_);
  agents_.resize(static_cast<std::uint32_t>(in_play_.size()));
  contacts_.resize(std::max<std::size_t>(contacts_.size(), agents_.count / kRunAgents + 1));
  const auto pass = [&](const auto& job) {
    threads.run_parts(agents_.count, kRunAgents,
                      [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                        job(contacts_[part], begin, end);
                      });
  };

  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    kernels_.load_agents(inputs_.data(), hash_, agents_, contacts, begin, end);
    if (agents_.has_floors) load_heights(begin, end);
  });
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    form_lanes(tick, contacts.looking_ahead);
    kernels_.find_neighbours(agents_, hash_, contacts, begin, end);
    kernels_.steer(agents_, contacts, begin, end);
    if (any_inertia_) apply_inertia(begin, end);
    keep_out_of_walls(contacts, agents_.step[0]);
  });
  for (int i = 0; i < kSeparationPasses; ++i) {
    pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
      const bool last = i == kSeparationPasses - 1;
      (last ? kernels_.restrain : kernels_.separate)(agents_, contacts, i % 2, begin, end);
      keep_out_of_walls(contacts, agents_.step[1 - i % 2]);
    });
  }

  Agents::Field& steps = agents_.step[kSeparationPasses % 2];
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    PenetrationLimit::find(kernels_, steps, contacts, begin, end);
  });
  penetration_limit_.stop(kernels_, steps, contacts_);

  outcomes_.resize(std::max<std::size_t>(outcomes_.size(), agents_.count / kUnitsPerJob + 1));
  threads.run_parts(agents_.count, kUnitsPerJob,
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
  const std::span<SolverInput> inputs = inputs_;
  for (std::uint32_t i = begin; i < end; ++i) {
    const UnitId unit = in_play[i];
    const Body& body = bodies[units_.type[unit]];
    const Vec2 at = units_.at(unit);
    const bool walking = units_.walking(unit);
    const ObstacleMap& walls = walls_[body.movement_class];
    const Coord reach = body.radius + body.longest_step + 2;
    const bool plain = !on_floors(body) && !walls.rough_near(at, reach);
    SolverInput& input = inputs[unit];
    input = {at,
             {},
             traits_[unit],
             borrowed_rank_[unit],
             priority_[unit],
             rest_[unit],
             velocity_[unit],
             0,
             body.extent,
             body.longest_step};
    hash_.put(i, units_.type[unit], mid_step(at, velocity_[unit]));
    if (!plain && (on_floors(body) || walls.near(at, reach))) {
      input.longest_step |= SolverInput::kNearWalls;
      if (walking && giving_way(unit) && hemmed_in(unit)) input.traits |= trait::kHemmedIn;
    }
    if (!walking) {
      if (!awake_.test(unit)) input.traits |= trait::kAsleep;
      continue;
    }
    input.traits |= trait::kWalking;
    input.to = corner_[unit] - at;
    input.pace = plain ? std::min(body.step, pace_limit_[unit]) : free_pace(unit);
    if ((tick + unit) % kLookAheadEvery == 0) input.longest_step |= SolverInput::kLooksAhead;
    if (Escape& escape = escape_[unit]; escape.ticks_left != 0) {
      --escape.ticks_left;
      input.to = {escape.x, escape.y};
    }
    if (veer_ticks_[unit] != 0) {
      --veer_ticks_[unit];
      if (!within({}, input.to, 5 * body.extent)) input.traits |= trait::kVeering;
    }
  }
}

void Mover::load_heights(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t agent = begin; agent < end; ++agent) {
    const UnitId unit = hash_.unit_of(agent);
    agents_.height[agent] = units_.body(unit).flies ? 0 : units_.height[unit];
  }
}

void Mover::apply_inertia(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t agent = begin; agent < end; ++agent) {
    if ((agents_.traits[agent] & trait::kInertia) == 0) continue;
    const UnitId unit = hash_.unit_of(agent);
    if (!units_.walking(unit)) {
      momentum_[unit].fine_speed = 0;
      continue;
    }
    Packed& step = agents_.step[0][agent];
    step = pack(drive(units_.body(unit), momentum_[unit], unpack(step), inputs_[unit].to,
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

void Mover::keep_out_of_walls(const Contacts& contacts, Agents::Field& steps) const {
  for (const std::uint32_t agent : contacts.near_walls) {
    if (steps[agent] != 0) steps[agent] = pack(slide(hash_.unit_of(agent), unpack(steps[agent])));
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

void Mover::commit(const Agents::Field& steps, std::uint32_t begin, std::uint32_t end,
                   Outcome& outcome) {
  for (std::uint32_t i = begin; i < end; ++i) {
    const UnitId unit = in_play_[i];
    const std::uint32_t agent = hash_.agent_of(i);
    const bool walking = units_.walking(unit);
    borrowed_rank_[unit] = agents_.borrowed_rank[agent];
    Vec2 step = unpack(steps[agent]);
    if (!walking) {
      step = be_jostled(unit, step, outcome);
    } else if (length_squared(step) * 256 < squared(agents_.pace[agent]) &&
               escape_[unit].allowed != 0) {
      step = start_escape(unit, agent, steps);
    }
    const Vec2 at = units_.at(unit) + step;
    if (agents_.has_floors && step != Vec2{} && !units_.body(unit).flies) {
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
    } else if (const std::int32_t blocker = agents_.blocker[agent]; blocker >= 0) {
      outcome.signals.push_back({Signal::Kind::Bumped, unit, hash_.unit_of(blocker)});
    }
  }
}

}  // namespace tickmarch::sim
