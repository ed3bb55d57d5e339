#include "tickmarch/server/game/replay/log_player.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

std::string differing_parts(const sim::StateHash& hash, const Stretch& stretch, std::size_t step) {
  std::string parts;
  for (std::size_t part = 0; part < hash.parts.size(); ++part) {
    const std::size_t index = step * hash.parts.size() + part;
    if (index < stretch.part_hashes.size() &&
        stretch.part_hashes[index] != static_cast<std::uint16_t>(hash.parts[part])) {
      parts += fmt::format("{}{}", parts.empty() ? ", in: " : ", ", sim::kStateParts[part]);
    }
  }
  return parts;
}

// Turns a mode's exception into an error. An untrusted replay can make a studio's mode throw.
template <class Call>
auto guarded(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& error) {
    return fail("the game mode failed: " + printable(error.what()));
  }
}

Result<game::ModeInfo> mode_to_simulate(const Replay& replay, const ModeRegistry& modes) {
  const std::optional<ReplayStart>& start = replay.start();
  if (!start) return fail("the map and the units are missing");
  const auto needs = [&](const std::string& what, const std::string& but) {
    return fail(
        fmt::format("it needs {} (Tickmarch {}), and {}; it can still be viewed and exported", what,
                    printable(start->product_version), but));
  };
  if (start->simulation_version != sim::kSimulationVersion) {
    return needs(fmt::format("simulation version {}", start->simulation_version),
                 fmt::format("this is version {}", sim::kSimulationVersion));
  }
  if (start->snapshot_tick && start->snapshot_layout != kSnapshotLayout) {
    return needs(fmt::format("snapshot layout {}", start->snapshot_layout),
                 fmt::format("this is layout {}", kSnapshotLayout));
  }
  const std::string wanted =
      fmt::format("version {} of the game mode '{}'", start->scenario->mode.version,
                  printable(start->scenario->mode.name));
  Result<game::ModeInfo> mode = modes.open_recorded(start->scenario->mode);
  if (!mode) return needs(wanted, mode.error());
  if (mode->version == start->scenario->mode.version) return mode;
  return needs(wanted, fmt::format("this is version {}", mode->version));
}

// How many of the replay's snapshots this release can read, up to that tick.
std::size_t snapshots_until(const Replay& replay, sim::Tick tick) {
  if (replay.start()->snapshot_layout != kSnapshotLayout) return 0;
  const std::vector<Chunk>& all = replay.snapshots();
  return std::ranges::upper_bound(all, tick, {}, &Chunk::last_tick) - all.begin();
}

}  // namespace

Result<void> can_simulate(const Replay& replay, const ModeRegistry& modes) {
  return mode_to_simulate(replay, modes).map([](const game::ModeInfo&) {});
}

Result<Scenario> scenario_to_play(const Replay& replay, const game::ModeInfo& mode) {
  Scenario scenario = *replay.start()->scenario;
  Result<SharedRules> rules = rules_from_json(scenario.rules->json);
  if (!rules) return fail("its rules: " + printable(rules.error()));
  scenario.rules = std::move(*rules);
  scenario.mode = fitted(mode, *scenario.rules);
  if (scenario.situation && !scenario.situation->rules_json.empty()) {
    rules = rules_from_json(scenario.situation->rules_json);
    if (!rules) return fail("its earlier rules: " + printable(rules.error()));
    scenario.earlier_rules = std::move(*rules);
  }
  return scenario;
}

Result<LogPlayer> LogPlayer::create(const Replay& replay, const ModeRegistry& modes,
                                    const sim::Execution& execution, sim::Tick tick) {
  Result<Scenario> scenario =
      mode_to_simulate(replay, modes).and_then([&](const game::ModeInfo& mode) {
        return scenario_to_play(replay, mode);
      });
  if (!scenario) return fail(scenario.error());
  return start(replay, std::make_shared<const Scenario>(std::move(*scenario)), execution, tick);
}

