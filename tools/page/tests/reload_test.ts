// What a player keeps through a reload and through a lost connection.
import assert from "node:assert/strict";

import { march, near } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser(
  "a reload keeps the groups, the explored ground, the camera and hidden hints",
  async (harness) => {
    const scenario = march(harness, {
      fog: true,
      unit_types: { soldier: { speed: 12, sight: 3 } },
      units: [
        { player: 1, type: "soldier", at: [4.5, 3.5] },
        { player: 2, type: "soldier", at: [30.5, 1.5] },
      ],
    });
    const tab = await harness.join((await harness.host("--scenario", scenario)).web, "Blue");
    const { page } = tab,
      start = await tab.first("soldier"),
      goal = { x: 12.5, y: 5.5 };
    await tab.press("Hide the hints");
    await tab.click(start);
    await page.keyboard.press("Control+4");
    await tab.click(goal, "right");
    await tab.until("its arrival", near(goal, [start.id]));
    await page.waitForFunction(() => tickmarch.scene?.controls.sender.plans.size === 0);
    await tab.click({ x: 2.5, y: 1.5 });
    await page.keyboard.press("+");
    const place = await tab.onScreen(start),
      explored = await tab.colourAt(start, 3);

    await page.reload();
    await tab.sees(".quick", /4 1/);
    assert.deepEqual(await tab.onScreen(start), place);
    assert.deepEqual(await tab.colourAt(start, 3), explored);
    await page.keyboard.press("4");
    assert.deepEqual(await tab.selected(), [start.id]);
    await tab.menu("Show the hints");
  },
);

inBrowser(
  "after 40 s without a network, the player is back with the same groups",
  async (harness) => {
    const host = await harness.host("--scenario", march(harness)),
      cable = await harness.cable(host.web),
      tab = await harness.visit(cable.url),
      { page } = tab;
    // The page's clock is moved on by hand, so that the test need not wait.
    await page.clock.install();
    await page.reload();
    await tab.enter("Blue");
    await tab.click(await tab.first("soldier"));
    await page.keyboard.press("Control+1");
    await tab.click({ x: 5.5, y: 5.5 });

    cable.cut();
    for (let second = 0; second < 40; second += 4) await page.clock.fastForward(4000);
    await tab.sees("#banner", /The connection is lost\. Trying to get it back for [12]?\d s more/);
    cable.mend();
    await page.waitForFunction(() => tickmarch.status?.state === "joined");
    await page.keyboard.press("1");
    await tab.click({ x: 5.5, y: 5.5 }, "right");
    await tab.until("its arrival", near({ x: 5.5, y: 5.5 }, [0]));
  },
);
