---@meta
-- The API of a Tickmarch game mode in Lua. `tickmarch manual --format lua` prints this file.
--
-- A call that can fail in fair play returns nil and the reason. Any other mistake, such as an
-- unknown name, or a dead unit where a living one is needed, is an error that ends the match.

---@alias Unit integer An id. A dead unit's id is never a living one's.
---@alias Units Unit|Unit[]
---@alias Player integer|string A number from 1, the name of one of the mode's sides, or "neutral".
---@alias Team integer From 1; neutral units have team 0.
---@alias Cells number A length, which the engine rounds to 1/1024 of a cell.
---@alias Seconds number Rounded to ticks. math.huge is for ever.
---@alias Where Place|Unit|MapObject A unit stands for its place, and an object for its middle.
---@alias Type string The name of a unit, a building or a mine in the rules.
---@alias Resource string "gold", or one of the rules' resources.
---@alias Upgrade string One of the rules' upgrades.
---@alias OrderKind string A built-in kind of order, or one of the mode's.
---@alias UnitField string One of the mode's unit_fields, which include the skirmish's.
---@alias PlayerField string One of the mode's player_fields, which include the skirmish's.
---@alias Notice string One of the mode's notices.
---@alias ChoiceName string One of the mode's choices.
---@alias Rules table<string, any> The keys and values of the rules file. It always has `custom`.

---All that the mode remembers: numbers, strings, booleans and tables. It is hashed and saved.
---@type table
state = {}

---The match. Its functions can be called only from hooks.
game = {}

---The built-in game, for a mode that has base = "skirmish".
skirmish = {}

---A number to a whole power, in place of `^`.
---@param base number
---@param exponent integer
---@return number
function math.pow(base, exponent) end

---What a mode's file returns. Every key is optional.
---@class Mode
---@field name? string # By default, that of the file's folder.
---@field version? integer # Yours to raise when `state` changes its shape; 1 by default.
---@field base? 'skirmish' # Builds on the skirmish, with its combat, economy and bots.
---@field rules? string # A rules file in this folder, used unless the command names one.
---@field map? string # A map in this folder, used unless the command names one.
---@field fog? boolean # Fog of war; by default only with the skirmish.
---@field co_op? boolean # All seats are one team.
---@field split_armies? boolean # Whether an army may take several gaps; true by default.
---@field orders? string[] # The mode's own kinds of order.
---@field notices? string[] # For game.notify.
---@field effects? string[] # For game.show.
---@field unit_fields? (string|Field)[] # Whole numbers of each unit, which clients get.
---@field player_fields? string[] # Whole numbers of each player, which the result lists.
---@field sides? string[] # Owners of units that have no seat, such as creeps.
---@field choices? Choice[] # What each player picks in the lobby.
---@field start? fun() # Sets the board.
---@field tick? fun() # Called at the end of each tick.
---@field check? (fun(order: Order): string?) # Returns why a player's order is refused, if it is. It must change nothing.
---@field order? (fun(order: Order): boolean?) # Takes an accepted order. Unless it returns true, the order is carried out as usual.
---@field order_began? fun(unit: Unit, order: Order) # An order that was given by game.enqueue is now under way for this unit.
---@field event? fun(event: Event) # A unit has arrived, or given up.
---@field finish? (fun(outcome: Outcome): Outcome?) # The match has ended. It may change the outcome, or return another.
---@field migrate? fun(version: integer) # The match goes on from a save of that version, or of other rules. `state` is as it was saved.
---@field damage? (fun(hit: Hit): number?) # Skirmish: a shot has landed. Returns its damage, or nothing for the usual.
---@field died? fun(hit: Hit) # Skirmish: the victim is removed after this, unless it is healed.
---@field completed? fun(unit: Unit) # Skirmish: it has been trained, or built to the end.
---@field researched? fun(player: integer, upgrade: string) # Skirmish: the player has a new upgrade.
---@field ability_used? fun(unit: Unit, ability: string, order: Order) # Skirmish: the unit uses an ability on the order's target or place.
---@field choose_target? (fun(unit: Unit, foes: Unit[]): Unit?) # Skirmish: returns one of the foes, or nothing to leave them alone. The usual choice is first. It must change nothing.
---@field choose_target_for? Type[] # The types that ask choose_target; by default all.

