// What the page makes of a mode that is built on the skirmish, without a browser or a server.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Order } from "tickmarch";

import { Effects } from "../src/draw/effects.ts";
import type { SpriteDrawer } from "../src/draw/sprite_drawer.ts";
import { UnitSkins } from "../src/draw/unit_skins.ts";
import { actionsFor } from "../src/input/actions.ts";
import { OrderSender } from "../src/input/order_sender.ts";
import { obstacles, siteFor } from "../src/input/placement.ts";
import { Selection } from "../src/input/selection.ts";
import { Catalog } from "../src/model/catalog.ts";
import { Game } from "../src/model/game.ts";
import type { Point } from "../src/model/geometry.ts";
import { Terrain } from "../src/model/terrain.ts";
import { packedWord, type Unit } from "../src/model/units.ts";
import { CELL, type Effect, type Match, NEUTRAL, type UnitStatus } from "../src/model/wire.ts";

const RULES = {
  resources: ["wood", "crystal"],
  terrain: { trees: { symbols: "T", harvest: { resource: "wood", amount: 40 } } },
  weapons: {
    axe: { damage: 5, range: 0.5, cooldown: 1 },
    bow: { damage: 5, range: 9, cooldown: 1, projectile_speed: 4 },
  },
  units: {
    peasant: { health: 40, carries: 10, gathers: ["gold", "wood"], builds: ["gate"] },
    knight: { health: 90, cost: { gold: 50, crystal: 5 }, weapon: "axe", bulk: 2, tags: ["foot"] },
    mage: { health: 30, weapon: "bow", abilities: ["slow"], needs: ["plate"] },
    cart: { health: 60, holds: 3 },
  },
  buildings: {
    hall: { health: 900, size: 3, trains: ["knight", "mage"], researches: ["plate"] },
    gate: { health: 400, size: [4, 1], gate: true, cost: { wood: 30 } },
  },
  mines: { geode: { size: 2, resource: "crystal", amount: 800 } },
  upgrades: { plate: { cost: { gold: 20, wood: 10 }, time: 9, improves: ["foot"], armour: 2 } },
  abilities: { slow: { aim: "enemy", range: 6, cooldown: 8 } },
};
const SIZES: Partial<Record<string, number[]>> = { hall: [3, 3], gate: [4, 1], geode: [2, 2] };
const words = (text: string) => text.split(" ");

const MATCH: Match = {
  ...{ serial: 1, map: "", width: 16, height: 16, ticksPerSecond: 20, speed: 1, mode: "realm" },
  ...{ fog: false, fogStride: 1, navmesh: false, starts: [], rules: JSON.stringify(RULES) },
  fields: words(
    "health target shots unbuilt gold activity training progress queue rally_x rally_y mana " +
      "carrying ready_at",
  ),
  playerFields: words(
    "gold supply supply_limit army workers gathered spent trained built kills losses score wave " +
      "wood crystal upgrades",
  ),
  orders: words(
    "attack attack_move gather build repair train cancel rally research board unload lock " +
      "taunt slow",
  ),
  effects: ["shot", "blast"],
  players: [1, 2, 3].map((team) => ({ name: "", team, bot: false, seatless: team === 3 })),
  types: words("peasant knight mage cart hall gate geode").map((name) => {
    const [size, sizeY] = SIZES[name] ?? [0, 0];
    return { name, size, sizeY, radius: 0.4, speed: 4, sight: 8, flies: false, gate: size === 4 };
  }),
};

type Values = Partial<Record<string, number>>;
type Placed = [player: number, type: string, fields?: Values];

