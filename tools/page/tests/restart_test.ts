// A page that outlives its server.
import { once } from "node:events";
import { readdirSync } from "node:fs";

import { march, near } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";

inBrowser("a player plays on by itself once a suspended match is resumed", async (harness) => {
  harness.run("keygen", "server.key");
  const keyed = ["--key-file", "server.key", "--tokenless"],
    host = await harness.host(...keyed, "--scenario", march(harness)),
    tab = await harness.join(host.web, "Blue"),
    soldier = await tab.first("soldier"),
    goal = { x: 4.5, y: 12.5 };
  await tab.click(soldier);
  host.process.stdin?.write("suspend\n");
  await once(host.process, "exit");

  const [replay] = readdirSync(`${harness.folder}/replays`);
  await harness.host(...keyed, "--web", new URL(host.web).host, "--resume", `replays/${replay}`);
  await tab.page.waitForFunction(() => tickmarch.status?.state === "joined");
  await tab.click(goal, "right");
  await tab.until("its arrival", near(goal, [soldier.id]));
});
