#include "tickmarch/server/training/episode.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/net/bindings/c/flat.h"

namespace tickmarch::training {
namespace {

using net::flat::or_throw;

class BufferSink final : public server::Sink {
 public:
  explicit BufferSink(server::Buffer& bytes) : bytes_(bytes) {}

  Result<std::size_t> write(server::Bytes more) override {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
    return more.size();
  }
  Result<void> sync() override { return {}; }

 private:
  server::Buffer& bytes_;
};

// By owner: the health of all its units, seen or not, or their number in a mode with no health.
using Strengths = std::array<std::int64_t, sim::kMaxPlayers + 1>;

Strengths strengths_in(const server::Simulation& simulation) {
  const server::UnitTable units = simulation.units();
  const std::optional<std::size_t> health = health_field(simulation.mode());
  Strengths strengths{};
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    const sim::PlayerId owner = units.player[slot];
    if (owner != 0 && owner != sim::kNeutral)
      strengths[owner] += health ? std::max(0, units.fields[*health][slot]) : 1;
  }
  return strengths;
}

}  // namespace

Episode::Episode(std::shared_ptr<const Design> design, std::uint64_t seed)
    : design_(std::move(design)),
      seed_(seed),
      local_(or_throw(server::LocalMatch::create(design_->plan, seed))) {
  const sim::PlayerId seats = local_.simulation().game().player_count();
  for (sim::PlayerId player = 1; design_->bots && player <= seats; ++player) {
    if (std::ranges::count(design_->players, player) == 0)
      or_throw(local_.set_bot(player, design_->bots));
  }
  for (const sim::PlayerId player : design_->players) {
    agents_.push_back({player, Rows(design_->max_units, design_->max_others),
                       Commander(design_->actions, design_->stride),
                       Grid(design_->grid_width, design_->grid_height)});
  }
  look();
}

Episode::Episode(const Episode& other)
    : design_(other.design_),
      seed_(other.seed_),
      local_(or_throw(other.local_.clone())),
      agents_(other.agents_),
      steps_(other.steps_),
      last_step_ticks_(other.last_step_ticks_),
      first_strength_(other.first_strength_),
      log_(other.log_) {}

Sight Episode::sight_of(const Agent& agent) const {
  const server::Match& match = local_.match();
  return {match.simulation(), match.views().of_player(agent.player), agent.player};
}

bool Episode::is_over() const { return std::ranges::all_of(agents_, &Agent::is_done); }

void Episode::step(std::span<const std::int64_t> actions) {
  const std::int64_t* next = actions.data();
  for (Agent& agent : agents_) {
    agent.picks.clear();
    for (std::uint32_t row = 0; row < design_->max_units; ++row, ++next) {
      const Pick pick{row & 0xFFFFF, static_cast<std::uint32_t>(*next) & 0xFFF};
      if (pick.action != 0 && agent.commander.allows(pick) && !agent.is_done())
        agent.picks.push_back(pick);
    }
    if (log_.size() > kMaxLoggedActions) continue;
    log_.insert(log_.end(), agent.picks.begin(), agent.picks.end());
    log_.push_back({});
  }
  carry_out_picks();
}

void Episode::carry_out_picks() {
  std::array<std::size_t, sim::kMaxPlayers + 1> first_order{};  // of each agent, and the end
  for (std::size_t i = 0; i < agents_.size(); ++i) {
    Agent& agent = agents_[i];
    first_order[i + 1] = first_order[i];
    agent.commander.command(sight_of(agent), agent.rows, agent.picks, [&](sim::Order&& order) {
      first_order[i + 1] = local_.submit(std::move(order), agent.player) + 1;
    });
  }
  for (last_step_ticks_ = 0; last_step_ticks_ < design_->ticks_per_step;) {
    or_throw(local_.step());
    if (last_step_ticks_++ == 0) local_.take_verdicts(verdicts_);
    for (Agent& agent : agents_) {
      if (!local_.match().views().of_player(agent.player).terrain_changes().empty())
        agent.grid.note_terrain_change();
    }
    if (local_.match().over()) break;
  }
  ++steps_;
  for (std::size_t i = 0; i < agents_.size(); ++i) {
    const auto own =
        std::span(verdicts_).subspan(first_order[i], first_order[i + 1] - first_order[i]);
    agents_[i].report.refused =
        static_cast<double>(std::ranges::count(own, false, &Result<void>::has_value));
  }
  look();
}

