// What any mode can do to units, sight and ground, as the page shows it live and in a replay.
import assert from "node:assert/strict";

import { walledField } from "./fixtures.ts";
import { type Harness, inBrowser } from "./harness.ts";
import { openPaused, seek, step } from "./replay_controls.ts";
import type { ShownUnit, Tab } from "./tab.ts";

// Player 1's order "pact" changes everything at once.
const MODE = `
local mode = { name = "pact", fog = true, orders = { "pact" }, effects = { "spark" }, sides = { "wild" } }

function mode.order(order)
  if order.kind ~= "pact" then return end
  local own, ally = game.units({ player = 1 })[1], game.units({ player = 2 })[1]
  local rider = game.spawn(1, "pawn", own)
  game.set_allied(1, 2, true)
  game.share_sight(2, 1, true)
  game.share_control(2, 1, true)
  game.set_sight(own, 6)
  game.freeze(own)
  game.face(own, { x = 0, y = -1 })
  game.set_sight(rider, 20)
  game.stow(rider, own)
  game.set_cloaked(ally, true)
  game.spawn("wild", "pawn", { x = 26.5, y = 12.5 })
  game.set_cloaked(game.spawn("wild", "pawn", { x = 27.5, y = 12.5 }), true)
  game.reveal(1, { x = 26.5, y = 12.5 }, 2, 600)
  game.edit("paint", { x = 7, y = 3 }, { x = 9, y = 5 }, "W")
  game.show { kind = "spark", from = { x = 4.5, y = 8.5 }, seconds = 30, through_fog = true }
  return true
end

return mode`;

function pact(harness: Harness, more: object): string {
  return harness.write("pact.json", {
    ...{ map: walledField(harness), mode: harness.write("pact.lua", MODE), fog: true },
    rules: harness.write("pact.toml", "units.pawn = { health = 1, sight = 3 }"),
    units: [4.5, 26.5].map((x, at) => ({ player: at + 1, type: "pawn", at: [x, 4.5] })),
    ...more,
  });
}

/** Whether the fog is clear at the edge of each kind of sight, and just beyond it. */
const clearCells = (tab: Tab) =>
  tab.page.evaluate(() =>
    [
      [10, 4],
      [12, 4],
      [23, 4],
      [21, 4],
      [24, 12],
      [22, 12],
    ].map(([x, y]) => {
      const shade = tickmarch.scene?.fog.bitmap.ctx.getImageData(x, y, 1, 1).data[3] ?? 255;
      return shade < 100;
    }),
  );

const owners = (wanted: string) => (units: ShownUnit[]) =>
  units.map(({ player }) => player).join() === wanted;

async function expectPact(tab: Tab): Promise<void> {
  const units = await tab.until("the pact", owners("1,2,3"));
  assert.deepEqual(
    units.map(({ status }) => [status.frozen, status.cloaked, status.sight]),
    [
      [true, false, 6],
      [false, true, 3],
      [false, false, 3],
    ],
  );
  await tab.look({ x: 16, y: 9 }, 24);
  const [red, , blue] = await tab.colourAt({ x: 8.5, y: 4.5 }, 8);
  assert(blue > 2 * red, "painted water");
  assert.deepEqual(await clearCells(tab), [true, false, true, false, true, false]);
  const shown = await tab.page.evaluate(() => {
    const { scene } = tickmarch,
      own = scene?.game.units.list.at(0);
    return [Math.sin(own?.wantedHeading ?? 0), own?.cargo.length, scene?.skins.style(2).pattern];
  });
  assert.deepEqual(shown, [-1, 1, "solid"]);
}

async function expectHalo(tab: Tab): Promise<void> {
  const [[, , inside], [, , beside]] = [
    await tab.colourAt({ x: 4.5, y: 8.5 }, 4),
    await tab.colourAt({ x: 7.5, y: 8.5 }, 4),
  ];
  assert(inside > beside + 15, `a pale blue halo: ${inside} against ${beside}`);
}

inBrowser("a mode's changes show live, and shared units take orders", async (harness) => {
  const { web } = await harness.host("--scenario", pact(harness, { ticks: 100_000 })),
    tab = await harness.join(web, "Ada");
  const pawn = await tab.first("pawn");
  await tab.click(pawn);
  await tab.press("Pact");
  await tab.click(pawn);
  await expectPact(tab);
  await expectHalo(tab);

  await tab.click({ x: 26.5, y: 4.5 });
  await tab.sees("#selection", /Statecloaked/);
  await tab.click({ x: 22.5, y: 4.5 }, "right");
  await tab.until("the ally's walk", (units) => units[1].x < 23.5);

  // A spectator is sent every unit, so the page must judge what each team sees.
  const watcher = await harness.visit(web);
  await watcher.page.getByLabel("Your name").fill("Eve");
  await watcher.page.getByRole("button", { name: /^Watch / }).click();
  await watcher.until("all that are not stowed", owners("1,2,3,3"));
  await tab.click({ x: 26.5, y: 11 }, "right");
  await tab.until("the ally beside both wild ones", (units) => units[1].y > 10.5);
  await watcher.press("View of Ada");
  await watcher.until("all but the cloaked enemy", owners("1,2,3"));
});

inBrowser("a mode's changes show in a replay, also after a seek", async (harness) => {
  const orders = [{ tick: 30, player: 1, order: "pact", units: [0] }];
  harness.run("run", pact(harness, { ticks: 2000, orders }), "--record", "pact.tmr");
  const tab = await openPaused(harness, "pact.tmr");
  await tab.press("View of Player 1");
  await seek(tab, 200);
  await expectPact(tab);

  await seek(tab, 29);
  assert.deepEqual(await clearCells(tab), [false, false, false, false, false, false]);
  for (let ticks = 0; ticks < 2; ++ticks) await step(tab, ".");
  await expectHalo(tab);
});
