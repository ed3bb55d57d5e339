// What a bot has left to spend. What it is saving up for counts as spent, so it may be in debt.
#pragma once

#include "tickmarch/server/rules.h"

namespace tickmarch::server::bots {

struct Purse {
  game::Price amounts{};

  // A debt in one resource does not keep it from spending another.
  bool affords(const game::Price& price) const {
    for (int i = 0; i < game::kMaxResources; ++i) {
      if (price[i] > 0 && amounts[i] < price[i]) return false;
    }
    return true;
  }
  // Returns whether it could afford that. If not, it is saving up for it.
  bool spend(const game::Price& price) {
    const bool could = affords(price);
    for (int i = 0; i < game::kMaxResources; ++i) amounts[i] -= price[i];
    return could;
  }
};

}  // namespace tickmarch::server::bots
