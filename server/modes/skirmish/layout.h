// The orders, fields and choice that the rules add to a skirmish, and where they are in a mode's
// lists, which may have the mode's own before them.
#pragma once

#include <span>
#include <string>

#include "tickmarch/server/skirmish.h"

namespace tickmarch::skirmish {

// For ModeInfo::fit_to_rules.
void add_what_rules_define(game::ModeInfo& mode, const game::Rules& rules);

// Each is an index into its list. Those that the rules do not call for have no meaning.
class Layout {
 public:
  // It refers to the rules.
  Layout(const game::Rules& rules, const game::ModeInfo& mode);

  // The index of the ability that an order of that kind uses, if it does.
  std::optional<int> ability_of(game::OrderKind kind) const {
    const int index = static_cast<int>(kind) - static_cast<int>(order_for(0));
    return index >= 0 && index < std::ssize(rules_->abilities) ? std::optional(index)
                                                               : std::nullopt;
  }
  game::OrderKind order_for(int ability) const { return game::own_order(first_ability_ + ability); }
  // Whether the kind is one that a mode has added to the skirmish.
  bool is_modes_own(game::OrderKind kind) const {
    return kind >= game::own_order(kOrders) && !ability_of(kind);
  }

  // Player fields.
  int stock(int resource) const { return resource == 0 ? Gold : second_resource_ + resource - 1; }
  int upgrades() const { return upgrades_; }
  // Unit fields.
  int carrying() const { return carrying_; }
  int ready_at() const { return ready_at_; }
  // A choice.
  int faction() const { return faction_; }

 private:
  const game::Rules* rules_;
  int first_ability_, second_resource_, upgrades_, carrying_, ready_at_, faction_;
};

}  // namespace tickmarch::skirmish
