import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import type { Browser } from "playwright-core";

import { distance, type Point } from "../src/model/geometry.ts";
import { launchBrowser, Harness, type ShownUnit, type Tab } from "./harness.ts";

const MARKUP = "<img src=x onerror=alert(1)><b>x</b>";
const DUEL = "--mode skirmish --players 2 --map-size 96 --countdown 0 --bot-level easy".split(" ");

let browser: Browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

function inBrowser(name: string, body: (harness: Harness) => Promise<void>): void {
  void test(name, async () => {
    const harness = new Harness(browser);
    try {
      await body(harness);
    } finally {
      await harness.close();
    }
    assert.deepEqual(harness.errors, []);
  });
}

/** 32 by 16 cells, with a wall down from the top in the middle. */
function walledField(harness: Harness): string {
  const row = (y: number) => `${".".repeat(16)}${y < 10 ? "@" : "."}${".".repeat(15)}\n`;
  const rows = Array.from({ length: 16 }, (_, y) => row(y)).join("");
  return harness.write("field.map", `type octile\nheight 16\nwidth 32\nmap\n${rows}`);
}

function march(harness: Harness, more: object = {}): string {
  const unit = (player: number, x: number, y: number) => ({ player, type: "soldier", at: [x, y] });
  return harness.write("march.json", {
    map: walledField(harness),
    ticks: 20_000,
    unit_types: { soldier: { speed: 12 } },
    units: [unit(1, 10.5, 4.5), unit(1, 11.5, 4.5), unit(1, 10.5, 9.5), unit(2, 11.5, 6.5)],
    ...more,
  });
}

const near = (place: Point, ids: number[]) => (units: ShownUnit[]) =>
  ids.every((id) => units.some((unit) => unit.id === id && distance(unit, place) < 2));

const basesOf = (wanted: string) => (units: ShownUnit[]) =>
  units
    .filter(({ type }) => type === "base")
    .map(({ player }) => player)
    .join() === wanted;

async function first(tab: Tab, type: string): Promise<ShownUnit> {
  const found = (await tab.until(type, (units) => units.some((unit) => unit.type === type))).find(
    (unit) => unit.type === type,
  );
  assert(found);
  return found;
}

for (const [painter, name] of [
  ["canvas", "Canvas 2D"],
  ["webgl", "WebGL2"],
]) {
  inBrowser(
    `units are boxed, ordered round a wall, and drawn there by ${name}`,
    async (harness) => {
      const address = await harness.serve("--scenario", march(harness));
      const tab = await harness.open(["play", address], `?painter=${painter}`);
      await tab.sees("#hint", "Drag a box");
      await tab.box({ x: 9, y: 3 }, { x: 13, y: 7.5 });
      assert.deepEqual(await tab.selected(), [0, 1], "only the player's own");

      const goal = { x: 21.5, y: 4.5 };
      await tab.click(goal, "right");
      await tab.sees("#card", "Patrol");
      await tab.page.waitForFunction(() => tickmarch.scene?.controls.sender.plans.size === 0);
      const units = await tab.until("their arrival", near(goal, [0, 1]));
      assert(near({ x: 10.5, y: 9.5 }, [2])(units));

      await tab.click({ x: 5, y: 5 });
      const [red, , blue] = await tab.colourAt(units[2]);
      assert(blue > 220 && red < 130, "a solid blue unit");
      assert(Math.max(...(await tab.colourAt(units[3]))) < 60, "a hollow enemy");
      const [, green, bare] = await tab.colourAt({ x: 10.5, y: 4.5 });
      assert(green > 90 && bare < 110, "grass where they stood");
      await tab.page.keyboard.press("F3");
      await tab.sees("#debug", name);
    },
  );
}

