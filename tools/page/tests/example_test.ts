// Plays examples/web, which .ci/steps/page has built in build/web-example from the packed SDK.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { march } from "./fixtures.ts";
import { inBrowser } from "./harness.ts";
import type { Tab } from "./tab.ts";

const BUILT = "../../build/web-example";

/** The mean place of player 1's blue on the screen, from 0 at the left to 1 at the right. */
async function blueAcross({ page }: Tab): Promise<number> {
  return page.evaluate(
    async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)])),
        ctx = new OffscreenCanvas(image.width, image.height).getContext("2d");
      ctx?.drawImage(image, 0, 0);
      const pixels = ctx?.getImageData(0, 0, image.width, image.height).data ?? [],
        columns = [];
      for (let at = 0; at < pixels.length; at += 4)
        if (pixels[at] < 90 && pixels[at + 2] > 200) columns.push((at / 4) % image.width);
      return columns.reduce((sum, column) => sum + column, 0) / columns.length / image.width;
    },
    [...(await page.screenshot())],
  );
}

inBrowser("the three.js example draws a match, and a click moves its units", async (harness) => {
  assert(readFileSync(`${BUILT}/main.ts`, "utf8").split("\n").length < 150);
  const site = createServer(({ url }, response) => {
    const isScript = url === "/main.js";
    response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
    response.end(readFileSync(`${BUILT}/${isScript ? "main.js" : "index.html"}`));
  }).unref();
  await once(site.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`,
    host = await harness.host("--scenario", march(harness), "--web-origin", origin),
    tab = await harness.visit(`${origin}/?server=${host.web}`);
  await tab.sees("p", "You are player 1");
  assert((await blueAcross(tab)) < 0.45);
  await tab.page.mouse.click(650, 300);
  await tab.sees("p", /^arrived/);
  await tab.page.reload();
  await tab.sees("p", "You are player 1");
  assert((await blueAcross(tab)) > 0.55);
});
