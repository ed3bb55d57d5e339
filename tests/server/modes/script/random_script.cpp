#include "tickmarch/tests/server/modes/script/random_script.h"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <vector>

#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/modes/script/api/bindings.h"

namespace tickmarch::script {
namespace {

constexpr std::string_view kPreamble = R"(
local function U(n)
  local all = game.units()
  return all[n % math.max(#all, 1) + 1] or 0
end
state.turn, state.depth = 0, 0
local mode = { name = "random", orders = { "own" }, notices = { "note" }, effects = { "flash" },
  unit_fields = { "mana", { name = "friend", is_unit = true } }, player_fields = { "points" },
  sides = { "creeps" }, choices = { { name = "colour", options = { "red", "blue" } } } }
function mode.start()
  for i = 0, 11 do
    game.spawn(i % 3 + 1, ({ "soldier", "soldier", "mage", "bird" })[i % 4 + 1], { x = 12 + i / 2, y = 13 })
  end
  game.spawn(1, "door", { x = 15, y = 16 })
end
)";

// What each type may be. In these, <Type> stands for any value of that type.
const std::map<std::string, std::vector<std::string>, std::less<>> kSamples = {
    {"Unit", {"U(<byte>)"}},
    {"Units",
     {"<Unit>", "{ <Unit> }", "{ <Unit>, <Unit>, <Unit> }", "game.units { player = <Player> }"}},
    {"Player", {"1", "2", "1", "2", "'creeps'", "'neutral'"}},
    {"Team", {"1", "2", "3"}},
    {"Team[]", {"{}", "{ <Team> }", "{ 0, 1, 2, 3 }"}},
    {"Type", {"'soldier'", "'mage'", "'bird'", "'hall'", "'door'", "'mine'"}},
    {"Cells", {"0", "0.3", "4", "<byte> / 8", "math.huge"}},
    {"Seconds", {"0", "0.2", "1", "math.huge"}},
    {"coordinate",
     {"<byte> / 11", "<byte> / 11", "<byte> / 11", "<byte> / 11", "-1", "32", "8192", "-8192"}},
    {"Vector", {"{ x = <coordinate>, y = <coordinate> }"}},
    {"Where", {"<Unit>", "<Vector>", "<MapObject>", "{ x = 3, y = 4, height = <coordinate> }"}},
    {"Where[]", {"{ <Where> }", "{ <Where>, <Where> }", "{}"}},
    {"MapObject", {"game.map_object(7)"}},
    {"Goal[]",
     {"{ { at = <Where> } }",
      "{ { at = <Where>, to = <Where>, min_distance = <Cells>, max_distance = <Cells> } }"}},
    {"OrderKind", {"'move'", "'stop'", "'hold'", "'patrol'", "'follow'", "'formation'", "'own'"}},
    {"Order",
     {"{ kind = <OrderKind>, units = <Units>, to = <Where>, target = <Unit>, queued = <boolean> }",
      "{ kind = K[<byte> % #K + 1], units = <Unit>, to = <Where>, target = <Unit>, type = <Type> }",
      "{ kind = <OrderKind>, units = <Units>, player = <Player>, to = <Where>, facing = <Vector> "
      "}"}},
    {"Query",
     {"{ near = <Where>, radius = <Cells>, enemies_of = <Player> }",
      "{ near = <Where>, radius = <Cells>, inside = <MapObject>, type = <Type>, seen_by = <Team> }",
      "{ near = <Where>, radius = <Cells>, busy = <boolean>, in_horde = <boolean> }"}},
    {"Effect",
     {"{ kind = 'flash', from = <Where> }",
      "{ kind = 'flash', from = <Where>, to = <Where>, seconds = <Seconds>, values = { <number> } "
      "}"}},
    {"Outcome", {"{ reason = 'draw' }", "{ reason = 'victory', winners = { 2 } }"}},
    {"UnitField", {"'mana'", "'mana'", "F[<byte> % #F + 1]"}},
    {"PlayerField", {"'points'", "P[<byte> % #P + 1]"}},
    {"Notice", {"'note'"}},
    {"ChoiceName", {"'colour'"}},
    {"Resource", {"'gold'", "'wood'"}},
    {"Upgrade", {"'boots'"}},
    {"boolean", {"true", "false"}},
    {"integer", {"1", "2", "3", "15"}},
    {"number", {"0", "7", "<byte>", "2147483647"}},
    {"string", {"'T'", "'W'"}},
    {"string|integer", {"'camp'", "7", "8"}},
    {"'block'|'vacate'|'clear'|'paint'", {"'block'", "'vacate'", "'clear'", "'paint'"}},
    {"junk",
     {"nil", "-1", "0", "4294967294", "math.mininteger", "-2147483648", "0 / 0", "1e300", "''",
      "{}", "{ {} }", "print", "state", "<Unit> + 1048576", "255", "16"}}};

constexpr std::string_view kPlainNames = R"(
local K, F, P = { "own", "surrender" }, { "friend" }, { "points" }
)";
constexpr std::string_view kSkirmishNames = R"(
mode.base = "skirmish"
local K = { "attack", "attack_move", "gather", "build", "repair", "train", "cancel", "rally",
  "research", "board", "unload", "lock", "slow" }
local F = { "health", "unbuilt", "gold", "activity", "training", "queue", "rally_x" }
local P = { "gold", "supply", "army", "score", "wood" }
)";

class ScriptWriter {
 public:
  explicit ScriptWriter(const std::function<int(int)>& draw) : draw_(draw) {}

