// How a skirmish bot uses abilities. It cannot know what one does, so it goes by its aim, and uses
// each as soon as an enemy is near.
#pragma once

#include "tickmarch/server/modes/bots/blackboard.h"

namespace tickmarch::server::bots {

// Takes those that it gives an order out of now.fighters.
void use_abilities(Blackboard& now);

}  // namespace tickmarch::server::bots
