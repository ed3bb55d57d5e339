import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { basesOf, march, near, recordSkirmish, fight } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";
import { openPaused, seek, step } from "./replay_controls.ts";

/** The chunks of a replay that hold play, as docs/replays.md describes them. */
function stretchesOf(bytes: Buffer): { offset: number; firstTick: number; full: boolean }[] {
  const stretches = [];
  for (let at = 12; at < bytes.length; at += 40 + bytes.readUInt32LE(at + 16)) {
    if (bytes.readUInt16LE(at + 4) !== 2) continue;
    const full = (bytes[at + 6] & 1) === 1;
    stretches.push({ offset: at, firstTick: bytes.readUInt32LE(at + 8), full });
  }
  return stretches;
}

inBrowser("a replay seeks, steps, plays and shows a route", async (harness) => {
  const goal = { x: 22.5, y: 2.5 };
  const orders = [{ tick: 2000, player: 1, order: "move", units: [0], to: [goal.x, goal.y] }];
  const edits = [{ tick: 2500, edit: "block", from: [4, 4], to: [6, 6] }];
  harness.run(
    "run",
    march(harness, { ticks: 4000, orders, edits, graph: "navmesh" }),
    "--record",
    "march.tmr",
  );
  const tab = await harness.open(["replay", "view", "march.tmr"]);
  const { page } = tab,
    start = { x: 10.5, y: 4.5 },
    timeline = page.getByLabel("Timeline");
  await tab.press("Pause");
  const width = await timeline.evaluate((element) => element.clientWidth);
  await timeline.click({ position: { x: width * 0.75, y: 10 } });
  await tab.sees("#timeline", /tick (29|30)\d\d$|tick (29|30)\d\d\D/);
  await tab.until("the unit at its goal", near(goal, [0]));
  assert((await tab.colourAt({ x: 5.5, y: 5.5 }))[0] > 120, "the block is there");
  await timeline.fill("1990");
  await tab.until("the unit at its start", near(start, [0]));
  assert((await tab.colourAt({ x: 5.5, y: 5.5 }))[0] < 120, "and then it is not");
  await tab.click(start);

  await timeline.fill("2003");
  await tab.press("Step on");
  await tab.sees("#timeline", "tick 2004");
  await page.keyboard.press(",");
  await tab.sees("#timeline", "tick 2003");
  await page.keyboard.press("F3");
  await tab.sees("#debug", /ReadyToMove.*MoveToFirstCorner.*Corner 2/);
  const route = await page.evaluate(() => tickmarch.scene?.game.frame.inspection?.route ?? []);
  assert(
    route.some(({ x, y }) => Math.abs(x - 16.5) < 2 && y > 10),
    "it passes below the wall",
  );
  await tab.press("Show the navmesh");
  await page.waitForFunction(() => tickmarch.scene?.game.mesh.length);

  await page.getByLabel("Speed").selectOption("32×");
  await page.keyboard.press(" ");
  await tab.sees("#timeline", "tick 4000");
});

inBrowser("a skirmish's replay has graphs, and each player's view", async (harness) => {
  recordSkirmish(harness, "bots.tmr", 30);
  const tab = await harness.open(["replay", "view", "bots.tmr"]);
  await tab.until("both bases", basesOf("1,2"));
  await tab.page.keyboard.press("End");
  await tab.sees("#timeline", "tick 600");
  await tab.sees("#graphs", /Army.*Gold a minute/);
  const gathered = await tab.page.evaluate(() =>
    tickmarch.scene?.game.moments.map(({ playerFields }) => playerFields[1][5]),
  );
  assert(gathered?.at(0) === 0 && Number(gathered.at(-1)) > 0);

  await tab.page.keyboard.press("Home");
  const base = await tab.first("base"),
    open = { x: base.x + 8, y: base.y };
  const lit = await tab.colourAt(open);
  await tab.page
    .getByRole("button", { name: /^View of/ })
    .last()
    .click();
  await tab.until("one base", basesOf("2"));
  assert((await tab.colourAt(open))[1] < lit[1] * 0.75, "the other's ground is in the fog");
});

inBrowser("a crowd of 10,000 is drawn to its last unit", async (harness) => {
  const map = `type octile\nheight 110\nwidth 110\nmap\n${`${".".repeat(110)}\n`.repeat(110)}`;
  const units = Array.from({ length: 10_000 }, (_, id) => ({
    player: 1,
    type: "soldier",
    at: [5.5 + (id % 100), 5.5 + Math.floor(id / 100)],
  }));
  harness.run(
    "run",
    march(harness, { map: harness.write("open.map", map), ticks: 1, units }),
    "--record",
    "crowd.tmr",
  );
  const tab = await harness.open(["replay", "view", "crowd.tmr"]);
  const shown = await tab.until("all of them", ({ length }) => length === 10_000);
  await tab.press("Look at the map");
  for (const unit of [shown[0], shown[9999]]) assert((await tab.colourAt(unit, 3))[2] > 120);
  assert((await tab.colourAt({ x: 107, y: 107 }, 3))[2] < 90);
});

inBrowser(
  "a replay that plays to its end shows the result, at the match's own time",
  async (harness) => {
    recordSkirmish(harness, "bots.tmr", 30);
    const tab = await openPaused(harness, "bots.tmr");
    await seek(tab, 100);
    await tab.menu("Result");
    await tab.sees("#dialog", "Time limit at 0:30");
    await tab.press("Look at the map");

    await seek(tab, 590);
    await tab.press("Play");
    await tab.sees("#dialog", /Time limit at 0:30.*Gathered/);
    await tab.press("Watch again");
    await tab.sees("#timeline", /0:0\d \/ 0:30/);
  },
);

