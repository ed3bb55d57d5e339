// Whatever the server refuses, the page gives the reason and shows things as they are.
import assert from "node:assert/strict";

import { DUEL, siteBeside } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser("a building that is placed during a pause leaves no mark", async (harness) => {
  const tab = await harness.join((await harness.host(...DUEL)).web, "Blue");
  await tab.press("Ready");
  const base = await tab.first("base"),
    site = siteBeside(base);
  await tab.menu(/^Pause/);
  await tab.sees("#banner", "Paused by Blue");
  await tab.box({ x: base.x - 9, y: base.y - 5 }, { x: base.x + 9, y: base.y + 5 });
  await tab.page.mouse.move(5, 300);
  const ground = await tab.colourAt(site, 20);
  await tab.press("House");
  await tab.click(site);
  await tab.sees("#toasts", "The match is paused");
  await tab.page.mouse.move(5, 300);
  assert.deepEqual(await tab.colourAt(site, 20), ground);
});

inBrowser("a refusal in the lobby gives its reason, and puts the control back", async (harness) => {
  harness.run("keygen", "server.key");
  const host = await harness.host(...DUEL, "--key-file", "server.key");
  const claims = ["--seat", "1", "--team", "1"];
  const token = harness.run("token", "--key-file", "server.key", "--server", host.udp, ...claims);
  const tab = await harness.join(`${host.web}#token=${token.trim()}`, "Blue"),
    { page } = tab;
  await page.getByLabel("Team of seat 1").selectOption("Team 2");
  await tab.sees("#toasts", "The token fixes the team");
  await tab.sees("#lobby option:checked", "Team 1", "attached");
  await tab.press("Sit here");
  await tab.sees("#toasts", "The token fixes the seat");
  await tab.press("Add bot");
  await tab.sees("#toasts", "cannot change bots");

  // The server takes eight lines at once.
  const chat = page.getByRole("textbox", { name: "Chat" });
  await chat.evaluate((input: HTMLInputElement) => {
    for (let line = 1; line <= 12; ++line) {
      input.value = `line ${line}`;
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }
  });
  await tab.sees("#toasts", "Too much chat");
  assert.equal(await chat.inputValue(), "line 12");
});
