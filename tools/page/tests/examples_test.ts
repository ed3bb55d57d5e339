// The two scripted games in examples/, each played for a moment.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { inBrowser } from "./harness.ts";
import type { ShownUnit } from "./tab.ts";

const REALMS = resolve("../../examples/realms");
const SURVIVAL = resolve("../../examples/survival");

const has = (type: string, holds: (unit: ShownUnit) => boolean) => (units: ShownUnit[]) =>
  units.some((unit) => unit.type === type && holds(unit));

inBrowser("in Realms, a player picks a faction, cuts wood and locks a gate", async (harness) => {
  const flags = "--players 2 --countdown 0 --speed 4 --bot-level easy".split(" "),
    { web } = await harness.host("--mode", `${REALMS}/mode.lua`, ...flags),
    tab = await harness.join(web, "Ada");
  await tab.press("Add bot");
  await tab.page.getByLabel("Faction of seat 2").selectOption("Crown");
  await tab.page.getByLabel("Faction of seat 1").selectOption("Wild");
  await tab.page.waitForFunction(
    () => tickmarch.lobby?.seats.map(({ picks }) => picks).join() === "1,0",
  );
  await tab.press("Ready");

  const den = await tab.first("den");
  await tab.sees("#top", /Gold100Wood0Crystal/);
  await tab.look(den, 12);
  await tab.box({ x: den.x - 9, y: den.y - 9 }, { x: den.x + 9, y: den.y + 11 });
  await tab.sees("#card", "Harvest");
  await tab.click({ x: 6.5, y: 40.5 }, "right");
  await tab.page.waitForFunction(() => Number(tickmarch.scene?.game.playerField("wood")) > 100);
  // The forest's edge recedes.
  await tab.page.waitForFunction(() =>
    [38, 39, 40, 41, 42].some((y) => tickmarch.scene?.game.cropAt({ x: 6, y }) === undefined),
  );

  const gate = await tab.first("gate"),
    isShut = async () => (await tab.colourAt({ x: gate.x + 0.27, y: gate.y + 0.3 }))[0] > 150;
  await tab.look(gate, 32);
  await tab.click({ x: gate.x, y: gate.y - 1.7 });
  await tab.sees("#selection", /Gateopen/);
  assert(!(await isShut()), "the ground shows between the posts");
  await tab.press("Lock");
  await tab.sees("#selection", /Gateclosed/);
  assert(await isShut(), "a wooden door is between the posts");
});

inBrowser("in Realms, one researches, rides, detects and casts a spell", async (harness) => {
  const rules = readFileSync(`${REALMS}/rules.toml`, "utf8")
    .replace("{ wood = 100 }", "{ wood = 100, crystal = 100 }")
    .replace("time = 30\nimproves", "time = 2\nimproves")
    .replace('weapon = "dagger"', "");
  const placed: [number, string, number, number][] = [
    [1, "castle", 16, 36],
    [1, "mill", 22.5, 35.5],
    [1, "footman", 16, 42],
    [1, "balloon", 19, 42],
    [1, "sorceress", 26, 42],
    [2, "stalker", 30, 44],
    [2, "den", 102, 40],
  ];
  const scenario = harness.write("realms.json", {
    ...{ mode: `${REALMS}/mode.lua`, map: `${REALMS}/vale.tmx`, fog: true, ticks: 100_000 },
    rules: harness.write("rules.toml", rules),
    units: placed.map(([player, type, x, y]) => ({ player, type, at: [x, y] })),
  });
  const tab = await harness.join((await harness.host("--scenario", scenario)).web, "Ada");
  const stalker = await tab.first("stalker");
  assert.deepEqual([stalker.player, stalker.status.cloaked], [2, true]);
  await tab.look({ x: 23, y: 41 }, 24);

  await tab.click(await tab.first("mill"));
  await tab.press("Steel");
  await tab.sees("#top", /100Gold50Wood60Crystal/);

  const balloon = await tab.first("balloon");
  await tab.click(await tab.first("footman"));
  await tab.sees("#selection", /Armour3/);
  await tab.click(balloon, "right");
  await tab.until("the footman to board", (units) => units.every(({ type }) => type !== "footman"));

  await tab.click(await tab.first("sorceress"));
  await tab.press("Slow");
  await tab.click(stalker);
  await tab.until(
    "the spell",
    has("stalker", ({ status }) => Math.abs(status.speed - 2) < 0.01),
  );
  await tab.sees("#selection", /Ready in/);

  await tab.click(balloon);
  await tab.sees("#selection", "Cargo1 / 6");
  await tab.page.keyboard.press("d");
  await tab.click({ x: 14, y: 45 });
  await tab.until(
    "the footman to land",
    has("footman", ({ x, y }) => Math.hypot(x - 14, y - 45) < 2.5),
  );
});

inBrowser("Survival has no teams to pick, and its attackers have no seat", async (harness) => {
  const flags = "--players 2 --countdown 0 --speed 8".split(" "),
    { web } = await harness.host("--mode", `${SURVIVAL}/mode.lua`, ...flags),
    tab = await harness.join(web, "Ada");
  await tab.press("Add bot");
  await tab.sees("#lobby", /all on one team.*Remove/);
  assert.doesNotMatch(await tab.page.locator("#lobby table").innerText(), /Team/);
  await tab.press("Ready");

  await tab.sees("#top", /Gold.*Supply[1-9]\d*Attackers\d+Seconds to dawn/);
  const units = await tab.until("attackers", (all) => all.some(({ player }) => player === 3));
  const seen = await tab.page.evaluate(
    (ids) => {
      const { scene } = tickmarch;
      return ids.map((player) => {
        const unit = scene?.game.units.list.find((one) => one.player === player);
        return [
          tickmarch.nameOf(player),
          unit && scene?.game.isEnemy(unit),
          scene?.skins.style(player).pattern,
        ];
      });
    },
    [1, 3],
  );
  assert.deepEqual(seen, [
    ["Ada", false, "solid"],
    ["dead", true, "hollow"],
  ]);
  assert(
    units.some(({ player }) => player === 2),
    "the team shares its sight",
  );
});
