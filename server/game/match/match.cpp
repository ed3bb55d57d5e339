#include "tickmarch/server/game/match/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace tickmarch::server {

Result<Match> Match::create(const std::shared_ptr<const Scenario>& scenario,
                            sim::Execution execution) {
  Result<Simulation> simulation = Simulation::create(scenario, std::move(execution));
  if (!simulation) return fail(simulation.error());
  // Where neither the mode nor the fog has a say, an order that is wrong now is a fault in the
  // file.
  const bool check_orders = scenario->mode.movement_only && !scenario->fog;
  for (const auto& [tick, input] : scenario->script) {
    Result<void> valid;
    for (const sim::Order& order : input.orders) {
      if (valid && check_orders) valid = simulation->check(order);
    }
    for (const maps::Edit& edit : input.edits) {
      if (valid) valid = simulation->world().check(edit);
    }
    if (!valid) return fail(fmt::format("what is listed for tick {}: {}", tick, valid.error()));
  }
  return Match(MatchState(std::move(*simulation)));
}

Match Match::clone(const sim::Execution& execution) const {
  Match copy(state_.clone(execution));
  copy.roster_ = roster_;
  copy.submitted_ = submitted_;
  return copy;
}

SavedMatch Match::save() const {
  return {simulation().shared_scenario(), world().prepared_map(), take_snapshot(state_), roster_};
}

void Match::record_to(std::unique_ptr<Sink> sink, const SpoolSettings& settings) {
  recorder_ = std::make_shared<Recorder>(simulation(), std::move(sink), settings);
  if (simulation().tick() != scenario().first_tick()) return save_into_replay();
  for (const auto& [player, name, bot] : seats())
    recorder_->note({simulation().tick(), bot ? NoteKind::Bot : NoteKind::Joined, player, name});
  record_host_data();
}

void Match::record_host_data() {
  for (const auto& [id, bytes] : host_data())
    recorder_->set_host_data({simulation().tick(), id, bytes});
}

void Match::save_into_replay(Buffer bots) {
  if (recorder_)
    recorder_->add_snapshot(take_snapshot(state_), roster_,
                            Save{situation_of(state_), std::move(bots)});
}

void Match::note(Note note) {
  note.tick = simulation().tick();
  roster_.apply(note);
  if (recorder_) recorder_->note(std::move(note));
}

void Match::set_host_data(std::uint8_t id, Bytes bytes) {
  if (bytes.size() > kMaxHostDataBytes)
    throw std::invalid_argument("set_host_data: too many bytes");
  HostData data{simulation().tick(), id, {bytes.begin(), bytes.end()}};
  roster_.apply(data);
  if (recorder_) recorder_->set_host_data(std::move(data));
}

std::shared_ptr<Recorder> Match::finish(std::string reason, std::string standing) {
  if (recorder_) recorder_->finish(std::move(reason), std::move(standing));
  return std::move(recorder_);
}

std::size_t Match::submit(sim::Order order) {
  submitted_.push_back(std::move(order));
  return submitted_.size() - 1;
}

const sim::TickInput& Match::step(const PhaseCallback& watch) {
  if (recorder_ && recorder_->wants_snapshot()) {
    begin_phase(watch, TickPhase::Recording);
    recorder_->add_snapshot(take_snapshot(state_), roster_);
    begin_phase(watch, TickPhase::Orders);
  }
  input_ = input_at(scenario().script, simulation().tick());
  scripted_ = input_.orders.size();
  // After the script's orders, so that a player has the last word.
  std::ranges::move(submitted_, std::back_inserter(input_.orders));
  submitted_.clear();
  state_.simulation.step(input_, watch);

  begin_phase(watch, TickPhase::Recording);
  std::size_t accepted = 0;
  for (std::size_t i = 0; i < input_.orders.size(); ++i) {
    if (simulation().verdicts()[i]) std::swap(input_.orders[accepted++], input_.orders[i]);
  }
  input_.orders.resize(accepted);
  if (recorder_) recorder_->record(input_, simulation());

  begin_phase(watch, TickPhase::Views);
  state_.views.update(simulation());
  return input_;
}

}  // namespace tickmarch::server