inBrowser("Shift queues, groups recall, and the debug view follows a unit", async (harness) => {
  const tab = await harness.open([
    "play",
    await harness.serve("--scenario", march(harness), "--debug"),
  ]);
  const { keyboard } = tab.page;
  await tab.click((await tab.until("units", (units) => units.length === 4))[2]);
  await keyboard.press("Control+1");
  await tab.click({ x: 5, y: 5 });
  assert.deepEqual(await tab.selected(), []);
  await keyboard.press("1");
  assert.deepEqual(await tab.selected(), [2]);

  await keyboard.press("o");
  await tab.click({ x: 10.5, y: 9.5 });
  await tab.sees("#toasts", "A unit cannot follow itself");

  // The patrol then runs between the two places, which it could not if it replaced the move.
  await tab.click({ x: 2.5, y: 2.5 }, "right");
  await keyboard.press("p");
  await keyboard.down("Shift");
  await tab.click({ x: 20.5, y: 2.5 });
  await keyboard.up("Shift");
  await keyboard.press("Escape");
  await tab.until("the far end", near({ x: 20.5, y: 2.5 }, [2]));
  await tab.until("the near end", near({ x: 2.5, y: 2.5 }, [2]));

  await keyboard.press("F3");
  await tab.sees("#debug", /Path queue.*Oldest wait.*ReadyToMove.*Corner 2/);
  await keyboard.press("Escape");
  const exit = once(tab.bridge, "exit");
  await tab.press("Quit");
  assert.deepEqual(await exit, [0, null]);
  await tab.sees("#dialog", "Tickmarch has stopped");
});

inBrowser(
  "a skirmish is played from the lobby to its result, and names stay text",
  async (harness) => {
    const address = await harness.serve(...DUEL, "--result-time", "0", "--speed", "4");
    const tab = await harness.open(["play", address, "--name", MARKUP]);
    const { page } = tab;
    await tab.sees("#lobby", MARKUP);
    await page.getByLabel("Chat").fill(`<script>alert(2)</script>${MARKUP}`);
    await page.keyboard.press("Enter");
    await tab.sees("#chat", `${MARKUP}: <script>alert(2)</script>${MARKUP}`);
    await tab.press("Add bot");
    await tab.sees("#lobby", "Remove");
    assert.equal(await page.locator("body :is(img, script), bdi *").count(), 0);
    await tab.press("Ready");

    const base = await first(tab, "base");
    assert(!(await tab.units()).some((unit) => unit.player === 2), "the enemy is in the fog");
    await tab.sees("#top", MARKUP);
    await page.mouse.move(200, 100);
    await page.mouse.down();
    await page.mouse.move(800, 480, { steps: 2 });
    await page.mouse.up();
    await tab.sees("#selection", /6Worker/);
    await page.getByRole("button", { name: "Factory" }).click();
    await tab.sees("#toasts", "Needs a finished barracks");
    await page.keyboard.press("w");
    await tab.click(base);
    await tab.sees("#toasts", "There is no room there");
    // Toward the middle of the map, away from the mines.
    const site = { x: base.x + Math.sign(48 - base.x) * 5, y: base.y };
    await tab.click(site);
    assert.deepEqual(await first(tab, "house").then(({ x, y }) => ({ x, y })), site);
    await page.keyboard.press("s");
    await tab.sees(".quick", "Idle 6");
    await tab.sees("#hint", "right-click a pile of gold");
    const gathered = await page.evaluate(() => tickmarch.scene?.game.playerField("gathered") ?? 0);
    const mines = (await tab.units()).filter(({ type }) => type === "mine");
    await tab.click(mines.sort((a, b) => distance(a, base) - distance(b, base))[0], "right");
    await page.waitForFunction(
      (was) => Number(tickmarch.scene?.game.playerField("gathered")) > was + 60,
      gathered,
    );

    await tab.click(base);
    await page.keyboard.press("q");
    await tab.until(
      "a seventh worker",
      (units) => units.filter(({ type }) => type === "worker").length === 7,
    );

    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^Pause/ }).click();
    await tab.sees("#banner", `Paused by ${MARKUP}`);
    await tab.press("Resume");
    await page.keyboard.press("Escape");
    await tab.press("Surrender");
    await tab.sees("#dialog", "Defeat");
    await tab.sees("#dialog td", MARKUP);
    assert.equal(await page.locator("body :is(img, script), bdi *").count(), 0);
    await tab.press("Play again");
    await tab.sees("#lobby", "Add bot");
  },
);