  std::string write() {
    std::string text(kPreamble);
    text += on_skirmish_ ? kSkirmishNames : kPlainNames;
    text += fmt::format("mode.fog = {}\n", value_of("boolean"));
    text += hook("tick", 40) + hook("order", 4) + hook("order_began", 3) + hook("event", 3);
    if (on_skirmish_) text += hook("damage", 3) + hook("died", 3) + hook("ability_used", 2);
    return text + hook("finish", 1) + "return mode\n";
  }

 private:
  std::string value_of(std::string_view type) {
    if (type.ends_with('?')) {
      return draw_(3) == 1 ? "nil" : value_of(type.substr(0, type.size() - 1));
    }
    if (type == "byte") return std::to_string(draw_(256));
    const std::vector<std::string>& samples = kSamples.at(std::string(type));
    std::string text = samples[draw_(static_cast<int>(samples.size()))];
    for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<')) {
      const std::size_t size = text.find('>', at) - at;
      text.replace(at, size + 1, value_of(text.substr(at + 1, size - 1)));
    }
    return text;
  }

  std::string call() {
    const std::span<const Binding> bindings = all_bindings();
    const Binding& binding = bindings[draw_(static_cast<int>(bindings.size()))];
    if (binding.table == "skirmish" && !on_skirmish_) return "";
    std::string arguments;
    for (const Parameter& parameter : binding.parameters) {
      arguments += arguments.empty() ? "" : ", ";
      arguments += value_of(draw_(100) == 99 ? "junk" : parameter.type);
    }
    return fmt::format("state.last = {0}.{1}({2}) print('{0}.{1}')", binding.table, binding.name,
                       arguments);
  }

  // Each time, it makes two of its calls. Hooks that set each other off stop at some depth.
  std::string hook(std::string_view name, int cases) {
    std::string text = fmt::format(
        "function mode.{}()\n  if state.depth > 2 then return end\n"
        "  state.turn, state.depth = state.turn + 1, state.depth + 1\n"
        "  local case = state.turn % {}\n",
        name, cases);
    for (int i = 0; i < cases; ++i) {
      const std::string first = call();
      text += fmt::format("  if case == {} then {} {} end\n", i, first, call());
    }
    return text + "  state.depth = state.depth - 1\nend\n";
  }

  const std::function<int(int)>& draw_;
  bool on_skirmish_ = draw_(2) == 1;
};

// The hash after the step, or the place of its error. Of two faults in one table, either may be
// named.
std::string step_with_an_order(server::Simulation& simulation) {
  const game::Game& game = simulation.game();
  sim::TickInput input;
  if (game.tick() % 3 == 0 && !game.units().empty()) {
    const game::UnitId unit = game.units()[game.tick() % game.units().size()];
    input.orders.push_back({.player = static_cast<sim::PlayerId>(1 + game.tick() % 2),
                            .units = {unit},
                            .to = {centre_of({14, 13})}});
  }
  try {
    simulation.step(input);
  } catch (const std::exception& error) {
    const std::string message = error.what();
    return "an error in " + message.substr(0, message.find(": "));
  }
  return std::to_string(simulation.hash().whole);
}

}  // namespace

std::string random_script(const std::function<int(int)>& draw) {
  return ScriptWriter(draw).write();
}

Result<void> play_beside_a_loaded_copy(const server::Scenario& plan, int ticks) {
  const auto scenario = std::make_shared<const server::Scenario>(plan);
  Result<server::Simulation> match = server::Simulation::create(scenario);
  Result<server::Simulation> copy = fail("none yet");
  for (int tick = 0; match && !match->outcome() && tick < ticks; ++tick) {
    if (tick % 8 == 0) copy = server::Simulation::load(scenario, match->save());
    if (!copy) return fail(fmt::format("tick {} does not load: {}", tick, copy.error()));
    const std::string one = step_with_an_order(*match), other = step_with_an_order(*copy);
    if (one != other) return fail(fmt::format("at tick {}, {} is not {}", tick, other, one));
    if (one.starts_with("an error")) break;
  }
  return {};
}

}  // namespace tickmarch::script
