#include "tickmarch/server/modes/bots/economy.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

using namespace skirmish;

// How far a mine may be from its depot, in a straight line and on foot.
constexpr Coord kMineReach = 14 * kCell, kMineWalk = 24 * kCell;
// A worker walks this much further to a mine that has one worker fewer.
constexpr std::int64_t kWalkPerWorker = 64 * kCell;
constexpr int kWorkersPerDigger = 2;  // the other is carrying

bool can_make(const Entity& maker, std::uint8_t type) {
  return std::ranges::count(maker.traits->makes, type) > 0;
}

bool serves(Walks& walks, const Entity& building, const Entity& mine) {
  return building.traits->depot && (building.traits->resources >> mine.traits->resource & 1) != 0 &&
         within(building.at, mine.at, kMineReach) &&
         walks.cost(site_of(building), site_of(mine), kMineWalk);
}

// Whether it trains fighters that can get about on the ground that it stands on.
bool is_producer(const Blackboard& now, std::uint8_t type) {
  return std::ranges::any_of(now.rules.traits[type].makes, [&](std::uint8_t made) {
    const game::Traits& traits = now.rules.traits[made];
    return traits.weapon && traits.carries == 0 && now.costs(made)[maps::kPlain] != 0;
  });
}

// The type with the least key among those that the workers can build at present.
template <class KeyOf>
std::optional<std::uint8_t> choose(const Blackboard& now, KeyOf key) {
  if (now.workers.empty()) return std::nullopt;
  const std::uint8_t* type = min_by(now.workers.front().traits->makes, [&](std::uint8_t each) {
    return now.unlocked(each) && !now.lacks_source_of(now.rules.traits[each].price)
               ? key(each, now.rules.traits[each])
               : Key();
  });
  return type != nullptr ? std::optional(*type) : std::nullopt;
}

}  // namespace

void Economy::think(Blackboard& now, Territory& territory) {
  update_plans(now, territory.walks());
  harvesters_.assign(now, territory);
  assign_workers(now, territory.walks());
  finish_abandoned(now, territory.walks());
  build_supply(now, territory);
  train_workers(now);
  if (now.difficulty.expands) expand(now, territory);
  build_for_technology(now, territory);
  build_producers(now, territory);
}

bool Economy::fits(const Blackboard& now) const {
  return failed_searches_ >= 0 && std::ranges::all_of(plans_, [&](const Plan& plan) {
           return plan.type < now.rules.types.size() && now.contains(cell_of(plan.site));
         });
}

void Economy::update_plans(Blackboard& now, Walks& walks) {
  std::erase_if(plans_, [&](const Plan& plan) {
    const auto worker = std::ranges::find(now.workers, plan.worker, &Entity::id);
    const bool dropped = worker == now.workers.end() ||
                         (worker->fields[Doing] != Building && now.seconds > plan.ordered_s + 1);
    return dropped || any_within(now.buildings, plan.site, kCell);
  });
  for (const Plan& plan : plans_) now.purse.spend(now.rules.traits[plan.type].price);
  own_mines_ = now.mines;
  std::erase_if(own_mines_, [&](const Entity& mine) {
    return std::ranges::none_of(now.buildings, [&](const Entity& own) {
      return own.finished() && serves(walks, own, mine);
    });
  });
  now.gathered = 0;
  for (const Entity& mine : own_mines_)
    now.gathered |= static_cast<std::uint8_t>(1U << mine.traits->resource);
}

void Economy::assign_workers(Blackboard& now, Walks& walks) {
  const auto has_depot = [](const Entity& own) { return own.traits->depot && own.finished(); };
  if (now.mines.empty() || std::ranges::none_of(now.buildings, has_depot)) return;
  std::map<game::UnitId, int> crew;
  std::map<game::UnitId, game::UnitId> still;
  for (const Entity& worker : now.workers) {
    if (worker.fields[Doing] != Gathering || harvesters_.employs(worker.id)) continue;
    const auto digging = static_cast<game::UnitId>(worker.fields[Target]);
    const auto known = mine_of_.find(worker.id);
    if (digging == game::kNoUnit && known == mine_of_.end()) continue;
    ++crew[still[worker.id] = digging != game::kNoUnit ? digging : known->second];
  }
  mine_of_ = std::move(still);
  const auto is_needless = [&](game::UnitId id) {
    const auto mine = std::ranges::find(own_mines_, id, &Entity::id);
    return mine != own_mines_.end() && now.has_plenty_of(mine->traits->resource);
  };
  for (const Entity& worker : now.workers) {
    const auto known = mine_of_.find(worker.id);
    const bool is_free = worker.idle() || harvesters_.has_released(worker.id) ||
                         (known != mine_of_.end() && is_needless(known->second));
    if (harvesters_.employs(worker.id) || (!is_free && known == mine_of_.end())) continue;
    // Move a busy worker only from a crowded mine to one that clearly needs more workers.
    const Entity* mine = walks.nearest({worker.at}, own_mines_, site_of, [&](const Entity& each) {
      const int full = each.traits->diggers * kWorkersPerDigger;
      const bool wanted = is_free || (crew[known->second] > full && crew[each.id] < full - 1);
      const bool is_able = (worker.traits->resources >> each.traits->resource & 1) != 0;
      // Gold buys the most, so other mines get their workers later.
      const int rank = each.traits->resource == 0 ? crew[each.id] : 3 * crew[each.id] + 4;
      return wanted && is_able && !is_needless(each.id) ? Key(rank * kWalkPerWorker) : Key();
    });
    if (mine == nullptr && worker.idle()) mine = walks.nearest({worker.at}, now.mines);
    if (mine == nullptr) continue;
    if (!is_free) --crew[known->second];
    now.order(kGather, {worker.id}, mine->at).target = mine->id;
    ++crew[mine_of_[worker.id] = mine->id];
  }
}

