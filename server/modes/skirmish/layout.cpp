#include "tickmarch/server/modes/skirmish/layout.h"

#include "tickmarch/server/game/text/find_named.h"

namespace tickmarch::skirmish {
namespace {

constexpr const char *kUpgradesField = "upgrades", *kCarryingField = "carrying",
                     *kReadyAtField = "ready_at", *kFactionChoice = "faction";

}  // namespace

void add_what_rules_define(game::ModeInfo& mode, const game::Rules& rules) {
  for (const game::Ability& ability : rules.abilities) mode.orders.push_back(ability.name);
  mode.player_fields.insert(mode.player_fields.end(), rules.resources.begin() + 1,
                            rules.resources.end());
  if (!rules.upgrades.empty()) mode.player_fields.emplace_back(kUpgradesField);
  if (rules.resources.size() > 1) mode.unit_fields.push_back({kCarryingField});
  if (!rules.abilities.empty()) mode.unit_fields.push_back({.name = kReadyAtField, .secret = true});
  if (rules.factions.empty()) return;
  game::Choice& choice = mode.choices.emplace_back(game::Choice{kFactionChoice});
  for (const game::Faction& faction : rules.factions) choice.options.push_back(faction.name);
}

Layout::Layout(const game::Rules& rules, const game::ModeInfo& mode)
    : rules_(&rules),
      first_ability_(rules.abilities.empty()
                         ? 0
                         : server::find_named(mode.orders, rules.abilities[0].name).value_or(0)),
      second_resource_(rules.resources.size() > 1
                           ? server::find_named(mode.player_fields, rules.resources[1]).value_or(0)
                           : 0),
      upgrades_(server::find_named(mode.player_fields, kUpgradesField).value_or(0)),
      carrying_(
          server::find_named(mode.unit_fields, kCarryingField, &game::Field::name).value_or(0)),
      ready_at_(
          server::find_named(mode.unit_fields, kReadyAtField, &game::Field::name).value_or(0)),
      faction_(server::find_named(mode.choices, kFactionChoice, &game::Choice::name).value_or(0)) {}

}  // namespace tickmarch::skirmish
