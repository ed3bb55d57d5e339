// The discrete actions that an agent picks for each of its units, and their names. See
// docs/training.md.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::training {

inline constexpr std::size_t kMaxActions = 4096;

// What a unit's owner is to the agent. Observations carry these values.
enum class Relation : std::int8_t { Enemy = -1, Neutral = 0, Friend = 1 };

// An order, with a rule that finds its place or its target.
struct Action {
  enum class Aim : std::uint8_t { Nothing, Direction, Nearest, Weakest, Row };

  std::string name;
  std::optional<sim::OrderKind> kind;  // none for "wait"
  std::vector<std::uint8_t> data;
  Aim aim = Aim::Nothing;
  Vec2 direction;                       // for Direction
  Relation relation = Relation::Enemy;  // for Nearest and Weakest
  std::uint32_t row = 0;                // for Row

  bool has_target() const { return aim > Aim::Direction; }
};

// The names of all that the match's mode and rules are known to offer.
std::vector<std::string> default_action_names(const server::Simulation& simulation);

// A mask comes from asking the game about each order. To ask less often, this knows which actions a
// type can never take, and which get the same answer for all units of a type.
class ActionTable {
 public:
  struct OfType {
    std::vector<std::uint16_t> shared;    // one unit that is on the map answers for all
    std::vector<std::uint16_t> separate;  // each unit must ask
  };

  // `row_count` is of the observation, whose rows an action may name.
  static Result<ActionTable> create(const server::Simulation& simulation,
                                    std::span<const std::string> names, std::uint32_t row_count);

  std::span<const Action> actions() const { return actions_; }
  const OfType& of_type(std::uint8_t type) const { return of_type_[type]; }
  // The first shared action that always gets the same answer, as a move does in any direction.
  std::uint16_t answered_by(std::uint16_t action) const { return answered_by_[action]; }
  // Whether units that take it on the same target can be given one order.
  bool can_merge(std::uint16_t action) const { return can_merge_[action] != 0; }

 private:
  std::vector<Action> actions_;
  std::vector<OfType> of_type_;
  std::vector<std::uint16_t> answered_by_;
  std::vector<std::uint8_t> can_merge_;
};

// The index of the unit field "health", if the mode has one.
std::optional<std::size_t> health_field(const game::ModeInfo& mode);

}  // namespace tickmarch::training