---A unit field.
---@class Field
---@field name string
---@field secret? boolean # Under fog, only the owner's team gets it.
---@field is_unit? boolean # It holds a unit or nil, which a team gets while it sees that.

---Something to pick in the lobby. Seats get the options in turn until their players choose.
---@class Choice
---@field name string
---@field options string[]

---A point. x runs right and y down, and the middle of the first cell is 0.5, 0.5.
---@class Place
---@field x Cells
---@field y Cells
---@field height? Cells # On a 3D level, it tells a bridge from the road under it.

---A direction, or a distance in one.
---@class Vector
---@field x Cells
---@field y Cells

---An order, from a player or from the mode.
---@class Order
---@field kind string # Such as 'move', 'stop', 'hold', 'patrol', 'follow' or 'formation'.
---@field units? Units # Hooks always get a list.
---@field player? Player # By default, the owner of the first unit.
---@field to? Where # Hooks always get a Place, which is 0, 0 if the order has none.
---@field target? Unit # From a player, only a unit that its team sees.
---@field facing? Vector
---@field queued? boolean # It waits for each unit's earlier orders.
---@field data? integer[] # Bytes, which mean what the mode likes.
---@field type? Type # The first byte of the data, as the name of a type.
---@field upgrade? string # The same for the skirmish's 'research', as that of an upgrade.

---Picks the living units that meet all of its conditions.
---@class Query
---@field player? Player # Their owner.
---@field teams? Team[] # They are of one of these.
---@field enemies_of? Player
---@field type? (Type|Type[])
---@field near? Where # With `radius`, which is measured to a unit's rim. Leaves out cargo.
---@field radius? Cells
---@field inside? MapObject # Their middle is in this area. Leaves out cargo.
---@field seen_by? Team
---@field structure? boolean
---@field busy? boolean # Whether they have somewhere to go.
---@field in_horde? boolean

---Something for clients to draw or play, such as a projectile or a blast.
---@class Effect
---@field kind string # One of the mode's effects.
---@field from Where # An end that is given as a unit stays with it.
---@field to? Where
---@field seconds? Seconds # For how long it flies or lasts.
---@field values? number[] # Up to four whole numbers, which mean what the mode likes.
---@field audience? Team[] # By default, all teams.
---@field through_fog? boolean # Otherwise, a team gets it only if it sees both ends.

---The places within a range of distances from a point or a box.
---@class Goal
---@field at Where
---@field to? Where # The opposite corner of a box.
---@field min_distance? Cells
---@field max_distance? Cells

---How a match ended.
---@class Outcome
---@field reason string # Such as 'victory', 'defeat', 'draw' or 'time limit'.
---@field winners? Player[]

---The end of a walk.
---@class Event
---@field kind 'arrived'|'gave_up'
---@field unit Unit
---@field player integer

---Damage that is done to a unit.
---@class Hit
---@field victim Unit
---@field damage integer # After armour.
---@field attacker? Unit # It may have died since it fired.
---@field player? integer # Who gets the kill.
---@field weapon? string # None from skirmish.hurt.

---The answer of game.nearest_goal.
---@class Way
---@field status 'found'|'unreachable'|'unknown' # Unknown if the work ran out.
---@field index integer # Of the goal; unless it was found, of the nearest in a line.
---@field place Place # Where the walk reaches it.
---@field cost Cells

---A type of unit, with its defaults filled in. It must not be changed.
---@class TypeInfo
---@field name Type
---@field structure boolean
---@field flies boolean
---@field radius Cells
---@field speed Cells # A second.
---@field sight Cells
---@field health integer
---@field armour integer
---@field supply integer
---@field cost table<string, integer> # By resource.
---@field weapon? string
---@field custom table<string, any> # As in the rules file.

