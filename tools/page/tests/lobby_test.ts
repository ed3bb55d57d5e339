import assert from "node:assert/strict";
import type { Locator } from "playwright-core";

import { DUEL, SKIRMISH } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

/** The texts of those elements that a click would not reach, even after scrolling to them. */
function outOfReach(elements: Locator): Promise<string[]> {
  return elements.evaluateAll((all) =>
    all.flatMap((target) => {
      target.scrollIntoView({ block: "nearest" });
      const { x, y, width, height, right } = target.getBoundingClientRect();
      const hit = document.elementFromPoint(x + width / 2, y + height / 2);
      return right <= innerWidth && target.contains(hit) ? [] : [target.textContent];
    }),
  );
}

inBrowser("Tab in the lobby's chat speaks to the team alone", async (harness) => {
  const { web } = await harness.host(...DUEL);
  const blue = await harness.join(web, "Blue");
  const red = await harness.join(web, "Red");
  await blue.sees("#lobby", "Red");
  await blue.page.keyboard.press("Enter");
  await blue.page.keyboard.press("Tab");
  await blue.sees("#chat .channel", "Team");
  await blue.say("a secret");
  await blue.sees("#chat", "[team] Blue: a secret");
  await blue.page.keyboard.press("Tab");
  await blue.say("hello");
  await red.sees("#chat", "Blue: hello");
  assert.doesNotMatch(await red.page.locator("#chat").innerText(), /secret/);
});

inBrowser(
  "in a small window the chat scrolls, and covers neither seats nor Ready",
  async (harness) => {
    const tab = await harness.join((await harness.host(...SKIRMISH, "--players", "8")).web, "Blue");
    const { page } = tab;
    await tab.sees("#lobby", "Add bot");
    for (let line = 1; line <= 8; ++line) await tab.say(`${"a long line ".repeat(20)}${line}`);
    await tab.sees("#chat", "line 8");
    for (const [width, height] of [
      [1366, 650],
      [960, 600],
      [390, 844],
      [390, 600],
    ]) {
      await page.setViewportSize({ width, height });
      const size = `${width} by ${height}`;
      const parts = page.locator("#lobby :is(button, select, input, .name), #chat :is(p, input)");
      assert.deepEqual(await outOfReach(parts), [], size);
      assert(await page.getByRole("log").evaluate((log) => log.scrollTop > 0), size);
      assert.equal(await page.evaluate(() => scrollX + scrollY + document.body.scrollTop), 0, size);
    }
  },
);

inBrowser(
  "the lobby's controls keep the keyboard's focus when the seats change",
  async (harness) => {
    const host = await harness.host(...SKIRMISH, "--players", "4");
    const tab = await harness.join(host.web, "Blue"),
      { keyboard } = tab.page;
    await tab.page.getByLabel("Team of seat 1").focus();
    await harness.client(host.udp, "--name", "Red");
    await tab.sees("#lobby", "Red");
    assert.equal(await tab.focused(), "Team of seat 1");
    await keyboard.press("ArrowDown");
    await tab.page.waitForFunction(() => tickmarch.ownSeat()?.team === 2);

    for (let presses = 0; presses < 2; ++presses) await keyboard.press("Tab");
    assert.equal(await tab.focused(), "Add bot");
    await keyboard.press("Enter");
    await tab.sees("#lobby", "Remove");
    assert.equal(await tab.focused(), "Remove");
  },
);

inBrowser(
  "bots have names of their own, and a change of teams takes Ready back",
  async (harness) => {
    const host = await harness.host("--mode", "skirmish", "--bots", "2", "--countdown", "60");
    const tab = await harness.join(host.web, "Blue");
    await tab.sees("#lobby", /Blue.*Bot 3.*Bot 4/);
    assert.equal(
      await tab.page.getByLabel("Link to this match").inputValue(),
      `${host.web}?match=1`,
    );
    const red = await harness.client(host.udp, "--name", "Red");
    await tab.sees("#lobby", "Red");
    await tab.press("Ready");
    await tab.sees("#lobby .own", "✓ Ready");
    red.stdin?.write('{"request": "team", "team": 3}\n');
    await tab.sees("#lobby .own", "Not ready");
    await tab.sees("#chat .server", /team/);
  },
);
