// The fog that the page works out for a live match, against the C++ that does so for a replay.
import assert from "node:assert/strict";
import { mock } from "node:test";
import type { Units } from "tickmarch";

import { ReplaySource } from "../src/model/bridge_client.ts";
import { Sight } from "../src/model/live/sight.ts";
import { Viewshed } from "../src/model/live/viewshed.ts";
import { Rules } from "../src/model/rules.ts";
import { Terrain } from "../src/model/terrain.ts";
import { FIXED_WORDS } from "../src/model/units.ts";
import { CELL } from "../src/model/wire.ts";
import { type Harness, inBrowser } from "./harness.ts";
import { join, next, seededRandom } from "./sdk_support.ts";

const TICKS = 60;

/** Compares the two at several ticks, for player 1, and returns how many cells differ. */
async function compare(harness: Harness, scenario: string, isLevel: boolean) {
  harness.run("run", scenario, "--record", "sight.tmr");
  const { url } = await harness.bridge(["replay", "view", "sight.tmr"]),
    client = join((await harness.host("--scenario", scenario)).web);
  await next(client, "synced");
  const heightAt = (x: number, y: number) => client.groundHeight(x, y);

  const plainFetch = fetch;
  const asInPage = mock.method(globalThis, "fetch", (route: string, { body }: RequestInit) => {
    const headers = { "Content-Type": "application/json", Origin: new URL(url).origin };
    return plainFetch(url + route, { method: "POST", body: body ?? null, headers });
  });
  const counts = { seen: 0, hidden: 0, different: 0 };
  try {
    const source = new ReplaySource(null),
      { match, terrain } = await source.sync({});
    assert(match && terrain);
    const ground = new Terrain(match.width, match.height, terrain),
      { elevations } = new Rules(match.rules),
      sight = new Sight(
        match,
        new Viewshed(ground, elevations, isLevel ? heightAt : undefined),
        1,
        false,
      ),
      flat = new Sight(match, new Viewshed(ground, new Uint8Array(128)), 1, false);
    for (let tick = 0; tick <= TICKS; tick += 10) {
      source.refresh();
      const { units: rows, fog } = await source.sync({ tick, team: 1 });
      assert(rows && fog);
      const width = FIXED_WORDS + match.fields.length,
        count = rows.length / width,
        column = (word: number) =>
          Array.from({ length: count }, (_, at) => rows[at * width + word]),
        [x, y] = [1, 2].map((word) => Float32Array.from(column(word), (parts) => parts / CELL));
      const units = {
        ...{ count, x, y, height: x.map((_, at) => heightAt(x[at], y[at])) },
        id: Uint32Array.from(column(0)),
        player: Uint8Array.from(column(3)),
        type: Uint8Array.from(column(3), (word) => word >> 8),
      } as Units;
      for (const one of [sight, flat]) one.update(units);
      const [mask, inRange] = [sight.mask(), flat.mask()],
        ones = (byte: number) => byte.toString(2).replaceAll("0", "").length;
      fog.forEach((byte, at) => {
        counts.seen += ones(byte);
        counts.hidden += ones(inRange[at] & ~byte);
        counts.different += ones(mask[at] ^ byte);
      });
    }
  } finally {
    asInPage.mock.restore();
  }
  assert(counts.seen > 1000 && counts.hidden > 100, JSON.stringify(counts));
  return counts.different;
}

inBrowser("over hills, trees and cliffs, both see the same cells", async (harness) => {
  const random = seededRandom(6),
    symbol = (y: number) =>
      (y % 16 === 8 ? ".H" : "..............HHT@").at(
        -Math.ceil(random() * (y % 16 === 8 ? 2 : 18)),
      ),
    rows = Array.from({ length: 64 }, (_, y) =>
      Array.from({ length: 64 }, () => symbol(y)).join(""),
    );
  const types = ["worker", "scout", "aircraft"];
  const scenario = harness.write("hills.json", {
    map: harness.write("hills.map", `type octile\nheight 64\nwidth 64\nmap\n${rows.join("\n")}\n`),
    ...{ ticks: TICKS, mode: "skirmish", fog: true },
    units: [
      ...types.map((type, at) => ({ player: 1, type, at: [2.5 + 20 * at, 8.5 + 16 * at] })),
      { player: 2, type: "worker", at: [2.5, 56.5] },
    ],
    orders: [{ tick: 0, player: 1, order: "move", units: [0, 1, 2], to: [60.5, 8.5] }],
  });
  assert.equal(await compare(harness, scenario, false), 0);
});

inBrowser("on a 3D level without roofs, both see the same cells", async (harness) => {
  const box = (left: number, top: number, right: number, bottom: number, height: number) => {
    const corners = [
      [left, top],
      [left, bottom],
      [right, bottom],
      [right, top],
    ];
    const points = [height, -1].flatMap((up) => corners.map(([x, z]) => `v ${x} ${up} ${z}\n`));
    const faces = ["-8 -7 -6 -5", "-8 -4 -3 -7", "-7 -3 -2 -6", "-6 -2 -1 -5", "-5 -1 -4 -8"];
    return points.join("") + faces.map((face) => `f ${face}\n`).join("");
  };
  const scenario = harness.write("walls.json", {
    map: harness.write(
      "walls.obj",
      box(0, 0, 32, 32, 0) + box(10.1, 4.1, 11.9, 13.9, 3) + box(16.1, 18.1, 25.9, 27.9, 2),
    ),
    ...{ ticks: TICKS, graph: "navmesh", mode: "skirmish", fog: true },
    units: [
      { player: 1, type: "scout", at: [6.5, 8.5] },
      { player: 1, type: "worker", at: [20.5, 22.5, 2] },
      { player: 2, type: "worker", at: [30.5, 1.5] },
    ],
    orders: [{ tick: 0, player: 1, order: "move", units: [0], to: [8.5, 29.5] }],
  });
  assert.equal(await compare(harness, scenario, true), 0);
});