---Something that the map's designer placed. It must not be changed.
---@class MapObject
---@field id integer # The editor's, by which properties refer to it.
---@field name string
---@field class string
---@field layer string
---@field groups string[] # Those around its layer, the outermost first.
---@field shape 'point'|'polyline'|'polygon'|'rectangle'|'ellipse'|'capsule'|'tile'|'text'
---@field use 'none'|'terrain'|'start'|'resource'|'link' # What the engine made of it.
---@field points Place[] # One point, the points of a line, or the corners of an area.
---@field middle Place
---@field reach Cells # No point is further than this from the middle.
---@field rotation integer # In degrees clockwise.
---@field text string
---@field properties table<string, any> # One that names an object holds its id.

---The number of the tick, which is 0 in start.
---@return integer
function game.tick() end

---The rate of the simulation.
---@return integer
function game.ticks_per_second() end

---The seconds since the match began.
---@return number
function game.time() end

---True once in each such period, when game.time() is a multiple of it.
---@param seconds Seconds
---@return boolean
function game.every(seconds) end

---Draws from the player's own stream, as math.random would: a fraction below 1, a whole number from 1 to `low`, or one from `low` to `high`.
---Changes the match.
---@param player Player
---@param low? integer
---@param high? integer
---@return number
function game.random(player, low, high) end

---The rules, as in their file. They must not be changed.
---@return Rules
function game.rules() end

---All types, in the order of their numbers. They must not be changed.
---@return TypeInfo[]
function game.types() end

---One of game.types().
---@param type Type
---@return TypeInfo
function game.type_info(type) end

---The number of seats. Players count from 1.
---@return integer
function game.player_count() end

---The number of a side or of 'neutral', as game.owner_of gives it.
---@param name Player
---@return integer
function game.side(name) end

---Its team, which never changes.
---@param player Player
---@return integer
function game.team_of(player) end

---All teams but its own, its allies and the neutral.
---@param player Player
---@return Team[]
function game.enemies_of(player) end

---True until it surrenders or is defeated.
---@param player Player
---@return boolean
function game.playing(player) end

---The option that the player has, such as its faction.
---@param player Player
---@param choice ChoiceName
---@return string
function game.choice(player, choice) end

---Also true of a team and itself.
---@param team Team
---@param other Team
---@return boolean
function game.allied(team, other) end

---Allies are no enemies, and win together. An alliance is mutual, and shares nothing.
---Changes the match.
---@param team Team
---@param other Team
---@param allied boolean
function game.set_allied(team, other, allied) end

---Whether game.share_sight is in force.
---@param from Team
---@param to Team
---@return boolean
function game.shares_sight(from, to) end

---`to` sees and detects all that the units of `from` do.
---Changes the match.
---@param from Team
---@param to Team
---@param shared boolean
function game.share_sight(from, to, shared) end

---Whether game.share_control is in force.
---@param owner Player
---@param with Player
---@return boolean
function game.shares_control(owner, with) end

---`with` may order the owner's units that it sees.
---Changes the match.
---@param owner Player
---@param with Player
---@param shared boolean
function game.share_control(owner, with, shared) end

---It starts at 0.
---@param player Player
---@param field PlayerField
---@return integer
function game.player_field(player, field) end

---The value is rounded down. Of the skirmish's, only 'score' can be set.
---Changes the match.
---@param player Player
---@param field PlayerField
---@param value number
function game.set_player_field(player, field, value) end

---Puts it out of the match. The last team that still plays wins.
---Changes the match.
---@param player Player
function game.defeat(player) end

---Ends the match after this tick. Only the first call counts.
---Changes the match.
---@param outcome Outcome
function game.finish(outcome) end

---The width and the height, in cells.
---@return integer
---@return integer
function game.map_size() end

---Where each player starts.
---@return Place[]
function game.starts() end

---Where the map has mines.
---@return Place[]
function game.resource_sites() end

---All that the map's designer placed, or those of one class.
---@param class? string
---@return MapObject[]
function game.map_objects(class) end

---The first object with that name or id, if there is one.
---@param name_or_id string|integer
---@return MapObject?
function game.map_object(name_or_id) end

