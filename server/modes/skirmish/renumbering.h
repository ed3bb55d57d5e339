// Other rules may number their types, upgrades, weapons and resources differently. This finds the
// new number of each by its name, and puts it into the fields and the orders that have the old one.
#pragma once

#include "tickmarch/server/game/text/find_named.h"
#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

// The index in `now` of what is at `index` in `was`; nothing if either lacks it.
template <class Item, class NameOf = std::identity>
std::optional<int> renumbered(const std::vector<Item>& was, const std::vector<Item>& now, int index,
                              NameOf name_of = {}) {
  if (index < 0 || index >= std::ssize(was)) return std::nullopt;
  return server::find_named(now, std::invoke(name_of, was[index]), name_of);
}

std::optional<int> renumbered_type(const Context& ctx, int type);
// Before any unit is registered. A product that the rules have lost is refunded, and health keeps
// its share of the whole.
void renumber_fields(Context& ctx);
// For ModeInfo::migrate_order.
bool renumber_order(Order& order, const game::Rules& was, const game::Rules& now);

}  // namespace tickmarch::skirmish