inBrowser("an attack-move fights its way to victory", async (harness) => {
  const unit = (player: number, type: string, x: number, y: number) => ({
    player,
    type,
    at: [x, y],
  });
  const scenario = harness.write("fight.json", {
    map: walledField(harness),
    ticks: 20_000,
    mode: "skirmish",
    fog: true,
    units: [unit(1, "tank", 6, 5), unit(1, "tank", 6, 8), unit(2, "house", 22, 4)],
  });
  const tab = await harness.open([
    "play",
    await harness.serve("--scenario", scenario, "--speed", "4"),
  ]);
  await first(tab, "tank");
  await tab.page.keyboard.press("z");
  await tab.page.keyboard.press("a");
  await tab.page.getByLabel("Minimap").click({ position: { x: 125, y: 58 } });
  await tab.sees("#dialog", "Victory");
});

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

inBrowser("the debug view shows traffic only when asked, live and in a replay", async (harness) => {
  const file = march(harness, { ticks: 20_000 });
  harness.run("run", file, "--ticks", "20", "--record", "march.tmr");
  const live = ["play", await harness.serve("--scenario", file, "--debug")];
  for (const words of [live, ["replay", "view", "march.tmr"]]) {
    const tab = await harness.open(words),
      besideAUnit = { x: 9, y: 11 };
    const tiles = () => tickmarch.scene?.game.traffic.tiles.length;
    await tab.until("the units", (units) => units.length === 4);
    await tab.page.keyboard.press("F3");
    await tab.sees("#debug", "Path queue");
    assert.equal(await tab.page.evaluate(tiles), 0);
    const [, plain] = await tab.colourAt(besideAUnit);
    await tab.press("Show traffic");
    await tab.page.waitForFunction(tiles);
    assert((await tab.colourAt(besideAUnit))[1] < plain * 0.9, "standing units shade their tile");
    await tab.press("Show traffic");
    assert.equal((await tab.colourAt(besideAUnit))[1], plain);
  }
});

inBrowser("a skirmish's replay has graphs, and each player's view", async (harness) => {
  const rules = harness.write(
    "short.toml",
    harness.run("rules").replace(/time_limit = \d+/, "time_limit = 30"),
  );
  harness.run("run", "--mode", "skirmish", "--bots", "2", "--rules", rules, "--record", "bots.tmr");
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
  const base = await first(tab, "base"),
    open = { x: base.x + 8, y: base.y };
  const lit = await tab.colourAt(open);
  await tab.page
    .getByRole("button", { name: /^View of/ })
    .last()
    .click();
  await tab.until("one base", basesOf("2"));
  assert((await tab.colourAt(open))[1] < lit[1] * 0.75, "the other's ground is in the fog");
});

inBrowser(
  "a replay from an older simulation shows states, and says why not routes",
  async (harness) => {
    const tab = await harness.open([
      "replay",
      "view",
      `${process.cwd()}/../../tests/server/replays/sandbox-1-simulation-0.tmr`,
    ]);
    await tab.sees("#timeline", "tick");
    await tab.page.keyboard.press("End");
    await tab.page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await tab.page.keyboard.press("Home");
    await tab.sees("#timeline", /tick 0\D/);
    await tab.click((await tab.units())[0]);
    await tab.page.keyboard.press("F3");
    await tab.sees("#debug", /Path stateWaitingForDestination.*No routes: .*simulation version 0/);
  },
);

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
  await tab.sees("#timeline", "tick 1");
  for (const unit of [shown[0], shown[9999]]) assert((await tab.colourAt(unit, 3))[2] > 120);
  assert((await tab.colourAt({ x: 107, y: 107 }, 3))[2] < 90);
});

inBrowser(
  "a spectator takes a player's view, and a reload keeps a player's seat",
  async (harness) => {
    const address = await harness.serve(...DUEL);
    const player = await harness.open(["play", address, "--name", "Blue"]);
    await player.press("Ready");
    await first(player, "base");
    await player.page.reload();
    await player.sees("#top", /Blue.*Gold/);
    await player.page.close();

    const tab = await harness.open(["play", address, "--spectate"]);
    await tab.until("both bases", basesOf("1,2"));
    await tab.press("View of Blue");
    await tab.until("one base", basesOf("1"));
    await tab.sees("#graphs", "Army");
  },
);