---Whether the place is inside the object.
---@param area MapObject
---@param place Where
---@return boolean
function game.contains(area, place) end

---The map symbol of its cell, or nil off the map, and whether something is built there.
---@param place Where
---@return string?
---@return boolean
function game.ground_at(place) end

---The symbol that its cell had before any edit, or nil off the map.
---@param place Where
---@return string?
function game.map_ground_at(place) end

---The highest surface of a 3D level there; 0 on a grid map.
---@param place Where
---@return Cells
function game.ground_height(place) end

---The floor there that is nearest to the place's height.
---@param place Where
---@return Cells
function game.floor_height(place) end

---The middles of the first and last cell that a structure would cover.
---@param type Type
---@param at Where
---@return Place
---@return Place
function game.footprint(type, at) end

---Whether those cells are on the map, and open to the type.
---@param type Type
---@param at Where
---@return boolean
function game.has_room(type, at) end

---Changes the rectangle of cells between two places. 'vacate' undoes 'block'; 'clear' also levels what land units cannot enter; 'paint' takes a map symbol.
---Changes the match.
---@param kind 'block'|'vacate'|'clear'|'paint'
---@param from Where
---@param to Where
---@param ground? string
---@return boolean?
---@return string? reason
function game.edit(kind, from, to, ground) end

---In a straight line, between two middles.
---@param from Where
---@param to Where
---@return Cells
function game.distance(from, to) end

---The place that far from `from` in the direction of `to`, or away if it is negative.
---@param from Where
---@param to Where
---@param distance Cells
---@return Place
function game.toward(from, to, distance) end

---Whether the team sees a unit or a place. Always true without fog.
---@param team Team
---@param what Where
---@return boolean
function game.sees(team, what) end

---The team sees a disc over any ground, and cloaked units too if it detects.
---Changes the match.
---@param team Team
---@param at Where
---@param radius Cells
---@param seconds Seconds
---@param detects? boolean
---@return boolean?
---@return string? reason
function game.reveal(team, at, radius, seconds, detects) end

---Tells the unit's owner, and the replay.
---Changes the match.
---@param notice Notice
---@param unit Unit
function game.notify(notice, unit) end

---Tells clients, and the replay, of something to draw or play.
---Changes the match.
---@param effect Effect
function game.show(effect) end

---A new list of the living units, or of those that the query picks.
---@param query? Query
---@return Unit[]
function game.units(query) end

---How many game.units would list.
---@param query? Query
---@return integer
function game.count(query) end

---Of those units, the nearest to `near`. The radius may be left out.
---@param query Query
---@return Unit?
function game.nearest(query) end

---False of a unit that has died, and of nil.
---@param unit? Unit
---@return boolean
function game.alive(unit) end

---Where it stands.
---@param unit Unit
---@return Place
function game.place_of(unit) end

---Its player's number.
---@param unit Unit
---@return integer
function game.owner_of(unit) end

---Its type's name.
---@param unit Unit
---@return Type
function game.type_of(unit) end

---Whether it has somewhere to go.
---@param unit Unit
---@return boolean
function game.busy(unit) end

---In cells a second.
---@param unit Unit
---@return Cells
function game.speed_of(unit) end

---How far it sees.
---@param unit Unit
---@return Cells
function game.sight_of(unit) end

---How far it finds cloaked units.
---@param unit Unit
---@return Cells
function game.detection_of(unit) end

---A direction, one cell long.
---@param unit Unit
---@return Vector
function game.facing_of(unit) end

---Whether game.freeze holds it.
---@param unit Unit
---@return boolean
function game.frozen(unit) end

---Whether enemies see it only where they detect.
---@param unit Unit
---@return boolean
function game.cloaked(unit) end

---What it is stowed in, if anything.
---@param unit Unit
---@return Unit?
function game.carrier_of(unit) end

---What is stowed in it.
---@param unit Unit
---@return Unit[]
function game.cargo_of(unit) end

---The teams that pass through it.
---@param gate Unit
---@return Team[]
function game.open_to(gate) end