Result<LogPlayer> LogPlayer::start(const Replay& replay,
                                   const std::shared_ptr<const Scenario>& scenario,
                                   const sim::Execution& execution, sim::Tick tick) {
  tick = std::max(tick, replay.first_tick());
  const auto begun = [&](MatchState state, std::optional<Chunk> snapshot) {
    LogPlayer player(replay, execution, std::move(state), snapshot);
    player.sought_ = tick;
    return player;
  };
  // Only a file that begins with a snapshot loads one for its first tick.
  const bool needs_one = replay.start()->snapshot_tick.has_value();
  std::string why = "it is cut short, or damaged, before the saved state";
  for (std::size_t index = snapshots_until(replay, tick); index-- > 0;) {
    const Chunk& chunk = replay.snapshots()[index];
    if (!needs_one && chunk.last_tick == replay.first_tick()) break;
    Result<MatchState> state = replay.read_snapshot(index).and_then([&](const Buffer& snapshot) {
      return guarded([&] { return load_snapshot(scenario, snapshot, execution); });
    });
    if (state && state->simulation.tick() == chunk.last_tick)
      return begun(std::move(*state), chunk);
    why = state ? "the saved state is of another tick" : printable(state.error());
  }
  if (needs_one) return fail(why);
  Result<Simulation> simulation = guarded([&] { return Simulation::create(scenario, execution); });
  if (!simulation) return fail(printable(simulation.error()));
  if (simulation->hash().whole != replay.start()->hash)
    return fail(fmt::format("the state differs at tick {}", simulation->tick()));
  return begun(MatchState(std::move(*simulation)), std::nullopt);
}

LogPlayer::LogPlayer(const Replay& replay, sim::Execution execution, MatchState state,
                     std::optional<Chunk> snapshot)
    : replay_(&replay),
      execution_(std::move(execution)),
      state_(std::move(state)),
      snapshot_(snapshot) {
  execution_.map = simulation().world().prepared_map();
  stretch_.label.last_tick = simulation().tick();
  const std::vector<Chunk>& stretches = replay.stretches();
  if (snapshot)
    next_chunk_ = std::ranges::upper_bound(stretches, snapshot->offset, {}, &Chunk::offset) -
                  stretches.begin();
}

Result<bool> LogPlayer::step() {
  const sim::Tick tick = simulation().tick();
  notes_.clear();
  for (;;) {
    // A note that is past its stretch's last step goes with the next.
    const bool used_up = tick == stretch_.label.last_tick;
    for (; next_note_ < stretch_.notes.size(); ++next_note_) {
      if (!used_up && stretch_.notes[next_note_].tick > tick) break;
      if (notes_.size() < kMaxNotesInStretch) notes_.push_back(stretch_.notes[next_note_]);
    }
    if (!used_up) break;
    if (next_chunk_ == replay_->stretches().size()) return false;
    const Chunk& chunk = replay_->stretches()[next_chunk_];
    if (chunk.first_tick != tick) {
      return fail(fmt::format("ticks {} to {} are missing", tick, chunk.first_tick));
    }
    Result<Stretch> next = replay_->read(chunk);
    if (!next) return fail(next.error());
    stretch_ = std::move(*next);
    next_note_ = 0;
    ++next_chunk_;
  }
  const Result<void> stepped = guarded([&]() -> Result<void> {
    state_.simulation.step(input_at(stretch_.inputs, tick));
    state_.views.update(simulation());
    return {};
  });
  if (!stepped) return fail(fmt::format("at tick {}, {}", tick + 1, stepped.error()));
  const std::size_t step = tick - stretch_.label.first_tick;
  const sim::StateHash hash = simulation().hash();
  if (simulation().tick() > tick && hash.whole == stretch_.hashes[step]) return true;
  return fail(fmt::format("the state differs at tick {}{}", tick + 1,
                          differing_parts(hash, stretch_, step)));
}

Result<void> LogPlayer::go_near(sim::Tick tick) {
  const sim::Tick now = simulation().tick();
  if (tick >= now &&
      snapshots_until(*replay_, tick) <= snapshots_until(*replay_, std::max(now, sought_)))
    return {};
  Result<LogPlayer> fresh = start(*replay_, simulation().shared_scenario(), execution_, tick);
  if (!fresh) return fail(fresh.error());
  *this = std::move(*fresh);
  return {};
}

Result<void> LogPlayer::check_snapshots() {
  const sim::Tick now = simulation().tick();
  for (const std::size_t end = snapshots_until(*replay_, now); next_checked_ < end;
       ++next_checked_) {
    Result<Buffer> stored = replay_->read_snapshot(next_checked_, last_checked_);
    if (!stored) return fail(stored.error());
    last_checked_ = std::move(*stored);
    if (replay_->snapshots()[next_checked_].last_tick == now &&
        last_checked_ != take_snapshot(state_))
      return fail(fmt::format("the snapshot of tick {} differs from the match", now));
  }
  return {};
}

Result<void> LogPlayer::seek(sim::Tick tick) {
  if (Result<void> near = go_near(tick); !near) return near;
  while (simulation().tick() < tick) {
    const Result<bool> stepped = step();
    if (!stepped) return fail(stepped.error());
    if (!*stepped) return fail(fmt::format("it ends at tick {}", simulation().tick()));
  }
  return {};
}

const sim::TickInput& LogPlayer::input() const {
  return input_at(stretch_.inputs, simulation().tick() - 1);
}

}  // namespace tickmarch::server
