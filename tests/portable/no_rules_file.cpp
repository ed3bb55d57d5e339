// Stands in for the reader of rules files, which the melee does not call.
#include "tickmarch/server/game/rules/rules_file.h"

tickmarch::server::SharedRules tickmarch::server::default_rules() { return nullptr; }