/** Player 1's view. Unit n stands at (8, 4n + 0.5), and the top left cell has trees. */
function stage(placed: Placed[], stock: Values = {}, match = MATCH) {
  const cells = new Uint8Array(256).fill(".".charCodeAt(0)).fill("T".charCodeAt(0), 0, 1),
    game = new Game(match, 1, new Terrain(16, 16, cells)),
    sent: Order[] = [],
    sender = new OrderSender(game, (order) => Promise.resolve(sent.push(order) > 0));
  const place = (all: Placed[]) => {
    const rows = all.flatMap(([player, type, fields], id) => {
      const [{ index, traits }] = game.catalog.named([type]),
        values: Values = { health: traits.health, ...fields };
      const head = [id, 8 * CELL, (4 * id + 0.5) * CELL, packedWord(player, index, -Math.PI / 2)];
      return [...head, ...MATCH.fields.map((name) => values[name] ?? 0)];
    });
    return game.units.apply(Int32Array.from(rows), 0, false);
  };
  place(placed);
  game.frame.playerFields = [MATCH.playerFields.map((name) => stock[name] ?? 0), [], []];
  const actions = (unit: Unit) => actionsFor(game, sender, [unit]);
  return {
    ...{ game, sender, place, units: [...game.units.list] },
    card: (unit: Unit) =>
      actions(unit).map(({ title, disabledReason }) => [title, disabledReason].join(": ")),
    action: (unit: Unit, title: string) => actions(unit).find((one) => one.title === title),
    setStatus: (unit: Unit, status: Partial<UnitStatus>) => {
      game.units.applyStatuses([[unit.id, { ...unit.status, ...status }]]);
    },
    /** Each order since the last call, as its kind, units, target and data. */
    taken: () => sent.splice(0).map(({ kind, units, target, data }) => [kind, units, target, data]),
  };
}

void test("a mode is a skirmish by its orders and fields, and the rest of those are its own", () => {
  const catalog = new Catalog(MATCH);
  assert.deepEqual(
    [catalog.skirmish, catalog.customOrders, catalog.customFields, catalog.customPlayerFields],
    [true, ["taunt"], ["mana"], ["wave"]],
  );
  const old = new Catalog({
    ...MATCH,
    orders: [...MATCH.orders.slice(0, 8), "board"],
    effects: [],
  });
  assert.deepEqual([old.skirmish, old.hasShotEffects, old.customOrders], [true, false, ["board"]]);
  assert.equal(new Catalog({ ...MATCH, mode: "skirmish", fields: ["health"] }).skirmish, false);
});

void test("a building offers what the stock and the upgrades allow", () => {
  const poor = stage([[1, "hall"]], { gold: 60, wood: 10 }),
    [hall] = poor.units;
  assert.deepEqual(poor.card(hall).slice(0, 3), [
    "Knight: Not enough crystal",
    "Mage: Needs the upgrade plate",
    "Plate: ",
  ]);
  assert.equal(poor.action(hall, "Plate")?.help, "20 gold, 10 wood, 9 s. +2 armour for knight.");
  poor.action(hall, "Plate")?.run?.(false);
  assert.deepEqual(poor.taken(), [[1032, [0], undefined, [0]]]);

  poor.place([[1, "hall", { training: 2, queue: 8 }]]);
  assert.deepEqual(
    poor.game.queueOf(hall).map(({ name }) => name),
    ["knight", "plate"],
  );
  assert.equal(poor.card(hall)[2], "Plate: It is being researched");

  const rich = stage([[1, "hall"]], { gold: 50, crystal: 5, upgrades: 1 });
  assert.deepEqual(rich.card(rich.units[0]), ["Knight: ", "Mage: ", "Rally: ", "Taunt: "]);
});

void test("a right click harvests what the worker gathers, and boards where there is room", () => {
  const { sender, units, taken, setStatus } = stage([
    [1, "peasant"],
    [1, "knight"],
    [1, "knight"],
    [1, "cart"],
    [NEUTRAL, "geode"],
  ]);
  const [peasant, knight, passenger, cart, geode] = units;
  sender.rightClick([peasant, knight], { x: 0.5, y: 0.5 }, undefined, false);
  sender.rightClick([peasant], geode, geode, false);
  setStatus(passenger, { stowed: true, carrier: cart.id });
  sender.rightClick([peasant, knight], cart, cart, false);
  assert.deepEqual(taken(), [
    [1026, [0], undefined, undefined],
    [0, [1], undefined, undefined],
    [0, [0], undefined, undefined],
    [1033, [0], 3, undefined],
    [0, [1], undefined, undefined],
  ]);
});

void test("a unit keeps its group through a ride and a change of type", () => {
  const { game, units, place, setStatus } = stage([
    [1, "knight"],
    [1, "cart"],
  ]);
  const [knight, cart] = units,
    selection = new Selection(game);
  selection.set([knight]);
  selection.saveGroup(1, false);
  setStatus(knight, { stowed: true, carrier: cart.id });
  selection.dropGone();
  assert.deepEqual([game.units.list, cart.cargo, selection.units], [[cart], [knight], []]);

  game.units.applyStatuses([]);
  place([
    [1, "mage"],
    [1, "cart"],
  ]);
  selection.dropGone();
  assert.deepEqual([game.units.list, cart.cargo, selection.groups[1]], [units, [], [knight]]);
  assert.deepEqual([knight.kind.name, knight.heading], ["mage", 1.5 * Math.PI]);
});

