// What the page tells a new player, and what it keeps them from: hints, keys and confirmations.
import assert from "node:assert/strict";

import { DUEL, march, siteBeside } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";
import type { Tab } from "./tab.ts";

async function keysListed(tab: Tab): Promise<string[]> {
  await tab.page.keyboard.press("?");
  await tab.sees("#dialog", "Keys");
  const keys = await tab.page.locator("#dialog dt").allTextContents();
  await tab.press("Back");
  await tab.page.getByRole("dialog").waitFor({ state: "hidden" });
  return keys;
}

inBrowser("the help lists the keys that apply, and no others", async (harness) => {
  const SOME = ["A", "M", "S", "X", "G", "I", "Z", "Q, W, E…", "Space", "Enter", "F3", "J  L"];
  const among = async (tab: Tab) => {
    const listed = await keysListed(tab);
    return SOME.filter((key) => listed.includes(key));
  };
  const address = await harness.serve(...DUEL);
  const player = await harness.open(["play", address]);
  await player.sees("#lobby", "Ready");
  assert.deepEqual(await among(player), ["Enter"]);
  await player.press("Ready");
  await player.first("base");
  assert.deepEqual(await among(player), [
    "A",
    "S",
    "X",
    "G",
    "I",
    "Z",
    "Q, W, E…",
    "Space",
    "Enter",
    "F3",
  ]);
  await player.page.close();

  const spectator = await harness.open(["play", address, "--spectate"]);
  await spectator.first("base");
  assert.deepEqual(await among(spectator), ["Enter", "F3"]);
  await spectator.page.close();

  const sandbox = await harness.open(["play", await harness.serve("--scenario", march(harness))]);
  await sandbox.first("soldier");
  assert.deepEqual(await among(sandbox), ["M", "S", "Z", "Space", "Enter", "F3"]);
  await sandbox.page.close();

  harness.run("run", march(harness, { ticks: 4000 }), "--record", "march.tmr");
  const replay = await harness.open(["replay", "view", "march.tmr"]);
  await replay.first("soldier");
  assert.deepEqual(await among(replay), ["Space", "F3", "J  L"]);
});

inBrowser("a hint says to finish a building whose builders were called off", async (harness) => {
  const tab = await harness.open(["play", await harness.serve(...DUEL, "--speed", "2")]);
  await tab.press("Ready");
  const base = await tab.first("base");
  await tab.page.waitForFunction(() => Number(tickmarch.scene?.game.playerField("gold")) >= 150);
  await tab.box({ x: base.x - 9, y: base.y - 5 }, { x: base.x + 9, y: base.y + 5 });
  await tab.page.keyboard.press("s");
  await tab.sees("#hint", "right-click a pile of gold");
  await tab.press("Barracks");
  await tab.click(siteBeside(base));
  const site = await tab.first("barracks");
  await tab.page.keyboard.press("s");
  await tab.sees("#hint", "Nobody is building your barracks");
  await tab.click(site, "right");
  await tab.seesNo("#hint", "Nobody is building");
});

inBrowser("Surrender and Quit ask first, and a dialog takes the keyboard", async (harness) => {
  const tab = await harness.open(["play", await harness.serve(...DUEL)]),
    { keyboard } = tab.page;
  await tab.press("Quit");
  await tab.sees("#dialog", "You give up your seat.");
  await tab.press("Cancel");
  await tab.press("Ready");
  await tab.first("base");
  await tab.menu("Quit");
  await tab.sees("#dialog", "the match goes on without you");
  await keyboard.press("Escape");
  await tab.menu("Surrender");
  await tab.sees("#dialog", "You lose this match.");
  await keyboard.press("Tab");
  assert.equal(await tab.focused(), "Cancel");
  await keyboard.press("Enter");

  // The server takes a pause only from a player who is still playing.
  await tab.menu(/^Pause/);
  await tab.sees("#banner", "Paused by");
  await tab.page.getByRole("button", { name: "Resume", exact: true }).focus();
  const banner = await tab.page.locator("#banner").innerText();
  await tab.page.waitForFunction(
    (was) => document.getElementById("banner")?.innerText !== was,
    banner,
  );
  assert.equal(await tab.focused(), "Resume");
});
