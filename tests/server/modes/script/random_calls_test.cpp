#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/modes/script/api/bindings.h"
#include "tickmarch/server/modes/script/script.h"
#include "tickmarch/tests/server/modes/script/proving_ground.h"
#include "tickmarch/tests/server/modes/script/random_script.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::script {
namespace {

TEST(RandomScripts, CallEveryBindingAndPlayAlikeAfterALoad) {
  const char* const asked = std::getenv("SCRIPT_COUNT");
  const int count = asked != nullptr ? std::stoi(asked) : 200;
  std::set<std::string> never_returned;
  for (const Binding& binding : all_bindings()) {
    never_returned.insert(std::string(binding.table) + "." + std::string(binding.name));
  }
  const auto note_call = [&](std::string_view line) {
    never_returned.erase(std::string(line.substr(line.rfind(' ') + 1)));
  };
  for (int seed = 0; seed < count; ++seed) {
    Random random(seed);
    const std::string text = random_script([&](int bound) { return random.below(bound); });
    const testing::ScratchFolder folder;
    const Result<void> played = load_mode(folder.write("mode.lua", text), {note_call})
                                    .and_then(plan_on_proving_ground)
                                    .and_then([](const server::Scenario& plan) {
                                      return play_beside_a_loaded_copy(plan, 40);
                                    });
    ASSERT_TRUE(played) << "seed " << seed << ": " << played.error() << "\n" << text;
  }
  EXPECT_THAT(never_returned, ::testing::IsEmpty());
}

}  // namespace
}  // namespace tickmarch::script
