#include "tickmarch/server/game/replay/log_player.h"

#include <fmt/core.h>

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
  const std::string wanted =
      fmt::format("version {} of the game mode '{}'", start->scenario->mode.version,
                  printable(start->scenario->mode.name));
  Result<game::ModeInfo> mode = modes.open_recorded(start->scenario->mode);
  if (!mode) return needs(wanted, mode.error());
  if (mode->version == start->scenario->mode.version) return mode;
  return needs(wanted, fmt::format("this is version {}", mode->version));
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
  return scenario;
}

Result<LogPlayer> LogPlayer::create(const Replay& replay, const ModeRegistry& modes,
                                    const sim::Execution& execution) {
  return mode_to_simulate(replay, modes).and_then([&](const game::ModeInfo& mode) {
    return start(replay, mode, execution);
  });
}

Result<LogPlayer> LogPlayer::start(const Replay& replay, const game::ModeInfo& mode,
                                   const sim::Execution& execution) {
  Result<Scenario> planned = scenario_to_play(replay, mode);
  if (!planned) return fail(planned.error());
  const auto scenario = std::make_shared<const Scenario>(std::move(*planned));
  Result<Simulation> simulation = guarded([&] { return Simulation::create(scenario, execution); });
  if (!simulation) return fail(printable(simulation.error()));
  if (simulation->hash().whole != replay.start()->hash)
    return fail(fmt::format("the state differs at tick {}", simulation->tick()));
  return LogPlayer(replay, execution, std::move(*simulation));
}

Result<bool> LogPlayer::step() {
  const sim::Tick tick = simulation_.tick();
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
    simulation_.step(input_at(stretch_.inputs, tick));
    return {};
  });
  if (!stepped) return fail(fmt::format("at tick {}, {}", tick + 1, stepped.error()));
  const std::size_t step = tick - stretch_.label.first_tick;
  const sim::StateHash hash = simulation_.hash();
  if (simulation_.tick() > tick && hash.whole == stretch_.hashes[step]) return true;
  return fail(fmt::format("the state differs at tick {}{}", tick + 1,
                          differing_parts(hash, stretch_, step)));
}

Result<void> LogPlayer::seek(sim::Tick tick) {
  if (tick < simulation_.tick()) {
    Result<LogPlayer> fresh = start(*replay_, simulation_.mode(), execution_);
    if (!fresh) return fail(fresh.error());
    *this = std::move(*fresh);
  }
  while (simulation_.tick() < tick) {
    const Result<bool> stepped = step();
    if (!stepped) return fail(stepped.error());
    if (!*stepped) return fail(fmt::format("it ends at tick {}", simulation_.tick()));
  }
  return {};
}

const sim::TickInput& LogPlayer::input() const {
  return input_at(stretch_.inputs, simulation_.tick() - 1);
}

}  // namespace tickmarch::server
