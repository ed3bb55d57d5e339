// A skirmish bot's economy manager. It assigns workers to mines, trains more workers, and decides
// what to build and where.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/harvesters.h"

namespace tickmarch::server::bots {

class Economy {
 public:
  // Subtracts from now.purse what it spends, and what it is saving up for.
  void think(Blackboard& now, Territory& territory);

  static void fields(auto& self, auto& archive) {
    remember(archive, self.harvesters_, self.plans_, self.mine_of_, self.failed_searches_,
             self.expand_at_s_);
  }
  // Whether what was loaded can be of this match.
  bool fits(const Blackboard& now) const;

 private:
  // A building that has been ordered, and does not stand yet.
  struct Plan {
    game::UnitId worker = 0;
    std::uint8_t type = 0;
    Vec2 site;
    int ordered_s = 0;

    static void fields(auto& self, auto& archive) {
      archive(self.worker, self.type, self.site, self.ordered_s);
    }
  };

  void update_plans(Blackboard& now, Walks& walks);
  void assign_workers(Blackboard& now, Walks& walks);
  void train_workers(Blackboard& now) const;
  void finish_abandoned(Blackboard& now, Walks& walks);
  void build_supply(Blackboard& now, Territory& territory);
  void expand(Blackboard& now, Territory& territory);
  void build_producers(Blackboard& now, Territory& territory);
  void build_for_technology(Blackboard& now, Territory& territory);

  int count(const Blackboard& now, std::uint8_t type) const;  // planned ones too
  const Entity* free_builder(const Blackboard& now, Walks& walks, std::uint8_t type,
                             Site near) const;
  void build_at_home(Blackboard& now, Territory& territory, std::uint8_t type);
  // False if it is saving up for it.
  bool build(Blackboard& now, Walks& walks, std::uint8_t type, Vec2 site);

  Harvesters harvesters_;
  std::vector<Plan> plans_;
  Entities own_mines_;                            // beside its depots; for one thought
  std::map<game::UnitId, game::UnitId> mine_of_;  // by worker
  int failed_searches_ = 0;                       // for a site; more of them widen the search
  int expand_at_s_ = 0;
};

}  // namespace tickmarch::server::bots
