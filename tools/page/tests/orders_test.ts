import assert from "node:assert/strict";
import { once } from "node:events";

import { march, near, fight } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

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
  assert(tab.bridge);
  const exit = once(tab.bridge, "exit");
  await tab.press("Quit");
  await tab.press("Yes, quit");
  assert.deepEqual(await exit, [0, null]);
  await tab.sees("#dialog", "Tickmarch has stopped");
});

inBrowser("an attack-move fights its way to victory", async (harness) => {
  const scenario = fight(
    harness,
    [
      [1, "tank", 6, 5],
      [1, "tank", 6, 8],
      [2, "house", 22, 4],
    ],
    { fog: true },
  );
  const tab = await harness.open([
    "play",
    await harness.serve("--scenario", scenario, "--speed", "4"),
  ]);
  await tab.first("tank");
  await tab.page.keyboard.press("z");
  await tab.page.keyboard.press("a");
  await tab.page.getByLabel("Minimap").click({ position: { x: 125, y: 58 } });
  await tab.sees("#dialog", "Victory");
});
