import assert from "node:assert/strict";

import { recordSkirmish } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser(
  "a spectator who joins at 2:00 sees the true income, with axes and values",
  async (harness) => {
    recordSkirmish(harness, "bots.tmr", 600);
    const address = await harness.serve("--replay", "bots.tmr", "--at", "2400", "--speed", "4");
    const { page } = await harness.open(["play", address, "--spectate"]);
    await page.setViewportSize({ width: 1366, height: 650 });
    const graph = page.locator(".graph").last(),
      value = graph.locator(".values span").first();
    await graph
      .getByRole("img", { name: /^Gold a minute, 0 to \d+, from 2:\d\d to \d:\d\d$/ })
      .waitFor();
    await value.filter({ hasText: /\d/ }).waitFor();
    const moments = await page.evaluate(() => tickmarch.scene?.game.moments ?? []);
    const gathered = ({ playerFields }: (typeof moments)[0]) => playerFields[0][5];
    assert(gathered(moments[0]) > 0, "the history starts with the first true values");

    // The earliest value on the graph is the mean since the history began, and not a part of it.
    const earliest = moments.filter(({ tick }) => tick >= moments[0].tick + 200)[0];
    const income =
      ((gathered(earliest) - gathered(moments[0])) * 1200) / (earliest.tick - moments[0].tick);
    assert(income > 200);
    await page.evaluate((tick) => {
      const game = tickmarch.scene?.game;
      if (!game) return;
      game.moments = game.moments.filter((moment) => moment.tick <= tick);
      game.recordMoment = () => undefined;
    }, earliest.tick);
    await value.filter({ hasText: new RegExp(`^${Math.round(income)}$`) }).waitFor();
  },
);
