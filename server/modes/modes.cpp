#include "tickmarch/server/modes/modes.h"

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::server {

ModeRegistry built_in_modes() {
  ModeRegistry modes(sandbox_mode(), default_rules());
  (void)modes.add(skirmish::skirmish_mode());
  return modes;
}

ModeRegistry& program_modes() {
  static ModeRegistry modes = built_in_modes();
  return modes;
}

}  // namespace tickmarch::server
