// The ways in which a match ends for a player, and what comes next.
import assert from "node:assert/strict";

import { DUEL, SKIRMISH, fight } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";
import { Tab, TIMEOUT_MS } from "./tab.ts";

const THREE = [...SKIRMISH, "--players", "3"];

async function endOf(tab: Tab): Promise<string> {
  await tab.sees("#dialog", /Ended at \d+:\d\d/);
  return tab.page.locator("#dialog h1 + p").innerText();
}

async function playSomeSeconds(tab: Tab): Promise<void> {
  await tab.page.waitForFunction(() => Number(tickmarch.scene?.game.frame.tick) > 40);
}

inBrowser(
  "of three sides one surrenders and one drops; then come the replay and a rematch",
  async (harness) => {
    const host = await harness.host(...THREE, "--timeout", "2", "--rematch-time", "300");
    const blue = await harness.join(host.web, "Blue"),
      red = await harness.join(host.web, "Red");
    await red.sees("#lobby .own", "Red");
    const green = await harness.client(host.udp, "--name", "Green");
    for (const tab of [blue, red]) await tab.press("Ready");
    await playSomeSeconds(blue);

    await blue.menu("Surrender", "Yes, surrender");
    await blue.sees("#dialog", /Defeat.*The match goes on without you/);
    green.kill("SIGSTOP");
    await blue.press("Stay for the result");
    await red.sees("#chat", "Blue surrendered");
    await red.sees("#chat", "Green lost the connection");
    green.kill("SIGCONT");
    await red.sees("#chat", "Green is back");
    green.kill("SIGINT");
    await red.sees("#dialog h1", "Victory");
    await blue.sees("#dialog", /Defeat.*Ended at/);

    const ending = await endOf(red),
      opened = red.page.waitForEvent("popup");
    await red.page.getByRole("link", { name: "Watch the replay" }).click();
    const viewer = new Tab(await opened);
    viewer.page.setDefaultTimeout(TIMEOUT_MS);
    await viewer.page.waitForLoadState();
    await viewer.first("base");
    await viewer.page.keyboard.press("]");
    await viewer.page.keyboard.press("]");
    await viewer.page.keyboard.press("]");
    assert.equal(await endOf(viewer), ending);
    await viewer.sees("#dialog tr", /Red ★ won/);
    assert.equal(await viewer.page.getByRole("button", { name: /^Debug/ }).count(), 0);
    await viewer.page.close();

    await red.press("Play again");
    await red.press("Ready");
    await red.sees("#lobby .own", "✓ Ready");
    await red.sees("#lobby", /Waiting \d+ s more for Blue, from the last match/);
    await blue.press("Play again");
    await blue.press("Ready");
    await blue.first("base");
    const players = await blue.page.evaluate(() => tickmarch.scene?.game.match.players);
    assert.deepEqual(
      players?.map(({ name }) => name),
      ["Red", "Blue", "Bot 3"],
    );
  },
);

inBrowser(
  "one who surrendered gets no victory from an ally, also after a reload",
  async (harness) => {
    const host = await harness.host(...THREE, "--teams", "2", "--result-time", "600");
    const blue = await harness.join(host.web, "Blue");
    await blue.sees("#lobby .own", "Blue");
    await harness.client(host.udp, "--name", "Ally");
    const foe = await harness.client(host.udp, "--name", "Foe");
    await blue.sees("#lobby", /Ally\s*Team 1.*Foe\s*Team 2/);
    await blue.press("Ready");
    await playSomeSeconds(blue);
    await blue.menu("Surrender", "Yes, surrender");
    await blue.sees("#dialog h1", "Defeat");
    foe.kill("SIGINT");
    await blue.sees("#chat", "Foe left");
    const ending = await endOf(blue);
    assert.notEqual(ending, "Ended at 0:00");
    await blue.sees("#dialog", /^Defeat.*Blue\d.*Ally ★ won/);

    await blue.page.reload();
    assert.equal(await endOf(blue), ending);
    await blue.sees("#dialog", /^Defeat.*Blue\d.*Ally ★ won/);
  },
);

inBrowser("one who is knocked out shares the victory of an ally", async (harness) => {
  const scenario = fight(
    harness,
    [
      [1, "worker", 4, 4],
      [2, "tank", 7, 4],
      [3, "house", 28, 3],
    ],
    { teams: [1, 2, 1] },
  );
  const host = await harness.host("--scenario", scenario, "--speed", "4");
  const tab = await harness.join(host.web, "Blue");
  await tab.sees("#dialog", /Knocked out.*Your team fights on/);
  await tab.press("Stay for the result");
  (await harness.client(host.udp)).stdin?.write('{"order": "surrender"}\n');
  await tab.sees("#dialog h1", "Victory");
});

inBrowser("one who surrenders to bots can play again at once", async (harness) => {
  const tab = await harness.join((await harness.host(...THREE)).web, "Blue");
  await tab.press("Ready");
  await tab.first("base");
  await tab.menu("Surrender", "Yes, surrender");
  await tab.sees("#dialog h1", "Defeat");
  await tab.press("Play again");
  await tab.sees("#lobby", "Add bot");
});

inBrowser("a server that is shut down says so, directly and through `play`", async (harness) => {
  const host = await harness.host(...DUEL);
  const tabs = [await harness.join(host.web, "Blue"), await harness.open(["play", host.udp])];
  for (const tab of tabs) await tab.sees("#lobby .own", "Not ready");
  for (const tab of tabs) await tab.press("Ready");
  for (const tab of tabs) await tab.first("base");
  host.process.kill("SIGTERM");
  for (const tab of tabs) {
    await tab.sees("#dialog h2", "The server was shut down");
    const choices = await tab.page.locator("#dialog .choices > *").allTextContents();
    assert.deepEqual(choices, ["Look at the map", "Quit"]);
  }
  await tabs[1].sees("#dialog", "tickmarch replay view");
});
