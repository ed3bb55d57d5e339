import assert from "node:assert/strict";
import { test } from "node:test";

import { playerStyleOf } from "../src/draw/palette.ts";
import { actionsFor } from "../src/input/actions.ts";
import { OrderSender } from "../src/input/order_sender.ts";
import { Game } from "../src/model/game.ts";
import { Rules } from "../src/model/rules.ts";
import { Terrain } from "../src/model/terrain.ts";
import { CELL, type Match } from "../src/model/wire.ts";

function studioGame(): Game {
  const match: Match = {
    serial: 1,
    map: "",
    width: 8,
    height: 8,
    ticksPerSecond: 20,
    speed: 1,
    mode: "capture",
    fog: false,
    fogStride: 1,
    navmesh: false,
    fields: [],
    playerFields: [],
    orders: ["dash", "build"],
    effects: [],
    players: [],
    starts: [],
    types: [
      {
        name: "runner",
        radius: 0.4,
        speed: 4,
        size: 0,
        sizeY: 0,
        flies: false,
        gate: false,
        sight: 8,
      },
    ],
    rules: "",
  };
  return new Game(match, 1, new Terrain(8, 8, new Uint8Array(64)));
}

const runnerAt = (x: number) => new Int32Array([-2, x * CELL, CELL, 1]);

void test("units move evenly between frames, and jump only on a seek", () => {
  const { units } = studioGame(),
    steps = [];
  // Frames every 50 ms, a cell apart, drawn every 10 ms.
  for (let now = 0, last = 0; now < 2000; now += 10) {
    if (now % 50 === 0) units.apply(runnerAt(now / 50), now, false);
    units.interpolate(now);
    steps.push(units.list[0].x - last);
    last = units.list[0].x;
  }
  for (const step of steps.slice(100)) assert(Math.abs(step - 0.2) < 0.01, String(step));
  units.apply(runnerAt(3), 2000, true);
  assert.equal(units.list[0].x, 3);
});

void test("a studio's orders are offered by name, and sent under their numbers", () => {
  const game = studioGame(),
    sent: string[] = [],
    send = (order: object) => Promise.resolve(sent.push(JSON.stringify(order)) > 0);
  game.units.apply(runnerAt(1), 0, false);
  const actions = actionsFor(game, new OrderSender(game, send), game.units.list).slice(-2);
  assert.deepEqual(
    actions.map(({ title, key }) => `${key} ${title}`),
    ["Q Dash", "W Build"],
  );
  actions[1].atTarget?.({ x: 2, y: -5 }, undefined, true);
  assert.deepEqual(sent, ['{"kind":1025,"units":[4294967294],"to":{"x":2,"y":0},"queued":true}']);
});

void test("only the viewer's team is solid, and up to six teams differ in pattern", () => {
  for (let viewer = 1; viewer <= 16; ++viewer) {
    const teams = Array.from({ length: 16 }, (_, index) => index + 1);
    const patterns = teams.map((player) => playerStyleOf(player, teams, viewer).pattern);
    assert.deepEqual(
      patterns.flatMap((pattern, index) => (pattern === "solid" ? [index + 1] : [])),
      [viewer],
    );
    if (viewer <= 6) assert.equal(new Set(patterns.slice(0, 6)).size, 6);
  }
});

void test("refused orders leave the plans as if they had not been given", async () => {
  const game = studioGame(),
    answers: ((accepted: boolean) => void)[] = [],
    sender = new OrderSender(game, () => new Promise((answer) => answers.push(answer)));
  game.units.apply(runnerAt(1), 0, false);
  const { list } = game.units,
    planned = () => sender.plans.get(list[0])?.map(({ to }) => to.x);
  sender.give("move", list, { to: { x: 1, y: 0 } });
  sender.give("patrol", list, { to: { x: 2, y: 0 } });
  sender.give("stop", list);
  sender.give("move", list, { to: { x: 3, y: 0 }, queued: true });
  assert.deepEqual(planned(), [3]);
  for (const [index, accepted] of [true, false, false, true].entries()) answers[index](accepted);
  await Promise.resolve();
  assert.deepEqual([planned(), sender.recent.length, [...sender.given]], [[1, 3], 2, ["move"]]);
});

void test("traits follow the rules' classes, tags and bonuses", () => {
  const rules = new Rules(
    JSON.stringify({
      terrain: { plain: { symbols: ".G" }, cliff: { symbols: "@", elevation: 2 } },
      movement_classes: { hover: { like: "water", costs: { plain: 1, W: 0, S: 2 } } },
      weapons: { gun: { damage: 5, range: 3, cooldown: 1, bonus: { heavy: 2, building: 10 } } },
      units: { tank: { class: "hover", tags: ["heavy"], weapon: "gun" }, kite: { class: "air" } },
      buildings: { fort: { tags: ["heavy"], trains: ["tank"] } },
      mines: { mine: { gold: 9 } },
    }),
  );
  const { ground, weapon } = rules.traitsOf("tank");
  assert.deepEqual(
    [ground, rules.traitsOf("fort").makes, rules.elevations[64]],
    [".GS", ["tank"], 2],
  );
  assert.deepEqual(Object.fromEntries(weapon?.damage ?? []), {
    tank: 7,
    kite: 0,
    fort: 17,
    mine: 0,
  });
  assert.equal(new Rules('{"units": 7').describes("tank"), false);
});
