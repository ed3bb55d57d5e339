// Finds the units that an action such as "attack enemy" may aim at.
#pragma once

#include <array>
#include <compare>
#include <vector>

#include "tickmarch/server/training/kd_tree.h"
#include "tickmarch/server/training/sight.h"

namespace tickmarch::training {

// Whether an order may have a target mostly depends on the target's type, and on whether it is in
// sight or only remembered. So the targets are grouped by those, and each group offers its best.
class Targets {
 public:
  // The lowest is the best.
  struct Candidate {
    std::int64_t health;  // its share of its type's, if that counts
    std::int64_t away;    // squared
    game::UnitId unit;

    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  // Call it whenever the match has stepped.
  void forget() { is_filled_ = {}; }
  // For the unit in that slot, the best first. Valid until the next call.
  std::span<const Candidate> candidates(const Sight& sight, std::uint32_t slot,
                                        const Action& action);

 private:
  struct Group {
    std::uint8_t type;
    KdTree tree;
  };
  struct Groups {
    std::vector<Group> list;
    std::vector<std::int16_t> index;  // by 2 * type + is_remembered; -1 for none
  };

  std::span<Group> groups_of(const Sight& sight, Relation relation);

  // Both by Relation + 1.
  std::array<Groups, 3> groups_;
  std::array<bool, 3> is_filled_{};
  std::vector<Candidate> found_;
};

}  // namespace tickmarch::training
