import assert from "node:assert/strict";

import { recordSkirmish } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser(
  "a spectator who joins at 2:00 sees the true income, with axes and values",
  async (harness) => {
    recordSkirmish(harness, "bots.tmr", 150);
    const host = await harness.host("--replay", "bots.tmr", "--at", "2400", "--speed", "5");
    const tab = await harness.visit(host.web),
      { page } = tab;
    await page.setViewportSize({ width: 1366, height: 650 });
    await tab.enter("Watcher");
    await tab.press("Look at the map");
    const plot = page.getByRole("img", {
        name: /^Gold a minute, 0 to \d+, from 2:\d\d to 2:\d\d$/,
      }),
      readout = page.locator(".values").last();

    const moments = await page.evaluate(() => tickmarch.scene?.game.moments ?? []),
      [first, last] = [moments[0], moments[moments.length - 1]];
    const gathered = last.playerFields[0][5] - first.playerFields[0][5],
      mean = (gathered * 1200) / (last.tick - first.tick);
    assert(first.playerFields[0][5] > 0 && mean > 500, "the history starts with true values");

    // Along the time axis, the income is unknown at first, and then at once near its mean.
    const width = await plot.evaluate(({ clientWidth }) => clientWidth),
      values = [];
    for (const x of [0, width * 0.6, width - 1]) {
      const before = await readout.textContent();
      await plot.hover({ position: { x, y: 20 } });
      await readout.filter({ hasNotText: before ?? "" }).waitFor();
      values.push(await readout.locator("span").first().innerText());
    }
    assert.equal(values[0], "–");
    for (const value of values.slice(1))
      assert(Math.abs(Number(value) / mean - 1) < 0.25, `${value} of ${mean}`);
  },
);
