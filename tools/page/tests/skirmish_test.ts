import assert from "node:assert/strict";

import { distance } from "../src/model/geometry.ts";
import { basesOf, DUEL } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

const MARKUP = "<img src=x onerror=alert(1)><b>x</b>";

inBrowser(
  "a skirmish is played from the lobby to its result, and names stay text",
  async (harness) => {
    const address = await harness.serve(...DUEL, "--result-time", "0", "--speed", "4");
    const tab = await harness.open(["play", address, "--name", MARKUP]);
    const { page } = tab;
    await tab.sees("#lobby", MARKUP);
    await page.getByRole("textbox", { name: "Chat" }).fill(`<script>alert(2)</script>${MARKUP}`);
    await page.keyboard.press("Enter");
    await tab.sees("#chat", `${MARKUP}: <script>alert(2)</script>${MARKUP}`);
    await tab.press("Add bot");
    await tab.sees("#lobby", "Remove");
    assert.equal(await page.locator("body :is(img, script), bdi *").count(), 0);
    await tab.press("Ready");

    const base = await tab.first("base");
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
    assert.deepEqual(await tab.first("house").then(({ x, y }) => ({ x, y })), site);
    await page.keyboard.press("s");
    await tab.sees(".quick", "Idle 6");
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
    await tab.press("Yes, surrender");
    await tab.sees("#dialog", "Defeat");
    await tab.sees("#dialog td", MARKUP);
    assert.equal(await page.locator("body :is(img, script), bdi *").count(), 0);
    await tab.press("Play again");
    await tab.sees("#lobby", "Add bot");
  },
);

inBrowser(
  "a spectator takes a player's view, and a reload keeps a player's seat",
  async (harness) => {
    const address = await harness.serve(...DUEL);
    const player = await harness.open(["play", address, "--name", "Blue"]);
    await player.press("Ready");
    await player.first("base");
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
