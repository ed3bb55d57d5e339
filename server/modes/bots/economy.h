// A bot's workers: who digs where, and what gets built.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/atlas.h"

namespace tickmarch::server::bots {

class Economy {
 public:
  // It leaves in now.gold only what it is not saving for.
  void think(Situation& now, const Atlas& atlas);

 private:
  struct Project {
    game::UnitId worker = 0;
    std::uint8_t type = 0;
    Vec2 site;
    int ordered_s = 0;
  };

  void review(Situation& now);
  void assign_workers(Situation& now);
  void train_workers(Situation& now) const;
  void finish_abandoned(Situation& now);
  void house(Situation& now, const Atlas& atlas);
  void expand(Situation& now, const Atlas& atlas);
  void grow(Situation& now, const Atlas& atlas);

  int count(const Situation& now, std::uint8_t type) const;  // planned ones too
  const Piece* free_builder(const Situation& now, std::uint8_t type, Vec2 near) const;
  void build_at_home(Situation& now, const Atlas& atlas, std::uint8_t type);
  void build(Situation& now, std::uint8_t type, Vec2 site);

  std::vector<Project> projects_;  // ordered, and not yet begun
  Pieces own_mines_;               // beside its depots
  std::map<game::UnitId, game::UnitId> mine_of_;
  int crowding_ = 0;  // searches in a row that found no site
  int expand_at_s_ = 0;
};

}  // namespace tickmarch::server::bots
