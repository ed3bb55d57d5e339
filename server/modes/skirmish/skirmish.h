// The built-in game, and the numbers that its clients need. See docs/skirmish.md.
#pragma once

#include "tickmarch/server/mode.h"

namespace tickmarch::skirmish {

game::ModeInfo skirmish_mode();

// Each list here is in the order of its names in skirmish_mode(). Add only at the end.
inline constexpr game::OrderKind kAttack = game::own_order(0), kAttackMove = game::own_order(1),
                                 kGather = game::own_order(2), kBuild = game::own_order(3),
                                 kRepair = game::own_order(4), kTrain = game::own_order(5),
                                 kCancel = game::own_order(6), kRally = game::own_order(7);

inline constexpr game::EventKind kTrained = game::own_notice(0), kBuilt = game::own_notice(1),
                                 kAttacked = game::own_notice(2), kNoRoom = game::own_notice(3),
                                 kNoGold = game::own_notice(4), kNoMine = game::own_notice(5);

// These are plain enums because they are indices.
enum UnitField : std::uint8_t {
  Health,
  Target,
  Shots,
  Unbuilt,
  Load,   // "gold"
  Doing,  // "activity"
  Training,
  Progress,
  Queue,
  RallyX,
  RallyY,
};
inline constexpr int kUnitFields = RallyY + 1;

enum PlayerField : std::uint8_t {
  Gold,
  Supply,
  SupplyLimit,
  Army,
  Workers,
  Gathered,
  Spent,
  Trained,
  Built,
  Kills,
  Losses,
  Score,
};
inline constexpr int kPlayerFields = Score + 1;

// The values of the field Doing.
enum Activity : std::uint8_t { Idle, Moving, Attacking, Gathering, Building, Holding };

inline constexpr int kMaxTraining = 5;  // in one building's queue

}  // namespace tickmarch::skirmish

namespace tickmarch::server {
using skirmish::skirmish_mode;
}
