#include <fmt/core.h>

#include "tickmarch/server/game/rules/movement.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

// Where gold is the only resource, it is a bare number.
std::string price_text(const game::Rules& rules, const game::Price& price) {
  std::string text;
  for (std::size_t i = 0; i < rules.resources.size() && rules.resources.size() > 1; ++i) {
    if (price[i] > 0)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", price[i], rules.resources[i]);
  }
  return text.empty() ? std::to_string(price[0]) : text;
}

void list_upgrades(const game::Rules& rules) {
  Table table("Upgrades", {"name", "number", "cost"});
  for (std::size_t i = 0; i < rules.upgrades.size(); ++i)
    table.add(
        {rules.upgrades[i].name, std::to_string(i), price_text(rules, rules.upgrades[i].price)});
  table.print();
}

void list_types(const game::Rules& rules) {
  Table table("Types", {"name", "number", "cost", "health", "armour", "weapon"});
  for (std::size_t i = 0; i < rules.types.size(); ++i) {
    const game::Traits& traits = rules.traits[i];
    table.add({rules.types[i].name, std::to_string(i), price_text(rules, traits.price),
               std::to_string(traits.health), std::to_string(traits.armour),
               traits.weapon ? rules.weapons[*traits.weapon].name : ""});
  }
  table.print();
}

ExitStatus show_rules(const Arguments& arguments) {
  const Result<server::SharedRules> rules =
      server::program_modes().rules_in(arguments.text("file"));
  if (!rules) return fail(rules.error());
  if (arguments.on("json")) {
    fmt::print("{}\n", server::rules_for_clients((*rules)->json));
  } else if (arguments.has("file")) {
    list_types(**rules);
    if (!(*rules)->upgrades.empty()) list_upgrades(**rules);
  } else {
    fmt::print("{}", server::default_rules_text());
  }
  return {};
}

}  // namespace

Command rules_command() {
  return {.name = "rules",
          .summary = "Print the built-in rules, or check a rules file",
          .details = "Example:\n  tickmarch rules > mine.toml\n  tickmarch rules mine.toml",
          .settings = {file_argument("file", "A rules file to check; its types are listed", false),
                       {"json", "Print the rules as clients get them", Kind::Switch}},
          .run = show_rules};
}

}  // namespace tickmarch::tools