---From a place to the unit's rim or a structure's wall; 0 inside.
---@param from Where
---@param unit Unit
---@return Cells
function game.distance_to(from, unit) end

---It starts at 0, or at nil if it holds a unit.
---@param unit Unit
---@param field UnitField
---@return integer?
function game.field(unit, field) end

---Fails off the map, past the limit of units, and for a structure that has no room.
---Changes the match.
---@param player Player
---@param type Type
---@param at Where
---@return Unit?
---@return string? reason
function game.spawn(player, type, at) end

---Any that are dead are passed over. Cargo comes out where it stood.
---Changes the match.
---@param units Units
function game.remove(units) end

---The value is rounded down. Of the skirmish's, only 'gold' can be set.
---Changes the match.
---@param units Units
---@param field UnitField
---@param value? number
function game.set_field(units, field, value) end

---In cells a second.
---Changes the match.
---@param unit Unit
---@param speed Cells
function game.set_speed(unit, speed) end

---At most 31 cells.
---Changes the match.
---@param unit Unit
---@param sight Cells
function game.set_sight(unit, sight) end

---It finds cloaked units within that range and its sight.
---Changes the match.
---@param unit Unit
---@param range Cells
function game.set_detection(unit, range) end

---Fails for a structure.
---Changes the match.
---@param unit Unit
---@param cloaked boolean
---@return boolean?
---@return string? reason
function game.set_cloaked(unit, cloaked) end

---It keeps its id, its fields and its orders.
---Changes the match.
---@param unit Unit
---@param player Player
---@return boolean?
---@return string? reason
function game.set_owner(unit, player) end

---A unit stays a unit, and a structure a structure, given room.
---Changes the match.
---@param unit Unit
---@param type Type
---@return boolean?
---@return string? reason
function game.set_type(unit, type) end

---Fails off the map, and for a structure or a stowed unit.
---Changes the match.
---@param unit Unit
---@param to Where
---@return boolean?
---@return string? reason
function game.teleport(unit, to) end

---Moves it evenly over that time, sliding along any wall.
---Changes the match.
---@param unit Unit
---@param by Vector
---@param seconds Seconds
function game.push(unit, by, seconds) end

---It stands for so long, by default for ever; 0 thaws it.
---Changes the match.
---@param unit Unit
---@param seconds? Seconds
function game.freeze(unit, seconds) end

---Turns it at once, until it walks on.
---Changes the match.
---@param unit Unit
---@param direction Vector
function game.face(unit, direction) end

---Takes it off the map, to go along with the carrier.
---Changes the match.
---@param unit Unit
---@param carrier Unit
---@return boolean?
---@return string? reason
function game.stow(unit, carrier) end

---Puts a stowed unit back on the map.
---Changes the match.
---@param unit Unit
---@param at Where
---@return boolean?
---@return string? reason
function game.let_out(unit, at) end

---Those teams, and no others, walk and find routes through it.
---Changes the match.
---@param gate Unit
---@param teams Team[]
---@return boolean?
---@return string? reason
function game.open_gate(gate, teams) end

---Steers each by itself, and only the mode hears how that ends. For a group, use game.command. This and the next three pass over dead units.
---Changes the match.
---@param units Units
---@param to Where
function game.move(units, to) end

---They stand, and step aside for friends.
---Changes the match.
---@param units Units
function game.stop(units) end

---They stand, and give way to nobody.
---Changes the match.
---@param units Units
function game.hold(units) end

---They go back to their order's walk, after the mode has steered them.
---Changes the match.
---@param units Units
function game.resume(units) end

---Carries out an order of a built-in kind, or says why it cannot.
---Changes the match.
---@param order Order
---@return boolean?
---@return string? reason
function game.command(order) end

---Puts an order of a built-in or own kind in each unit's queue, and order_began is called when it comes up. With a `walk`, such as 'move', it ends as that would; otherwise at game.end_order.
---Changes the match.
---@param order Order
---@param walk? OrderKind
---@return boolean?
---@return string? reason
function game.enqueue(order, walk) end

