#include "tickmarch/server/modes/modes.h"

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/server/modes/script/script.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::server {

ModeRegistry built_in_modes() {
  ModeRegistry modes(sandbox_mode(), default_rules());
  (void)modes.add(skirmish::skirmish_mode());
#ifdef TICKMARCH_LUA
  modes.set_script_loader(
      {[](const auto& file, const auto& print) { return script::load_mode(file, {print}); },
       [](const game::ModeInfo& recorded) { return script::load_recorded_mode(recorded); }});
#endif
  return modes;
}

ModeRegistry& program_modes() {
  static ModeRegistry modes = built_in_modes();
  return modes;
}

}  // namespace tickmarch::server
