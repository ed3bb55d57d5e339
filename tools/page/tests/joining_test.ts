// Browsers that join a server directly.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";

import { DUEL, march, near } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";
import { printedBy, until } from "./sdk_support.ts";

inBrowser(
  "a browser, a UDP client and a bot play to the result, through a cut",
  async (harness) => {
    const rules = harness.run("rules").replace("worker = 6 }", "worker = 6, tank = 6 }");
    const host = await harness.host(
      ...["--mode", "skirmish", "--players", "3", "--map-size", "64", "--bot-level", "easy"],
      ...["--rules", harness.write("tanks.toml", rules), "--countdown", "0", "--speed", "6"],
      ...["--timeout", "2", "--on-drop", "wait"],
    );
    const cable = await harness.cable(host.web),
      tab = await harness.visit(`${cable.url}?match=friday`);
    await tab.enter("Ada");
    await tab.sees("#lobby", "Ada");
    const native = await harness.client(
        host.udp,
        "--name",
        "Ursula",
        "--match",
        "friday",
        "--every",
        "100",
      ),
      printed = printedBy(native);
    await tab.sees("#lobby", "Ursula");
    await tab.press("Add bot");
    await tab.page.getByLabel("Team of seat 3").selectOption("Team 1");
    await tab.page.waitForFunction(() => tickmarch.lobby?.seats[2].team === 1);
    await tab.press("Ready");
    await tab.first("tank");

    const enemy = await tab.page.evaluate(() => tickmarch.scene?.game.match.starts[1]);
    assert(enemy);

    // Ursula sends her tanks away, and so loses.
    await until("her units", () => printed.some(({ event }) => event === "state"));
    const seen = printed.find(({ event }) => event === "state")?.units ?? [];
    const units = seen
      .filter(({ player, type }) => player === 2 && type === "tank")
      .map(({ id }) => id);
    native.stdin?.end(`${JSON.stringify({ order: "move", units, to: [enemy.x, 64 - enemy.y] })}\n`);
    await until("her order", () => printed.some(({ event }) => event === "accepted"));

    // The attack is ordered into a dead connection, and must arrive over the next one.
    cable.cut();
    const minimap = tab.page.getByLabel("Minimap"),
      scale = (await minimap.evaluate(({ clientWidth }) => clientWidth)) / 64;
    await tab.page.keyboard.press("z");
    await tab.page.keyboard.press("a");
    await minimap.click({ position: { x: enemy.x * scale, y: enemy.y * scale } });
    await tab.sees("#banner", /connection is lost/i);
    const hasAttacked = () => tickmarch.scene?.controls.sender.given.has("attack_move");
    assert.equal(await tab.page.evaluate(hasAttacked), false);
    cable.mend();
    await tab.page.waitForFunction(hasAttacked);

    await tab.sees("#dialog", "Victory");
    await until("her result", () => printed.some(({ result }) => result));
    assert.deepEqual(printed.find(({ result }) => result)?.result?.winners, [1, 3]);

    const link = await tab.page
      .getByRole("link", { name: "Watch the replay" })
      .getAttribute("href");
    await (await harness.visit(host.web + String(link))).first("tank");
    host.process.kill("SIGTERM");
    await once(host.process, "exit");
    const [file] = readdirSync(`${harness.folder}/replays`),
      ticks = printed.find(({ result }) => result)?.tick;
    assert.match(
      harness.run("replay", "verify", `replays/${file}`),
      RegExp(`verified ${ticks} ticks`),
    );
  },
);

inBrowser(
  "the first screen lists matches, asks for the password, and says why not",
  async (harness) => {
    const password = harness.write("password", "sesame\n"),
      host = await harness.host(...DUEL, "--password-file", password, "--max-matches", "2");
    await harness.client(
      host.udp,
      "--unready",
      "--match",
      "<b>ours</b>",
      "--password-file",
      password,
    );
    const tab = await harness.visit(host.web),
      { page } = tab;
    await tab.sees("#join tr", /<b>ours<\/b>Skirmish on .*1 of 2 seatsWaiting for players/);
    await page.getByLabel("Password").fill("barley");
    await tab.enter("Ada", "Join <b>ours</b>");
    await tab.sees("#join", "Wrong password");
    await page.getByLabel("Password").fill("sesame");
    await tab.press("Join <b>ours</b>");
    await tab.sees("#lobby tr.own", "Ada");
    assert.equal(
      await page.evaluate(() => tickmarch.inviteUrl()),
      `${host.web}?match=%3Cb%3Eours%3C%2Fb%3E`,
    );

    await tab.press("Quit");
    await tab.press("Yes, quit");
    await tab.sees("#join tr", "1 of 2 seats");
    await page.reload();
    assert.equal(await page.getByLabel("Your name").inputValue(), "Ada");
  },
);

inBrowser(
  "a reload keeps the seat and the chat, and a new tab can return to it",
  async (harness) => {
    const host = await harness.host("--scenario", march(harness)),
      tab = await harness.visit(host.web);
    await tab.enter("Ada");
    await tab.first("soldier");
    await tab.page.keyboard.press("Enter");
    await tab.say("still here");
    await tab.sees("#chat", "Ada: still here");
    await tab.page.reload();
    await tab.sees("#chat", "Ada: still here");
    await tab.click(await tab.first("soldier"));
    await tab.click({ x: 5.5, y: 5.5 }, "right");
    await tab.until("its arrival", near({ x: 5.5, y: 5.5 }, [0]));

    await tab.page.evaluate(() => sessionStorage.clear());
    await tab.page.reload();
    await tab.press("Return to your match");
    await tab.page.waitForFunction(() => tickmarch.scene?.game.player === 1);
  },
);

inBrowser("through `play`, a live match's navmesh is drawn", async (harness) => {
  const address = await harness.serve("--scenario", march(harness, { graph: "navmesh" })),
    tab = await harness.open(["play", address]);
  await tab.first("soldier");
  await tab.page.keyboard.press("F3");
  await tab.press("Show the navmesh");
  await tab.page.waitForFunction(() => tickmarch.scene?.game.mesh.length);
});