void test("an ability takes its aim and its cooldown, and a gate is locked and unlocked", () => {
  const { game, units, action, place, setStatus, taken } = stage([
    [1, "mage"],
    [1, "gate"],
    [3, "knight"],
  ]);
  const [mage, gate, creep] = units,
    slow = action(mage, "Slow");
  assert.deepEqual(
    [slow?.check?.(gate, gate), slow?.check?.(creep, creep)],
    ["Click an enemy", undefined],
  );
  slow?.atTarget?.(creep, creep, false);
  action(gate, "Unlock")?.run?.(false);
  setStatus(gate, { openTo: 0b10 });
  action(gate, "Lock")?.run?.(false);
  assert.deepEqual(taken(), [
    [1037, [0], 2, undefined],
    [1035, [1], undefined, [0]],
    [1035, [1], undefined, [1]],
  ]);

  game.frame.tick = 100;
  place([[1, "mage", { ready_at: 150 }]]);
  assert.equal(action(mage, "Slow")?.disabledReason, "Ready in 3 s");
});

void test("a rectangle is placed and picked by both its sides", () => {
  const { game, units } = stage([[1, "gate"]]),
    [gate] = units;
  assert.deepEqual(siteFor(gate.kind, { x: 5.3, y: 0.9 }), { x: 5, y: 0.5 });
  assert.deepEqual(obstacles(game, gate.kind, { x: 5, y: 0.5 }), [{ x: 6.5, y: 0.5 }]);
  assert.deepEqual(obstacles(game, gate.kind, { x: 8, y: 1.5 }), []);
  assert.deepEqual(
    [game.units.at({ x: 9.9, y: 0.5 }, 0), game.units.at({ x: 8, y: 1.1 }, 0)],
    [gate, undefined],
  );
});

void test("an ally is solid and not attacked, and its units obey once it shares them", () => {
  const { game, sender, units } = stage([
    [1, "knight"],
    [2, "knight"],
    [3, "knight"],
  ]);
  const [own, other, creep] = units,
    skins = new UnitSkins(game),
    selection = new Selection(game);
  const seen = () => {
    skins.followAlliances();
    selection.set([other]);
    return [skins.style(2).pattern, sender.defaultOrder(own, other, other), selection.own()];
  };
  assert.deepEqual(seen(), ["hollow", "attack", []]);
  game.frame.playerStatus = [{ allies: 1 << 2, sightFrom: 0, controls: 1 << 2 }];
  assert.deepEqual(seen(), ["solid", "move", [other]]);
  assert.deepEqual(
    [skins.style(3).pattern, sender.defaultOrder(own, creep, creep), game.seats.length],
    ["striped", "attack", 2],
  );
});

void test("an arrow is drawn from its effect, or for release 0.1 from the count of shots", () => {
  /** The y of each sprite, so long after unit 0 fires at unit 1, which is 4 cells down. */
  const drawnAfter = (ms: number, type: string, match: Match, shown: Effect[] = []) => {
    const fight = (shots: number): Placed[] => [
      [1, type, { target: 1, shots }],
      [2, "cart"],
    ];
    const { game, place } = stage(fight(0), {}, match),
      effects = new Effects(game),
      drawn: string[] = [],
      sprites = {
        camera: { zoom: 1 },
        draw: (_: unknown, { y }: Point) => drawn.push(y.toFixed(2)),
      };
    const view = { left: 0, top: 0, right: 16, bottom: 16 };
    effects.apply({ ...place(fight(1)), removed: [], shown }, view, 1, 0);
    effects.draw("inAir", sprites as unknown as SpriteDrawer, ms);
    return drawn;
  };
  const arrow: Effect = {
    ...{ name: "shot", own: true, tick: 2, ticks: 40, values: [1, 0, 0, 0], source: 0, target: 1 },
    ...{ from: { x: 8, y: 0.5, height: 0 }, to: { x: 8, y: 4.5, height: 0 } },
  };
  assert.deepEqual(drawnAfter(500, "mage", MATCH), []);
  assert.deepEqual(drawnAfter(1100, "mage", MATCH, [arrow]), ["2.64"]);
  assert.deepEqual(drawnAfter(500, "mage", { ...MATCH, effects: [] }), ["2.64"]);
  assert.deepEqual(drawnAfter(100, "knight", MATCH), ["4.22"], "a blow has no effect of its own");
});
