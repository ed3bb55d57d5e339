#include "tickmarch/server/game/capture.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "tickmarch/server/game/ground_difference.h"
#include "tickmarch/server/game/state_archive.h"
#include "tickmarch/sim/base/angles.h"
#include "tickmarch/sim/orders/order_system.h"

namespace tickmarch::server {
namespace {

using Given = Situation::GivenOrder;

// Lists the units' queues as orders that would fill them again: first every unit's first order,
// then every second one, and so on. Units that share a group stay together.
class OrderLister {
 public:
  explicit OrderLister(const game::Game::State& state)
      : state_(state), orders_(state.world.orders()), queues_(orders_.queues()) {}

  std::vector<Given> list() && {
    std::vector<std::uint32_t> slots(state_.table.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::erase_if(slots, [&](std::uint32_t slot) { return !has_orders(slot); });
    const std::vector<std::uint32_t> all = slots;
    for (std::uint32_t index = 0; !slots.empty(); ++index) {
      first_of_round_ = given_.size();
      for (const std::uint32_t slot : slots) add(slot, index);
      std::erase_if(slots,
                    [&](std::uint32_t slot) { return orders_.order_count(slot) == index + 1; });
    }
    for (const std::uint32_t slot : all) add_errand(slot);
    return std::move(given_);
  }

 private:
  // A last walk that has just ended still counts in the queue, but must not end twice.
  bool has_orders(std::uint32_t slot) const {
    if (state_.table.player[slot] == 0 || state_.type_in(slot).size != 0) return false;
    const std::uint32_t count = orders_.order_count(slot);
    return count > 1 || (count == 1 && (queues_.diverted(slot) ||
                                        state_.table.path_state[slot] != sim::PathState::Finish));
  }

  // The mode's own steering, unless it is an errand within one of the mode's orders.
  bool is_steered(std::uint32_t slot) const {
    const sim::GroupId first = orders_.order_at(slot, 0);
    return state_.reports[slot] == 0 && queues_.mode_order(first) == nullptr &&
           queues_[first].kind <= game::OrderKind::Hold;
  }

  void add(std::uint32_t slot, std::uint32_t index) {
    const game::UnitId unit = id_of(state_.table, slot);
    const sim::GroupId id = orders_.order_at(slot, index);
    const sim::OrderGroup& group = queues_[id];
    // A patrol goes between its goal and where it begins, so it must first walk to one of its ends.
    const bool patrols = index == 0 && orders_.order_count(slot) == 1 &&
                         state_.game.order_at(unit, 0)->kind == game::OrderKind::Patrol;
    const bool returns =
        patrols &&
        (queues_.diverted(slot) ? queues_.queued(slot, 0) : queues_.current(slot)).returning;
    const bool steered = index == 0 && is_steered(slot);
    if (id >= listed_.size()) listed_.resize(id + 1);
    std::uint32_t& listed = listed_[id][(patrols ? 1 : 0) + (returns ? 1 : 0) + (steered ? 3 : 0)];
    if (listed <= first_of_round_) {
      listed = static_cast<std::uint32_t>(given_.size() + 1);
      Given given{*state_.game.order_at(unit, index),
                  steered ? Given::Call::Steer : Given::Call::Command};
      if (queues_.mode_order(id) != nullptr) {
        given.call = Given::Call::Enqueue;
        if (!queues_.is_open_ended(id)) given.walk = group.kind;
      } else if (group.kind == game::OrderKind::Formation) {
        given.order.facing =
            with_length(sim::direction_at(static_cast<sim::Angle>(group.facing)), kCell);
      }
      if (patrols)
        add_way_to_end(given, returns ? group.origin : group.goal,
                       returns ? group.goal : group.origin);
      given_.push_back(std::move(given));
    }
    given_[listed - 1].order.units.push_back(unit);
    if (patrols) given_[listed].order.units.push_back(unit);
  }

  void add_way_to_end(Given& patrol, Place end, Place other_end) {
    Given& walk = given_.emplace_back(patrol);
    walk.order.kind = game::OrderKind::Move;
    walk.order.to = end;
    if (walk.walk) walk.walk = game::OrderKind::Move;
    patrol.order.to = other_end;
    patrol.order.queued = true;
  }

  void add_errand(std::uint32_t slot) {
    if (!queues_.diverted(slot) || queues_.current(slot).group == sim::kNone) return;
    const sim::OrderGroup& errand = queues_.group_of(slot);
    const bool is_done = errand.kind == game::OrderKind::Move && !state_.world.busy(slot);
    if (errand.kind > game::OrderKind::Hold) return;
    given_.push_back({{.player = state_.table.player[slot],
                       .kind = is_done ? game::OrderKind::Stop : errand.kind,
                       .units = {id_of(state_.table, slot)},
                       .to = errand.goal},
                      Given::Call::Steer});
  }

  const game::Game::State& state_;
  const sim::OrderSystem& orders_;
  const sim::OrderQueues& queues_;
  std::vector<Given> given_;
  // By group, and then by how a unit takes part in it: 1 + its order's index in given_, or 0.
  std::vector<std::array<std::uint32_t, 6>> listed_;
  std::size_t first_of_round_ = 0;  // in given_, of the orders at this index of the queues
};

std::vector<Situation::Horde> hordes_of(const game::Game::State& state) {
  std::vector<Situation::Horde> hordes;
  for (sim::Hunt& hunt : state.world.hunts()) {
    Situation::Horde& horde = hordes.emplace_back(Situation::Horde{
        hunt.player, static_cast<std::uint8_t>(hunt.horde), hunt.teams, std::move(hunt.targets)});
    for (game::UnitId& target : horde.targets) target = id_of(state.table, target);
  }
  for (std::uint32_t slot = 0; slot < state.table.size() && !hordes.empty(); ++slot) {
    const std::optional<std::uint32_t> number = state.world.horde_of(slot);
    if (!number) continue;
    for (Situation::Horde& horde : hordes) {
      if (horde.player == state.table.player[slot] && horde.number == *number)
        horde.members.push_back(id_of(state.table, slot));
    }
  }
  return hordes;
}

}  // namespace

Situation capture_situation(game::Game::State& state) {
  Situation situation{.tick = state.world.tick(),
                      .edits = edits_between(state.setup.map.terrain, state.ground),
                      .fields = state.fields,
                      .status = {state.status.begin(), state.status.end()},
                      .rules_json = state.scenario->rules->json,
                      .given = OrderLister(state).list(),
                      .hordes = hordes_of(state),
                      .kept = Situation::Kept{state.info.version, save_for_migration(state)},
                      .outcome = state.outcome};
  const sim::UnitsView& units = state.table;
  situation.slots.reserve(units.size());
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    situation.slots.push_back(
        {{units.player[slot], units.type[slot], units.place(slot)}, units.generation[slot]});
    const auto [frozen_ticks, push_ticks, push] = state.world.restraint_of(slot);
    if (frozen_ticks != 0 || push_ticks != 0)
      situation.restraints.push_back({id_of(units, slot), frozen_ticks, push_ticks, push});
  }
  for (const game::Game::State::Player& player : state.players) {
    situation.players.push_back({player.surrendered,
                                 player.values,
                                 {player.status.begin(), player.status.end()},
                                 !player.playing,
                                 std::bit_cast<std::uint64_t>(player.random)});
  }
  for (const Reveal& reveal : state.fog.grants().reveals()) {
    situation.reveals.push_back({static_cast<sim::TeamId>(reveal.team), reveal.detects != 0,
                                 reveal.middle, reveal.radius, reveal.until});
  }
  return situation;
}

}  // namespace tickmarch::server
