// What a skirmish bot knows of the map. A distance field from its home says which
// cells it could reach if there were no buildings, and Walks measures the way as it is now. A
// coarse grid of sectors records when each was last visited, for scouting.
#pragma once

#include "tickmarch/server/modes/bots/walks.h"

namespace tickmarch::server::bots {

class Territory {
 public:
  static constexpr int kNeverSeen = -1'000'000;
  struct Sector {
    Vec2 spot;  // its reachable cell nearest the middle; zero if it has none
    int seen_s = kNeverSeen, sent_s = kNeverSeen;
    bool likely = false;  // to hold a base, since a mine or an enemy building is in or beside it

    static void fields(auto& self, auto& archive) {
      remember(archive, self.spot, self.seen_s, self.sent_s, self.likely);
    }
  };

  // All that lasts from one thought to the next.
  struct Memory {
    Site home;
    HomeField::Memory field;
    std::vector<Sector> sectors;

    static void fields(auto& self, auto& archive) { archive(self.home, self.field, self.sectors); }
    // Whether what was loaded can be of this match.
    bool fits(const Blackboard& now) const;
  };

  // It keeps a reference to the blackboard, and surveys the first slice of the map.
  Territory(const Blackboard& now, Site home, const maps::Costs& costs);
  Territory(const Blackboard& now, Memory memory);
  Territory(const Territory&) = delete;
  Territory& operator=(const Territory&) = delete;

  // Learns of one more slice of the map. What it has not reached yet counts as cut off.
  void survey();
  bool is_surveyed() const { return field_.is_complete(); }
  // As Walks::end_attempt(). If the attempt has failed, the scouts that it sent are forgotten.
  bool end_attempt();

  Memory memory() const { return {home_, field_.memory(), sectors_}; }
  Walks& walks() { return walks_; }
  const Walks& walks() const { return walks_; }
  Site home() const { return home_; }
  // Steps from home; negative where there is no way.
  int steps_to(Vec2 at) const { return field_.steps_to(cell_of(at)); }
  // The place so many steps from home, on the way to `goal`.
  Vec2 toward(Vec2 goal, int steps) const;

  void mark_explored(const Blackboard& now);
  bool has_seen(Vec2 at) const;
  // Whether every sector that can be reached has been visited, or has had a scout sent to it.
  bool all_explored() const;
  // Picks the sector to scout next, by distance and by time since a visit, and counts it as visited
  // so that other scouts go elsewhere.
  Vec2 next_to_explore(const Blackboard& now, Vec2 from);

  // A free site between those distances from `anchor`, with room to walk round it.
  std::optional<Vec2> find_site(const Blackboard& now, std::uint8_t type, Site anchor,
                                int least_cells, int most_cells, int margin);

 private:
  std::size_t sector_of(Vec2 at) const;
  bool is_clear(const Blackboard& now, std::uint8_t type, Vec2 site, int margin) const;

  int width_, height_, sectors_across_;
  Site home_;
  HomeField field_;
  std::vector<Sector> sectors_;
  std::vector<std::pair<Sector*, int>> sent_;  // in this attempt, each with its earlier sent_s
  Walks walks_;
};

}  // namespace tickmarch::server::bots