// The reward is the outcome, plus the change in the agent's lead, which is from -1 to 1.
void Episode::look() {
  const Strengths strengths = strengths_in(local_.simulation());
  const std::int64_t total = std::reduce(strengths.begin(), strengths.end());
  if (steps_ == 0) first_strength_ = total;
  for (Agent& agent : agents_) {
    if (agent.is_done()) continue;
    const Sight sight = sight_of(agent);
    agent.rows.update(sight);
    agent.commander.update_mask(sight, agent.rows);

    std::int64_t margin = 0;
    for (std::size_t owner = 1; owner < strengths.size(); ++owner)
      margin += strengths[owner] * static_cast<int>(sight.relations[owner]);
    const double lead = static_cast<double>(margin) /
                        static_cast<double>(std::max({first_strength_, total, std::int64_t{1}}));
    if (steps_ != 0) {
      judge(agent);
      agent.report.reward = agent.report.outcome + lead - agent.lead;
    }
    agent.lead = lead;
    agent.report.tick = sight.frame.tick;
    agent.report.unlisted = agent.rows.unlisted();
  }
}

void Episode::judge(Agent& agent) const {
  const server::Simulation& simulation = local_.simulation();
  const std::optional<game::Outcome>& end = simulation.outcome();
  const bool is_out = !simulation.game().playing(agent.player);
  Report& report = agent.report;
  if (end && !end->winners.empty()) {
    report.outcome = std::ranges::count(end->winners, agent.player) > 0 ? 1 : -1;
  } else if (end ? end->reason == "defeat" || (is_out && end->reason != "draw") : is_out) {
    report.outcome = -1;
  }
  const bool is_terminal = report.outcome != 0 || (end && end->reason != "time limit");
  report.terminated = is_terminal ? 1 : 0;
  report.truncated = !is_terminal && (end || steps_ == design_->max_steps) ? 1 : 0;
}

void Episode::write(std::size_t index, const Outputs& outputs) {
  Agent& agent = agents_[index];
  // An agent that was done before this step has no rows for the match as it is now.
  if (agent.report.tick != local_.simulation().tick()) return;
  const Sight sight = sight_of(agent);
  write_units(sight, agent.rows, agent.rows.own(), last_step_ticks_, outputs.units);
  write_units(sight, agent.rows, agent.rows.all().subspan(design_->max_units), last_step_ticks_,
              outputs.others);
  write_player(sight, outputs.player);
  if (design_->grid_width != 0) agent.grid.write(sight, outputs.grid);
  std::ranges::copy(agent.commander.mask(), outputs.mask);
  *outputs.report = agent.report;
}

Result<void> Episode::save_replay(const std::filesystem::path& file) const {
  if (log_.size() > kMaxLoggedActions)
    return fail(fmt::format("the episode has more than {} actions", kMaxLoggedActions));
  server::Buffer bytes;
  Episode again(design_, seed_);
  again.local_.match().record_to(std::make_unique<BufferSink>(bytes), {.threadless = true});
  for (const Agent& agent : agents_) {
    again.local_.match().note({again.local_.simulation().tick(), server::NoteKind::Joined,
                               agent.player, fmt::format("agent {}", agent.player)});
  }
  for (auto next = log_.begin(); again.steps_ < steps_; again.carry_out_picks()) {
    for (Agent& agent : again.agents_) {
      const auto end = std::find_if(next, log_.end(), [](Pick pick) { return pick.action == 0; });
      agent.picks.assign(std::exchange(next, end + 1), end);
    }
  }
  return again.local_.stop_recording().and_then([&] { return server::replace_file(file, bytes); });
}

}  // namespace tickmarch::training