---How many orders it has.
---@param unit Unit
---@return integer
function game.order_count(unit) end

---By default the first, which is under way. It lists no units.
---@param unit Unit
---@param position? integer
---@return Order?
function game.order_at(unit, position) end

---Drops an order, by default the first, if it has one.
---Changes the match.
---@param unit Unit
---@param position? integer
function game.end_order(unit, position) end

---The units drop their orders, and chase the horde's targets. Each player has hordes 0 to 15.
---Changes the match.
---@param player Player
---@param horde integer
---@param units Units
---@return boolean?
---@return string? reason
function game.join_horde(player, horde, units) end

---Sets a horde's targets: all units of those teams, now or later, and the listed ones.
---Changes the match.
---@param player Player
---@param horde integer
---@param teams Team[]
---@param targets? Units
---@return boolean?
---@return string? reason
function game.hunt(player, horde, teams, targets) end

---Its horde's number, if it is in one.
---@param unit Unit
---@return integer?
function game.horde_of(unit) end

---The corners of the route of such a unit, on the map as the player's team knows it.
---@param player Player
---@param type Type
---@param from Where
---@param to Where
---@return Place[]?
---@return string? reason
function game.path(player, type, from, to) end

---Where that route would end.
---@param player Player
---@param type Type
---@param from Where
---@param to Where
---@return Place
function game.nearest_reachable(player, type, from, to) end

---The index of the target that is cheapest to walk to.
---@param player Player
---@param type Type
---@param from Where
---@param targets Where[]
---@return integer?
---@return string? reason
function game.nearest_target(player, type, from, targets) end

---The goal that is nearest on foot. It is cheap in the open. Otherwise it searches for up to `max_work`, by default 20,000.
---@param player Player
---@param type Type
---@param from Where
---@param goals Goal[]
---@param max_cost? Cells
---@param max_work? integer
---@return Way
function game.nearest_goal(player, type, from, goals, max_cost, max_work) end

---How far it gets in a straight line: `to`, or just short of the first wall.
---@param player Player
---@param type Type
---@param from Where
---@param to Where
---@return Place
function game.line_of_walk(player, type, from, to) end

---A place in each cell that it can reach, the cheapest first. A plain cell costs 1.
---@param player Player
---@param type Type
---@param from Where
---@param cost Cells
---@return Place[]?
---@return string? reason
function game.within_cost(player, type, from, cost) end

---Of those places, the furthest from the threat, by a way that does not pass it.
---@param player Player
---@param type Type
---@param from Where
---@param threat Where
---@param cost Cells
---@return Place?
---@return string? reason
function game.flee(player, type, from, threat, cost) end

---Gives a built-in order, one of the skirmish's or an ability, as the units' player could. The mode's check and order are not called.
---Changes the match.
---@param order Order
---@return boolean?
---@return string? reason
function skirmish.order(order) end

---Takes health, whatever the armour. A unit with none left dies within a tick, and the kill goes to `player`, or else to the attacker's.
---Changes the match.
---@param unit Unit
---@param damage number
---@param attacker? Unit
---@param player? Player
function skirmish.hurt(unit, damage, attacker, player) end

---Adds health, up to its type's.
---Changes the match.
---@param unit Unit
---@param health number
function skirmish.heal(unit, health) end

---How much the player has.
---@param player Player
---@param resource Resource
---@return integer
function skirmish.stock(player, resource) end

---A negative amount takes away, down to 0.
---Changes the match.
---@param player Player
---@param resource Resource
---@param amount number
function skirmish.give(player, resource, amount) end

---Whether it has been researched or granted.
---@param player Player
---@param upgrade Upgrade
---@return boolean
function skirmish.has_upgrade(player, upgrade) end

---Gives it at once, and for nothing.
---Changes the match.
---@param player Player
---@param upgrade Upgrade
function skirmish.grant_upgrade(player, upgrade) end

---That of its type, with upgrades: what to go back to after a spell.
---@param unit Unit
---@return Cells
function skirmish.usual_speed(unit) end