void Economy::train_workers(Blackboard& now) const {
  int wanted = (now.mines.empty() ? 0 : 2) + harvesters_.workers_wanted();
  for (const Entity& mine : own_mines_) wanted += mine.traits->diggers * kWorkersPerDigger;
  wanted = std::min({wanted, now.difficulty.workers, now.rules.max_supply / 4 + 1}) -
           static_cast<int>(now.workers.size());
  for (const Entity& building : now.buildings) {
    for (const std::uint8_t type : building.traits->makes) {
      const game::Traits& traits = now.rules.traits[type];
      if (traits.carries == 0 || !building.finished() || !now.unlocked(type) || wanted-- <= 0)
        continue;
      if (building.fields[Training] != 0 || now.supply + traits.supply > now.supply_limit) break;
      if (!now.purse.spend(traits.price)) return;
      now.supply += traits.supply;
      now.order(kTrain, {building.id}).data = {type};
      break;
    }
  }
}

void Economy::finish_abandoned(Blackboard& now, Walks& walks) {
  for (const Entity& building : now.buildings) {
    const auto is_on_it = [&](const Entity& worker) {
      return worker.fields[Doing] == Building &&
             (static_cast<game::UnitId>(worker.fields[Target]) == building.id ||
              worker.fields[Target] == -1);
    };
    if (building.finished() || std::ranges::any_of(now.workers, is_on_it)) continue;
    if (const Entity* worker = free_builder(now, walks, building.type, site_of(building))) {
      now.order(kRepair, {worker->id}, building.at).target = building.id;
      return;
    }
  }
}

void Economy::build_supply(Blackboard& now, Territory& territory) {
  int planned = 0, headroom = 2;
  for (const Plan& plan : plans_) planned += now.rules.traits[plan.type].houses;
  for (const Entity& building : now.buildings) {
    planned += building.traits->houses;
    if (!building.traits->makes.empty()) headroom += 2;
  }
  if (planned >= std::min(now.rules.max_supply, now.supply + headroom)) return;
  const auto type = choose(now, [](std::uint8_t, const game::Traits& traits) {
    return traits.houses > 0 ? Key(std::int64_t{worth_of(traits.price)} * 100 / traits.houses)
                             : Key();
  });
  if (type) build_at_home(now, territory, *type);
}

void Economy::expand(Blackboard& now, Territory& territory) {
  constexpr int kRunningLow = 3000;
  const auto type = choose(now, [](std::uint8_t, const game::Traits& traits) {
    return traits.depot && (traits.resources & 1) != 0 ? Key(worth_of(traits.price)) : Key();
  });
  if (expand_at_s_ == 0) expand_at_s_ = now.seconds + now.random.between(180, 480);
  const auto is_rich = [](const Entity& mine) {
    return mine.traits->resource == 0 && mine.fields[Load] > kRunningLow;
  };
  const auto rich = std::ranges::count_if(own_mines_, is_rich);
  const bool due = rich == 0 || (now.seconds >= expand_at_s_ && rich < 4);
  if (!type || !due || std::ranges::count(plans_, *type, &Plan::type) > 0) return;
  const Entity* mine =
      territory.walks().nearest(territory.home(), now.mines, site_of, [&](const Entity& each) {
        const auto serves_it = [&](const Entity& own) {
          return serves(territory.walks(), own, each);
        };
        const bool taken = std::ranges::any_of(now.buildings, serves_it) ||
                           std::ranges::any_of(now.allied_buildings, serves_it) ||
                           any_within(now.enemy_buildings, each.at, 2 * kMineReach);
        return taken ? Key() : Key(0);
      });
  if (mine == nullptr) return;
  const auto site = territory.find_site(now, *type, site_of(*mine), 5, 11, 1);
  if (!site) return;
  if (build(now, territory.walks(), *type, *site))
    expand_at_s_ = now.seconds + now.random.between(120, 300);
}