inBrowser("a cut or damaged replay says which times are missing", async (harness) => {
  harness.run("run", march(harness, { ticks: 600 }), "--record", "whole.tmr");
  const bytes = readFileSync(join(harness.folder, "whole.tmr")),
    stretches = stretchesOf(bytes);
  const from = (tick: number) => stretches.filter(({ firstTick }) => firstTick >= tick);
  writeFileSync(join(harness.folder, "cut.tmr"), bytes.subarray(0, from(400)[0].offset + 45));
  const cut = await openPaused(harness, "cut.tmr");
  await cut.sees("#banner", "Missing from this replay: all after 0:20.");
  await seek(cut, 395);
  await cut.press("Play");
  await cut.sees("#dialog", "All after 0:20 is missing, and so is the result.");

  // A payload in the middle, and the header of the last stretch.
  bytes[from(200)[0].offset + 45] ^= 255;
  bytes[from(580)[0].offset + 9] ^= 255;
  writeFileSync(join(harness.folder, "damaged.tmr"), bytes);
  const resumes = Number(from(220).find(({ full }) => full)?.firstTick);
  const tab = await openPaused(harness, "damaged.tmr");
  await tab.sees(
    "#banner",
    `Missing from this replay: 0:10 to 0:${resumes / 20} and 0:29 to 0:30.`,
  );
  await seek(tab, 200);
  await step(tab, ".");
  await tab.sees("#timeline", `tick ${resumes}`);
  await step(tab, ",");
  await tab.sees("#timeline", "tick 200");
  await seek(tab, 575);
  await tab.press("Play");
  await tab.sees("#dialog", "Time limit at 0:30");
});

inBrowser("a step back shows what the step forward showed, and fires no shot", async (harness) => {
  const scenario = fight(
    harness,
    [
      [1, "scout", 4, 13],
      [1, "ranger", 22, 4],
      [2, "base", 27, 4],
    ],
    { ticks: 600, orders: [{ tick: 102, player: 1, order: "move", units: [0], to: [4, 1] }] },
  );
  harness.run("run", scenario, "--record", "fight.tmr");
  const tab = await openPaused(harness, "fight.tmr");
  // It waits until the units have stopped turning.
  const headings = async () => {
    await tab.page.waitForFunction(() =>
      tickmarch.scene?.game.units.list.every(
        ({ heading, wantedHeading }) => Math.cos(heading - wantedHeading) > 1 - 1e-9,
      ),
    );
    return tab.page.evaluate(() =>
      tickmarch.scene?.game.units.list.map((one) => one.wantedHeading),
    );
  };
  const shots = () =>
    tab.page.evaluate(() => {
      const game = tickmarch.scene?.game;
      return game?.units.byId.get(1)?.field(game.catalog.field.shots);
    });
  await seek(tab, 100);
  const forward = [await headings()],
    before = await shots();
  while (forward.length < 12 || (await shots()) === before) {
    await step(tab, ".");
    forward.push(await headings());
  }
  assert.notDeepEqual(forward.at(-1), forward[0], "the scout has turned");

  await tab.page.evaluate(() => {
    const { effects } = tickmarch.scene ?? {};
    if (effects)
      effects.apply = ({ fired, shown }) => {
        if (fired.length + shown.length > 0) throw new Error("a unit fired on a step back");
      };
  });
  for (const expected of forward.reverse().slice(1)) {
    await step(tab, ",");
    assert.deepEqual(await headings(), expected);
  }

  // With no step forward to go by, a walker still faces the way that it goes, which is up.
  await seek(tab, 125);
  await step(tab, ",");
  assert(Math.sin((await headings())?.[0] ?? 0) < -0.9);
});

inBrowser(
  "the timeline shows every player's marks, also those at the same time",
  async (harness) => {
    const scenario = fight(
      harness,
      [
        [1, "ranger", 4, 4],
        [2, "ranger", 8, 4],
        [1, "house", 20, 4],
        [2, "house", 28, 12],
      ],
      { ticks: 200 },
    );
    harness.run("run", scenario, "--record", "duel.tmr");
    const tab = await openPaused(harness, "duel.tmr");
    const marks = await tab.page.evaluate(() => tickmarch.replay?.marks ?? []);
    assert.deepEqual(marks.map(({ player }) => player).sort(), [1, 2]);
    assert.equal(marks[0].tick, marks[1].tick);

    const painted = await tab.page
      .locator(".track canvas")
      .evaluate((canvas: HTMLCanvasElement) => {
        const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        const pixels = [...new Uint32Array(image?.data.buffer ?? new ArrayBuffer(0))];
        // The colours of players 1 and 2, as the bytes of a pixel.
        return [0xffffc25c, 0xff1f9aff].map(
          (colour) => pixels.filter((one) => one === colour).length,
        );
      });
    assert(Math.min(...painted) > 10, `pixels of each player: ${painted.join()}`);
  },
);

inBrowser(
  "a tab that is left open shows the next replay on its port, and a reload keeps its place",
  async (harness) => {
    for (const ticks of [4000, 6000])
      harness.run("run", march(harness, { ticks }), "--record", `${ticks}.tmr`);
    const tab = await openPaused(harness, "4000.tmr");
    await seek(tab, 1234);
    await tab.page.reload();
    await tab.sees("#timeline", "1:01 / 3:20 · tick 1234");

    assert(tab.bridge);
    tab.bridge.kill();
    await once(tab.bridge, "exit");
    await harness.bridge([
      "replay",
      "view",
      "6000.tmr",
      "--page-port",
      new URL(tab.page.url()).port,
    ]);
    await tab.sees("#timeline", /0:\d\d \/ 5:00/);
    await tab.press("Pause");
    await tab.page.waitForFunction(() => tickmarch.playhead?.playing === false);
    await seek(tab, 5500);
  },
);
