#include "tickmarch/tests/server/modes/script/scripted_match.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tickmarch/tests/server/modes/script/proving_ground.h"

namespace tickmarch::script {

ScriptedMatch::ScriptedMatch(std::string_view main_file,
                             const std::map<std::string, std::string>& other_files,
                             const Limits& limits) {
  for (const auto& [name, text] : other_files) {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    folder.write(name, text);
  }
  const auto print = [this](std::string_view line) {
    printed.emplace_back(line.substr(line.find(": ") + 2));
  };
  Result<server::Simulation> created =
      load_mode(folder.write("mode.lua", main_file), {print, limits})
          .and_then([&](const game::ModeInfo& mode) { return plan_on_proving_ground(mode); })
          .and_then([&](server::Scenario plan) {
            scenario = std::make_shared<const server::Scenario>(std::move(plan));
            return server::Simulation::create(scenario);
          });
  if (created) simulation_ = std::move(*created);
  if (!created) note_error(created.error());
}

void ScriptedMatch::note_error(std::string message) {
  const std::string prefix = folder.path() / "";
  for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix)) {
    message.erase(at, prefix.size());
  }
  error = std::move(message);
}

void ScriptedMatch::step(const sim::TickInput& input) {
  try {
    if (error.empty()) simulation_.value().step(input);
  } catch (const std::exception& thrown) {
    note_error(thrown.what());
  }
}

ScriptedMatch& ScriptedMatch::step(int ticks) {
  for (int i = 0; i < ticks; ++i) step(sim::TickInput());
  return *this;
}

std::string ScriptedMatch::send(sim::Order order) {
  step(sim::TickInput{.orders = {std::move(order)}});
  if (!error.empty()) return error;
  return simulation().verdicts().front() ? "" : simulation().verdicts().front().error();
}

ScriptedMatch& ScriptedMatch::reload() {
  const sim::StateHash before = simulation().hash();
  simulation_ = server::Simulation::load(scenario, simulation().save()).value();
  EXPECT_EQ(simulation().hash(), before);
  return *this;
}

std::string result_of(std::string_view statements, std::string_view keys) {
  const ScriptedMatch match(
      fmt::format("return {{ start = function() {} end, {} }}", statements, keys));
  if (match.error.empty()) return fmt::format("{}", fmt::join(match.printed, "; "));
  const std::size_t start = match.error.find("mode.lua");
  if (start == std::string::npos) return match.error;
  return match.error.substr(start, match.error.find('\n') - start);
}

}  // namespace tickmarch::script
