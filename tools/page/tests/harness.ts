// Starts the real binary and a real browser, and acts in the page as a user does.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Page } from "playwright-core";

import type { Point } from "../src/model/geometry.ts";

const BINARY = resolve(process.env.TEST_BINARY ?? "../../build/tickmarch");
const TIMEOUT_MS = 60_000;

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert(executablePath, "chromium is not on PATH; name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export interface ShownUnit extends Point {
  id: number;
  player: number;
  type: string;
  selected: boolean;
}

export class Tab {
  constructor(
    readonly page: Page,
    readonly bridge: ChildProcess,
  ) {}

  /** The units, at the positions where they are drawn. */
  units(): Promise<ShownUnit[]> {
    return this.page.evaluate(() =>
      (tickmarch.scene?.game.units.list ?? []).map(({ id, player, kind, x, y, selected }) => ({
        id,
        player,
        type: kind.name,
        x,
        y,
        selected,
      })),
    );
  }

  async selected(): Promise<number[]> {
    return (await this.units()).filter((unit) => unit.selected).map((unit) => unit.id);
  }

  async until(what: string, holds: (units: ShownUnit[]) => boolean): Promise<ShownUnit[]> {
    for (const deadline = Date.now() + TIMEOUT_MS; ;) {
      const units = await this.units();
      if (holds(units)) return units;
      assert(
        Date.now() < deadline,
        `waited in vain for ${what}: ${JSON.stringify(units.slice(0, 20))}`,
      );
      await this.page.waitForTimeout(50);
    }
  }

  onScreen(place: Point): Promise<[number, number]> {
    return this.page.evaluate(
      ({ x, y }): [number, number] => [tickmarch.camera.screenX(x), tickmarch.camera.screenY(y)],
      { x: place.x, y: place.y },
    );
  }

  async click(place: Point, button: "left" | "right" = "left"): Promise<void> {
    await this.page.mouse.click(...(await this.onScreen(place)), { button });
  }

  async box(from: Point, to: Point): Promise<void> {
    await this.page.mouse.move(...(await this.onScreen(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.onScreen(to)), { steps: 2 });
    await this.page.mouse.up();
  }

  async press(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async sees(part: string, text: string | RegExp): Promise<void> {
    await this.page.locator(part).filter({ hasText: text }).first().waitFor();
  }

  /** The mean red, green and blue of a square of pixels, from a screenshot. */
  async colourAt(place: Point, side = 1): Promise<number[]> {
    const [x, y] = (await this.onScreen(place)).map((value) => Math.round(value - side / 2));
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; ++frame) await new Promise(requestAnimationFrame);
    });
    const png = await this.page.screenshot({ clip: { x, y, width: side, height: side } });
    const pixels = await this.page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const ctx = new OffscreenCanvas(image.width, image.height).getContext("2d");
        ctx?.drawImage(image, 0, 0);
        return [...(ctx?.getImageData(0, 0, image.width, image.height).data ?? [])];
      },
      [...png],
    );
    return [0, 1, 2].map(
      (channel) =>
        pixels.reduce((sum, value, index) => (index % 4 === channel ? sum + value : sum), 0) /
        side ** 2,
    );
  }
}

export class Harness {
  readonly folder = mkdtempSync(join(tmpdir(), "tickmarch-page-"));
  /** Script errors, broken rules of the policy, and requests to anywhere else. */
  readonly errors: string[] = [];
  private readonly children: ChildProcess[] = [];
  private readonly pages: Page[] = [];

  constructor(private readonly browser: Browser) {}

  write(name: string, content: string | object): string {
    const file = join(this.folder, name);
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
    return file;
  }

  run(...words: string[]): string {
    return execFileSync(BINARY, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** Starts a server, and returns its address. */
  async serve(...flags: string[]): Promise<string> {
    const words = ["serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", ...flags];
    return (await this.start(words, /udp=(\S+)/)).found;
  }

  async open(words: string[], query = ""): Promise<Tab> {
    const { child, found: url } = await this.start([...words, "--no-browser"], /^(http:\S+)$/);
    const page = await this.browser.newPage({ viewport: { width: 960, height: 600 } });
    this.pages.push(page);
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => this.errors.push(`a dialog: ${dialog.message()}`));
    page.on("console", (message) => {
      const text = message.text();
      if (
        ["error", "warning"].includes(message.type()) &&
        /Error|Policy|Trusted/.test(text) &&
        !text.includes("Failed to fetch")
      ) {
        this.errors.push(text);
      }
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(url)) this.errors.push(`a request for ${request.url()}`);
    });
    await page.goto(url + query);
    return new Tab(page, child);
  }

  async close(): Promise<void> {
    for (const page of this.pages) await page.close();
    for (const child of this.children) {
      if (child.kill("SIGKILL")) await once(child, "exit");
    }
    rmSync(this.folder, { recursive: true });
  }

  private async start(words: string[], wanted: RegExp) {
    const child = spawn(BINARY, words, { cwd: this.folder });
    this.children.push(child);
    let log = "";
    child.stderr.on("data", (chunk) => (log += String(chunk)));
    for await (const line of createInterface(child.stdout)) {
      const found = wanted.exec(line)?.[1];
      if (found) return { child, found };
    }
    throw new Error(`tickmarch ${words.join(" ")} ended: ${log}`);
  }
}
