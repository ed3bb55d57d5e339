// `bench balance`: plays seeded skirmishes among bots, and counts wins and broken invariants.
#include <fmt/core.h>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/modes/bots/audit.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/bots/bot_match.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

struct BalanceStats {
  int matches = 0, victories = 0, broken = 0;
  std::array<int, 2> wins{};  // by team
  double minutes = 0, orders = 0, rejected = 0, cpu_s = 0;

  void add(const server::Scenario& scenario, const server::Trial& trial, double cpu_ms) {
    ++matches;
    broken += trial.broken.empty() ? 0 : 1;
    if (trial.outcome.reason == "victory") {
      ++victories;
      ++wins[scenario.setup.team_of(trial.outcome.winners.front()) - 1];
    }
    minutes += trial.ticks / 60.0 / scenario.setup.ticks_per_second;
    orders += trial.accepted + trial.rejected;
    rejected += trial.rejected;
    cpu_s += cpu_ms / 1000;
  }

  std::vector<std::string> row(const std::string& name) const {
    return {name,
            std::to_string(matches),
            std::to_string(victories),
            std::to_string(wins[0]),
            std::to_string(wins[1]),
            std::to_string(broken),
            figure(minutes / matches),
            figure(100 * rejected / std::max(orders, 1.0)),
            figure(cpu_s / matches)};
  }
};

// Even matches are on a generated, symmetric map. Odd ones cycle through the --map files, if any.
Result<server::Scenario> plan_balance_match(const Arguments& arguments,
                                            const server::SharedRules& rules, int match) {
  const std::vector<std::string>& files = arguments.all("map");
  const auto seed = static_cast<std::uint64_t>(arguments.integer("seed") + match);
  const auto players = 2 * arguments.integer<int>("team-size");
  const std::filesystem::path file =
      files.empty() || match % 2 == 0 ? "" : files[match / 2 % files.size()];
  const int size = arguments.on("quick") ? 96 : arguments.integer<int>("map-size");
  Result<server::Scenario> scenario = plan_bot_match(
      {.map = file, .map_size = size, .rules = rules, .teams = two_teams(players), .seed = seed});
  if (scenario && file.empty()) scenario->map_name = "generated";
  return scenario;
}

ExitStatus run_balance(const Arguments& arguments) {
  const Result<server::SharedRules> rules =
      server::program_modes().rules_in(arguments.text("rules"));
  if (!rules) return fail(rules.error());
  const int matches = arguments.on("quick") ? 1 : arguments.integer<int>("matches");
  std::map<std::string, BalanceStats> by_map;
  BalanceStats all;
  std::string faults, undecided;
  for (Progress progress("matches", matches); all.matches < matches; progress.show(all.matches)) {
    Result<server::Scenario> planned = plan_balance_match(arguments, *rules, all.matches);
    if (!planned) return fail(planned.error());
    const auto scenario = std::make_shared<const server::Scenario>(std::move(*planned));
    const CpuTimer timer;
    const Result<server::Trial> trial = server::play_trial(scenario);
    if (!trial) return fail(scenario->map_name + ": " + trial.error());
    for (BalanceStats* stats : {&by_map[scenario->map_name], &all})
      stats->add(*scenario, *trial, timer.elapsed_ms());
    if (trial->outcome.reason != "victory") {
      undecided += fmt::format("No victory on {} with seed {}: {}\n", scenario->map_name,
                               scenario->seed, trial->outcome.reason);
    }
    if (!trial->broken.empty())
      faults +=
          fmt::format("\n  {}, seed {}, {}", scenario->map_name, scenario->seed, trial->broken);
  }
  Table table("Skirmishes among bots, with the invariants checked on every tick",
              {"map", "matches", "victories", "team 1", "team 2", "invariant failures", "minutes",
               "orders rejected, %", "CPU s"});
  for (const auto& [name, stats] : by_map) table.add(stats.row(name));
  table.add(all.row("all"));
  table.print();
  fmt::print("{}", undecided);
  if (!faults.empty()) return fail("an invariant was broken:" + faults);
  return {};
}

}  // namespace

Command balance_suite() {
  return {.name = "balance",
          .summary = "Seeded skirmishes among bots: who wins, and whether anything breaks",
          .settings = {{.name = "map",
                        .help = "Play every second match on these maps, in rotation",
                        .kind = Kind::Path,
                        .repeats = true},
                       {"rules", "A rules file to try", Kind::Path},
                       integer_setting("matches", "How many matches to play", "50", 1, 100'000),
                       integer_setting("team-size", "Bots in each of the two teams", "1", 1, 4),
                       integer_setting("map-size", "Side of generated maps, in cells", "192",
                                       maps::kMinGeneratedSide, maps::kMaxMapSide),
                       seed_setting()},
          .run = run_balance};
}

}  // namespace tickmarch::tools
