import assert from "node:assert/strict";
import { test } from "node:test";

import { playerStyleOf } from "../src/draw/palette.ts";
import { actionsFor } from "../src/input/actions.ts";
import { OrderSender } from "../src/input/order_sender.ts";
import { Game } from "../src/model/game.ts";
import { BridgeClient } from "../src/model/bridge_client.ts";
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
    players: [],
    starts: [],
    types: [{ name: "runner", radius: 0.4, speed: 4, size: 0, flies: false, traits: null }],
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
    bridge = new BridgeClient(assert.ifError),
    sent: string[] = [];
  bridge.send = (_, body) => sent.push(JSON.stringify(body));
  game.units.apply(runnerAt(1), 0, false);
  const actions = actionsFor(game, new OrderSender(game, bridge), game.units.list).slice(-2);
  assert.deepEqual(
    actions.map(({ title, key }) => `${key} ${title}`),
    ["Q Dash", "W Build"],
  );
  actions[1].atTarget?.({ x: 2, y: -5 }, undefined, true);
  assert.deepEqual(sent, ['{"kind":1025,"units":[4294967294],"to":[2,0],"queued":true}']);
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
