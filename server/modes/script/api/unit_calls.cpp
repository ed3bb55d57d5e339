// The calls that read, make, change and remove single units.
#include "tickmarch/server/modes/script/api/binder.h"
#include "tickmarch/server/modes/script/api/skirmish_calls.h"

namespace tickmarch::script {
namespace {

using game::Game;
using std::optional;

constexpr std::int64_t kStepsToChangeAUnit = 60;
constexpr std::int64_t kStepsToChangeAStructure = 2000;  // as for an edit

void charge_for(const Context& context, std::uint8_t type) {
  const bool is_structure = context.game().types()[type].size > 0;
  context.charge(is_structure ? kStepsToChangeAStructure : kStepsToChangeAUnit);
}

OnStack<"integer?"> get_field(const Context& context, Unit unit, UnitField field) {
  const std::int32_t value = context.game().field(unit, field);
  if (context.game().info().unit_fields[field.value].is_unit) {
    push(context, unit_or_nil(static_cast<game::UnitId>(value)));
  } else {
    push(context, value);
  }
  return {lua_gettop(context.lua)};
}

void set_fields(Context& context, const Units& units, UnitField field, OnStack<"number?"> given) {
  std::int32_t value = 0;
  if (context.game().info().unit_fields[field.value].is_unit) {
    const auto unit = read_as<optional<Unit>>(context, given.at, "value");
    value = static_cast<std::int32_t>(unit ? unit->value : game::kNoUnit);
  } else {
    value = read_as<Amount>(context, given.at, "value");
  }
  if (context.belongs_to_skirmish(&game::ModeInfo::unit_fields, field, skirmish::kUnitFields)) {
    check_skirmish_field(field == skirmish::Load, value);
  }
  for (const game::UnitId unit : units.value)
    context.game_to_change().set_field(unit, field, value);
}

void bind_unit_readers(Binder& bind) {
  bind("alive(unit)", "False of a unit that has died, and of nil.",
       [](const Game& game, optional<Unit> unit) { return unit && game.alive(*unit); });
  bind("place_of(unit)", "Where it stands.",
       [](const Game& game, Unit unit) { return game.place_of(unit); });
  bind("owner_of(unit)", "Its player's number.",
       [](const Game& game, Unit unit) { return int{game.owner_of(unit)}; });
  bind("type_of(unit)", "Its type's name.",
       [](const Game& game, Unit unit) { return Type{game.type_of(unit)}; });
  bind("busy(unit)", "Whether it has somewhere to go.",
       [](const Game& game, Unit unit) { return game.busy(unit); });
  bind("speed_of(unit)", "In cells a second.",
       [](const Game& game, Unit unit) { return Distance{game.speed_of(unit)}; });
  bind("sight_of(unit)", "How far it sees.",
       [](const Game& game, Unit unit) { return Distance{game.sight_of(unit)}; });
  bind("detection_of(unit)", "How far it finds cloaked units.",
       [](const Game& game, Unit unit) { return Distance{game.detection_of(unit)}; });
  bind("facing_of(unit)", "A direction, one cell long.",
       [](const Game& game, Unit unit) { return Vector{game.facing_of(unit)}; });
  bind("frozen(unit)", "Whether game.freeze holds it.",
       [](const Game& game, Unit unit) { return game.frozen(unit); });
  bind("cloaked(unit)", "Whether enemies see it only where they detect.",
       [](const Game& game, Unit unit) { return game.cloaked(unit); });
  bind("carrier_of(unit)", "What it is stowed in, if anything.",
       [](const Game& game, Unit unit) { return unit_or_nil(game.carrier_of(unit)); });
  bind("cargo_of(unit)", "What is stowed in it.", [](const Game& game, Unit unit) {
    std::vector<Unit> cargo;
    for (const game::UnitId stowed : game.cargo_of(unit)) cargo.push_back({stowed});
    return cargo;
  });
  bind(
      "open_to(gate)", "The teams that pass through it.",
      [](const Game& game, Unit gate) { return TeamSet{game.open_to(gate)}; }, 40);
  bind("distance_to(from, unit)", "From a place to the unit's rim or a structure's wall; 0 inside.",
       [](const Game& game, Where from, Unit unit) {
         return Distance{game.distance_to(from.value.at, unit)};
       });
  bind("field(unit, field)", "It starts at 0, or at nil if it holds a unit.", get_field);
}

void bind_unit_changes(Binder& bind) {
  bind("spawn(player, type, at)",
       "Fails off the map, past the limit of units, and for a structure that has no room.",
       [](Context& context, Player player, Type type, Where at) {
         charge_for(context, type);
         return context.game_to_change().spawn(player, type, at).map([](game::UnitId unit) {
           return Unit{unit};
         });
       });
  bind("remove(units)", "Any that are dead are passed over. Cargo comes out where it stood.",
       [](Context& context, const Units& units) {
         for (const game::UnitId unit : units.value) {
           if (!context.game().alive(unit)) continue;
           charge_for(context, context.game().type_of(unit));
           context.game_to_change().remove(unit);
         }
       });
  bind("set_field(units, field, value)",
       "The value is rounded down. Of the skirmish's, only 'gold' can be set.", set_fields);
  bind(
      "set_speed(unit, speed)", "In cells a second.",
      [](Game& game, Unit unit, Distance speed) { game.set_speed(unit, speed); }, 20);
  bind(
      "set_sight(unit, sight)", "At most 31 cells.",
      [](Game& game, Unit unit, Distance sight) { game.set_sight(unit, sight); }, 20);
  bind(
      "set_detection(unit, range)", "It finds cloaked units within that range and its sight.",
      [](Game& game, Unit unit, Distance range) { game.set_detection(unit, range); }, 20);
  bind(
      "set_cloaked(unit, cloaked)", "Fails for a structure.",
      [](Game& game, Unit unit, bool cloaked) { return game.set_cloaked(unit, cloaked); }, 20);
  bind(
      "set_owner(unit, player)", "It keeps its id, its fields and its orders.",
      [](Game& game, Unit unit, Player player) { return game.set_owner(unit, player); }, 200);
  bind("set_type(unit, type)", "A unit stays a unit, and a structure a structure, given room.",
       [](Context& context, Unit unit, Type type) {
         charge_for(context, type);
         return context.game_to_change().set_type(unit, type);
       });
  bind(
      "teleport(unit, to)", "Fails off the map, and for a structure or a stowed unit.",
      [](Game& game, Unit unit, Where to) { return game.teleport(unit, to); }, kStepsToChangeAUnit);
  bind(
      "push(unit, by, seconds)", "Moves it evenly over that time, sliding along any wall.",
      [](Game& game, Unit unit, Vector by, Seconds time) { game.push(unit, by, time); }, 20);
  bind(
      "freeze(unit, seconds)", "It stands for so long, by default for ever; 0 thaws it.",
      [](Game& game, Unit unit, optional<Seconds> time) {
        game.freeze(unit, time ? time->value : game::kForever);
      },
      20);
  bind("face(unit, direction)", "Turns it at once, until it walks on.",
       [](Game& game, Unit unit, Vector direction) { game.face(unit, direction); });
  bind(
      "stow(unit, carrier)", "Takes it off the map, to go along with the carrier.",
      [](Game& game, Unit unit, Unit carrier) { return game.stow(unit, carrier); },
      kStepsToChangeAUnit);
  bind(
      "let_out(unit, at)", "Puts a stowed unit back on the map.",
      [](Game& game, Unit unit, Where at) { return game.let_out(unit, at); }, kStepsToChangeAUnit);
  bind(
      "open_gate(gate, teams)", "Those teams, and no others, walk and find routes through it.",
      [](Game& game, Unit gate, TeamSet teams) { return game.open_gate(gate, teams); },
      kStepsToChangeAStructure);
}

}  // namespace

void bind_unit_calls(Binder& bind) {
  bind_unit_readers(bind);
  bind_unit_changes(bind);
}

}  // namespace tickmarch::script
