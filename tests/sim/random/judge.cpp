#include <algorithm>
#include <optional>
#include <stdexcept>

#include "tickmarch/tests/sim/random/random_scene.h"

namespace tickmarch::sim {
namespace {

class Judge {
 public:
  Judge(const RandomScene& scene, const World& world) : scene_(scene), world_(world) {
    for (const auto& [tick, order] : scene.orders) {
      for (const UnitId unit : order.units) promises_.push_back(promise_for(unit, order, tick));
    }
    for (Promise& promise : promises_) {
      Tick queue = 0;
      for (const Promise& other : promises_) {
        if (other.unit != promise.unit) queue = std::max(queue, other.free_walk);
      }
      queue += static_cast<Tick>(setup_.units.size()) * setup_.ticks_in(1000);
      promise.deadline += kSlowestArrival * (promise.free_walk + queue);
      // A unit that cannot reach its goal may end by giving up.
      if (!promise.can_reach) promise.deadline += setup_.ticks_in(setup_.tuning.give_up_ms);
    }
  }

  bool all_ended() const { return promises_.empty(); }

  // After each step.
  std::string check() {
    for (const Event event : world_.events()) {
      const auto promise = std::ranges::find(promises_, event.unit, &Promise::unit);
      const std::string unit = ": unit " + std::to_string(event.unit);
      if (promise == promises_.end()) return "ended twice" + unit;
      if (promise->can_reach && event.kind == EventKind::GaveUp) return "gave up" + unit;
      if (promise->can_reach && !is_at_goal(*promise)) return "stopped short" + unit;
      promises_.erase(promise);
    }
    for (const Promise& promise : promises_) {
      if (world_.tick() > promise.deadline) return "late: unit " + std::to_string(promise.unit);
    }
    return {};
  }

 private:
  struct Promise {
    UnitId unit;
    Place goal;  // the nearest place to the order's where the unit fits
    Coord gathering_radius = 0;
    bool can_reach = false;
    Tick free_walk = 0, deadline = 0;
  };

  const UnitType& type_of(UnitId unit) const { return setup_.unit_types[setup_.units[unit].type]; }

  std::optional<std::int64_t> walk_between(UnitId unit, Place from, Place to) const {
    const std::unique_ptr<Search> search = world_.navigator().make_search();
    search->begin(profile_id(setup_, type_of(unit)), {&from, 1}, to);
    search->advance(kUnlimitedWork);
    if (search->route(0).points.empty()) return std::nullopt;
    return search->route(0).cost;
  }

  Promise promise_for(UnitId unit, const Order& order, Tick ordered) const {
    const UnitType& type = type_of(unit);
    const Place start = setup_.units[unit].place;
    Work work = 0;
    Promise promise{unit, world_.navigator().nearest_reachable(profile_id(setup_, type), start,
                                                               order.to, work)};
    const std::optional<std::int64_t> walk = walk_between(unit, start, promise.goal);
    promise.can_reach = walk && within(promise.goal.at, order.to.at, type.radius * 3 / 2 + kCell);
    Coord speed = type.speed, widest = 0;
    for (const UnitId other : order.units) {
      widest = std::max(widest, type_of(other).radius);
      if (order.kind == OrderKind::Formation) speed = std::min(speed, type_of(other).speed);
    }
    // Ranks are looser than a crowd.
    const Coord spacing = (order.kind == OrderKind::Formation ? 3 : 2) * widest;
    promise.gathering_radius = kCell * 3 / 2 + isqrt(squared(spacing) * std::ssize(order.units));
    promise.free_walk = static_cast<Tick>(walk.value_or(0) * setup_.ticks_per_second / speed);
    promise.deadline = ordered;
    return promise;
  }

  // A packed crowd is a chain of units, with no room for this one between each and the next.
  bool is_at_goal(const Promise& promise) const {
    const UnitsView units = world_.units();
    const Coord room = 2 * type_of(promise.unit).radius;
    std::vector<UnitId> crowd = {promise.unit};
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      const Vec2 at = units.at(crowd[i]);
      const Coord radius = type_of(crowd[i]).radius;
      if (within(at, promise.goal.at, promise.gathering_radius + (i == 0 ? 0 : radius)))
        return true;
      for (UnitId other = 0; other < units.size(); ++other) {
        if (within(at, units.at(other), radius + type_of(other).radius + room) &&
            std::ranges::find(crowd, other) == crowd.end()) {
          crowd.push_back(other);
        }
      }
    }
    return false;
  }

  const RandomScene& scene_;
  const Setup& setup_ = scene_.setup;
  const World& world_;
  std::vector<Promise> promises_;  // of the units whose orders have not ended
};

}  // namespace

std::string play_and_judge(const RandomScene& scene,
                           const std::function<void(const World&)>& after_step,
                           const Execution& execution) {
  Result<World> world = World::create(scene.setup, execution);
  if (!world) throw std::runtime_error(world.error());
  const auto step = [&] {
    TickInput input;
    for (const auto& [tick, order] : scene.orders) {
      if (tick == world->tick()) input.orders.push_back(order);
    }
    world->step(input);
    if (after_step) after_step(*world);
  };

  for (Judge judge(scene, *world); !judge.all_ended();) {
    step();
    if (std::string fault = judge.check(); !fault.empty()) return fault;
  }
  for (Tick i = 0; i < kTicksToRest; ++i) step();
  std::vector<Vec2> at_rest;
  for (UnitId unit = 0; unit < world->units().size(); ++unit) {
    at_rest.push_back(world->units().at(unit));
  }
  for (Tick i = 0; i < scene.setup.ticks_in(1000); ++i) {
    step();
    for (UnitId unit = 0; unit < at_rest.size(); ++unit) {
      if (world->units().at(unit) != at_rest[unit]) return "restless: unit " + std::to_string(unit);
    }
  }
  return {};
}

}  // namespace tickmarch::sim
