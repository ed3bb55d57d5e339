import assert from "node:assert/strict";

import { march } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser("the debug view shows traffic only when asked, live and in a replay", async (harness) => {
  const file = march(harness, { ticks: 20_000 });
  harness.run("run", file, "--ticks", "2000", "--record", "march.tmr");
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