void Economy::build_producers(Blackboard& now, Territory& territory) {
  int producers = 0, towers = 0;
  for (std::size_t index = 0; index < now.rules.types.size(); ++index) {
    const auto type = static_cast<std::uint8_t>(index);
    if (now.rules.types[type].size == 0) continue;
    if (is_producer(now, type)) producers += count(now, type);
    if (now.rules.traits[type].weapon) towers += count(now, type);
  }
  const bool fortify = towers < (now.has_rivals() ? producers / 4 : 2 * producers);
  const auto choose_among = [&](bool armed) {
    return choose(now, [&](std::uint8_t each, const game::Traits& traits) {
      const bool wanted = armed ? traits.weapon.has_value() : is_producer(now, each);
      return wanted ? Key((2 * count(now, each) + 1) * std::int64_t{worth_of(traits.price)})
                    : Key();
    });
  };
  std::optional<std::uint8_t> type = choose_among(fortify);
  if (!type) type = choose_among(false);
  if (!type || producers >= now.difficulty.producers || now.supply >= now.rules.max_supply) return;
  // Gold that piles up means that there are too few places to spend it.
  const bool overdue = producers <= static_cast<int>(now.workers.size()) / 8 - 1;
  game::Price plenty = now.rules.traits[*type].price;
  plenty[0] += 60 * producers;
  const bool rich = plans_.empty() && now.purse.affords(plenty);
  if (overdue || rich) build_at_home(now, territory, *type);
}

// One of each building that is no producer, but researches or is needed for something.
void Economy::build_for_technology(Blackboard& now, Territory& territory) {
  constexpr std::size_t kLeastFighters = 4;
  if (now.fighters.size() < kLeastFighters) return;
  const auto type = choose(now, [&](std::uint8_t each, const game::Traits& traits) {
    const bool is_needed = std::ranges::any_of(now.rules.traits, [&](const game::Traits& other) {
      return std::ranges::count(other.needs, each) > 0;
    });
    const bool wanted = (is_needed || !traits.researches.empty()) && !is_producer(now, each);
    return wanted && count(now, each) == 0 ? Key(worth_of(traits.price)) : Key();
  });
  if (type) build_at_home(now, territory, *type);
}

int Economy::count(const Blackboard& now, std::uint8_t type) const {
  return static_cast<int>(std::ranges::count(now.buildings, type, &Entity::type) +
                          std::ranges::count(plans_, type, &Plan::type));
}

const Entity* Economy::free_builder(const Blackboard& now, Walks& walks, std::uint8_t type,
                                    Site near) const {
  const auto handicap = [&](const Entity& worker) {
    const bool taken = worker.fields[Doing] == Building ||
                       std::ranges::count(plans_, worker.id, &Plan::worker) > 0;
    return taken || !can_make(worker, type) ? Key() : Key(0);
  };
  return walks.nearest(near, now.workers, site_of, handicap, Walks::Way::In);
}

void Economy::build_at_home(Blackboard& now, Territory& territory, std::uint8_t type) {
  const game::Price& price = now.rules.traits[type].price;
  if (!now.purse.affords(price)) return (void)now.purse.spend(price);
  const int reach =
      16 + static_cast<int>(now.buildings.size()) / 2 + 2 * std::min(failed_searches_, 20);
  const int margin = failed_searches_ < 5 ? 2 : failed_searches_ < 20 ? 1 : 0;
  const auto site = territory.find_site(now, type, territory.home(), 7, reach, margin);
  failed_searches_ = site ? failed_searches_ / 2 : failed_searches_ + 1;
  if (site) build(now, territory.walks(), type, *site);
}

bool Economy::build(Blackboard& now, Walks& walks, std::uint8_t type, Vec2 site) {
  const Entity* worker = free_builder(now, walks, type, {site});
  const auto is_close = [&](const Plan& other) { return within(other.site, site, 8 * kCell); };
  if (worker == nullptr || std::ranges::any_of(plans_, is_close)) return true;
  if (!now.purse.spend(now.rules.traits[type].price)) return false;
  now.order(kBuild, {worker->id}, site).data = {type};
  plans_.push_back({worker->id, type, site, now.seconds});
  return true;
}

}  // namespace tickmarch::server::bots
