#include "tickmarch/server/modes/script/api/records.h"

#include <algorithm>

namespace tickmarch::script {
namespace {

Record mode_record() {
  return {
      "Mode",
      "What a mode's file returns. Every key is optional.",
      {{"name", "string?", "By default, that of the file's folder."},
       {"version", "integer?", "Yours to raise when `state` changes its shape; 1 by default."},
       {"base", "'skirmish'?", "Builds on the skirmish, with its combat, economy and bots."},
       {"rules", "string?", "A rules file in this folder, used unless the command names one."},
       {"map", "string?", "A map in this folder, used unless the command names one."},
       {"fog", "boolean?", "Fog of war; by default only with the skirmish."},
       {"co_op", "boolean?", "All seats are one team."},
       {"split_armies", "boolean?", "Whether an army may take several gaps; true by default."},
       {"orders", "string[]?", "The mode's own kinds of order."},
       {"notices", "string[]?", "For game.notify."},
       {"effects", "string[]?", "For game.show."},
       {"unit_fields", "(string|Field)[]?", "Whole numbers of each unit, which clients get."},
       {"player_fields", "string[]?", "Whole numbers of each player, which the result lists."},
       {"sides", "string[]?", "Owners of units that have no seat, such as creeps."},
       {"choices", "Choice[]?", "What each player picks in the lobby."},
       {"start", "fun()?", "Sets the board."},
       {"tick", "fun()?", "Called at the end of each tick."},
       {"check", "(fun(order: Order): string?)?",
        "Returns why a player's order is refused, if it is. It must change nothing."},
       {"order", "(fun(order: Order): boolean?)?",
        "Takes an accepted order. Unless it returns true, the order is carried out as usual."},
       {"order_began", "fun(unit: Unit, order: Order)?",
        "An order that was given by game.enqueue is now under way for this unit."},
       {"event", "fun(event: Event)?", "A unit has arrived, or given up."},
       {"finish", "(fun(outcome: Outcome): Outcome?)?",
        "The match has ended. It may change the outcome, or return another."},
       {"migrate", "fun(version: integer)?",
        "The match goes on from a save of that version, or of other rules. `state` is as it was "
        "saved."},
       {"damage", "(fun(hit: Hit): number?)?",
        "Skirmish: a shot has landed. Returns its damage, or nothing for the usual."},
       {"died", "fun(hit: Hit)?",
        "Skirmish: the victim is removed after this, unless it is healed."},
       {"completed", "fun(unit: Unit)?", "Skirmish: it has been trained, or built to the end."},
       {"researched", "fun(player: integer, upgrade: string)?",
        "Skirmish: the player has a new upgrade."},
       {"ability_used", "fun(unit: Unit, ability: string, order: Order)?",
        "Skirmish: the unit uses an ability on the order's target or place."},
       {"choose_target", "(fun(unit: Unit, foes: Unit[]): Unit?)?",
        "Skirmish: returns one of the foes, or nothing to leave them alone. The usual choice is "
        "first. It must change nothing."},
       {"choose_target_for", "Type[]?", "The types that ask choose_target; by default all."}}};
}

std::vector<Record> given_records() {
  return {
      mode_record(),
      {"Field",
       "A unit field.",
       {{"name", "string", ""},
        {"secret", "boolean?", "Under fog, only the owner's team gets it."},
        {"is_unit", "boolean?", "It holds a unit or nil, which a team gets while it sees that."}}},
      {"Choice",
       "Something to pick in the lobby. Seats get the options in turn until their players choose.",
       {{"name", "string", ""}, {"options", "string[]", ""}}},
      {"Place",
       "A point. x runs right and y down, and the middle of the first cell is 0.5, 0.5.",
       {{"x", "Cells", ""},
        {"y", "Cells", ""},
        {"height", "Cells?", "On a 3D level, it tells a bridge from the road under it."}}},
      {"Vector", "A direction, or a distance in one.", {{"x", "Cells", ""}, {"y", "Cells", ""}}},
      {"Order",
       "An order, from a player or from the mode.",
       {{"kind", "string", "Such as 'move', 'stop', 'hold', 'patrol', 'follow' or 'formation'."},
        {"units", "Units?", "Hooks always get a list."},
        {"player", "Player?", "By default, the owner of the first unit."},
        {"to", "Where?", "Hooks always get a Place, which is 0, 0 if the order has none."},
        {"target", "Unit?", "From a player, only a unit that its team sees."},
        {"facing", "Vector?", ""},
        {"queued", "boolean?", "It waits for each unit's earlier orders."},
        {"data", "integer[]?", "Bytes, which mean what the mode likes."},
        {"type", "Type?", "The first byte of the data, as the name of a type."},
        {"upgrade", "string?", "The same for the skirmish's 'research', as that of an upgrade."}}},
      {"Query",
       "Picks the living units that meet all of its conditions.",
       {{"player", "Player?", "Their owner."},
        {"teams", "Team[]?", "They are of one of these."},
        {"enemies_of", "Player?", ""},
        {"type", "(Type|Type[])?", ""},
        {"near", "Where?", "With `radius`, which is measured to a unit's rim. Leaves out cargo."},
        {"radius", "Cells?", ""},
        {"inside", "MapObject?", "Their middle is in this area. Leaves out cargo."},
        {"seen_by", "Team?", ""},
        {"structure", "boolean?", ""},
        {"busy", "boolean?", "Whether they have somewhere to go."},
        {"in_horde", "boolean?", ""}}},
      {"Effect",
       "Something for clients to draw or play, such as a projectile or a blast.",
       {{"kind", "string", "One of the mode's effects."},
        {"from", "Where", "An end that is given as a unit stays with it."},
        {"to", "Where?", ""},
        {"seconds", "Seconds?", "For how long it flies or lasts."},
        {"values", "number[]?", "Up to four whole numbers, which mean what the mode likes."},
        {"audience", "Team[]?", "By default, all teams."},
        {"through_fog", "boolean?", "Otherwise, a team gets it only if it sees both ends."}}},
      {"Goal",
       "The places within a range of distances from a point or a box.",
       {{"at", "Where", ""},
        {"to", "Where?", "The opposite corner of a box."},
        {"min_distance", "Cells?", ""},
        {"max_distance", "Cells?", ""}}},
      {"Outcome",
       "How a match ended.",
       {{"reason", "string", "Such as 'victory', 'defeat', 'draw' or 'time limit'."},
        {"winners", "Player[]?", ""}}}};
}

std::vector<Record> returned_records() {
  return {
      {"Event",
       "The end of a walk.",
       {{"kind", "'arrived'|'gave_up'", ""}, {"unit", "Unit", ""}, {"player", "integer", ""}}},
      {"Hit",
       "Damage that is done to a unit.",
       {{"victim", "Unit", ""},
        {"damage", "integer", "After armour."},
        {"attacker", "Unit?", "It may have died since it fired."},
        {"player", "integer?", "Who gets the kill."},
        {"weapon", "string?", "None from skirmish.hurt."}}},
      {"Way",
       "The answer of game.nearest_goal.",
       {{"status", "'found'|'unreachable'|'unknown'", "Unknown if the work ran out."},
        {"index", "integer", "Of the goal; unless it was found, of the nearest in a line."},
        {"place", "Place", "Where the walk reaches it."},
        {"cost", "Cells", ""}}},
      {"TypeInfo",
       "A type of unit, with its defaults filled in. It must not be changed.",
       {{"name", "Type", ""},
        {"structure", "boolean", ""},
        {"flies", "boolean", ""},
        {"radius", "Cells", ""},
        {"speed", "Cells", "A second."},
        {"sight", "Cells", ""},
        {"health", "integer", ""},
        {"armour", "integer", ""},
        {"supply", "integer", ""},
        {"cost", "table<string, integer>", "By resource."},
        {"weapon", "string?", ""},
        {"custom", "table<string, any>", "As in the rules file."}}},
      {"MapObject",
       "Something that the map's designer placed. It must not be changed.",
       {{"id", "integer", "The editor's, by which properties refer to it."},
        {"name", "string", ""},
        {"class", "string", ""},
        {"layer", "string", ""},
        {"groups", "string[]", "Those around its layer, the outermost first."},
        {"shape", "'point'|'polyline'|'polygon'|'rectangle'|'ellipse'|'capsule'|'tile'|'text'", ""},
        {"use", "'none'|'terrain'|'start'|'resource'|'link'", "What the engine made of it."},
        {"points", "Place[]", "One point, the points of a line, or the corners of an area."},
        {"middle", "Place", ""},
        {"reach", "Cells", "No point is further than this from the middle."},
        {"rotation", "integer", "In degrees clockwise."},
        {"text", "string", ""},
        {"properties", "table<string, any>", "One that names an object holds its id."}}}};
}

}  // namespace

std::span<const Record> all_records() {
  static const std::vector<Record> records = [] {
    std::vector<Record> all = given_records();
    for (Record& record : returned_records()) all.push_back(std::move(record));
    return all;
  }();
  return records;
}

const Record& record_named(std::string_view name) {
  return *std::ranges::find(all_records(), name, &Record::name);
}

}  // namespace tickmarch::script
