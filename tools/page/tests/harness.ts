// Starts the real binary and a real browser. A file of tests shares one browser.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { type Browser, chromium, type Page } from "playwright-core";

import { Cable } from "./cable.ts";
import { Tab, TIMEOUT_MS } from "./tab.ts";

const BINARY = resolve(process.env.TEST_BINARY ?? "../../build/tickmarch");
const SERVE = ["serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
const DEFAULT_SIZE = { width: 960, height: 600 };

function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert(executablePath, "chromium is not on PATH; name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

let launched: Promise<Browser> | undefined;
after(async () => (await launched)?.close());

/** Defines a test, which also fails if a page reports an error. */
export function inBrowser(name: string, body: (harness: Harness) => Promise<void>): void {
  void test(name, async () => {
    const harness = new Harness(await (launched ??= launchBrowser()));
    try {
      await body(harness);
    } catch (error) {
      await harness.photograph(name);
      throw error;
    } finally {
      await harness.close();
    }
    assert.deepEqual(harness.errors, []);
  });
}

/** A running `serve --web`. */
export interface Host {
  udp: string;
  /** The page's URL. */
  web: string;
  process: ChildProcess;
}

export class Harness {
  readonly folder = mkdtempSync(join(tmpdir(), "tickmarch-page-"));
  /** Script errors, broken rules of the policy, and requests to anywhere else. */
  readonly errors: string[] = [];
  private readonly children: ChildProcess[] = [];
  private readonly pages: Page[] = [];
  private readonly cables: Cable[] = [];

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
    return (await this.start([...SERVE, ...flags], /udp=(\S+)/)).found[1];
  }

  /** Starts a server that browsers can join. */
  async host(...flags: string[]): Promise<Host> {
    const words = [
      ...SERVE,
      ...(flags.includes("--web") ? [] : ["--web", "127.0.0.1:0"]),
      ...flags,
    ];
    const { child, found } = await this.start(words, /udp=(\S+).* web=(\S+)/);
    return { udp: found[1], web: `http://${found[2]}/`, process: child };
  }

  /** Joins a server over UDP. The client reads orders and requests from its stdin. */
  async client(address: string, ...flags: string[]): Promise<ChildProcess> {
    return (await this.start(["client", address, ...flags], /"joined"/)).child;
  }

  /** Lays a cable to a page's server, which the test can cut. */
  async cable(url: string): Promise<Cable> {
    const cable = await Cable.to(url);
    this.cables.push(cable);
    return cable;
  }

  /** Runs a command that serves the page, and returns the page's URL. */
  async bridge(words: string[]): Promise<{ url: string; process: ChildProcess }> {
    const { child, found } = await this.start([...words, "--no-browser"], /^http:\S+$/);
    return { url: found[0], process: child };
  }

  /** Runs a command that serves the page, and opens that. */
  async open(words: string[], query = ""): Promise<Tab> {
    const bridge = await this.bridge(words);
    return new Tab((await this.visit(bridge.url + query)).page, bridge.process);
  }

  /** Opens a server's page, and enters from its first screen. */
  async join(url: string, name: string, button = "Play"): Promise<Tab> {
    const tab = await this.visit(url);
    await tab.enter(name, button);
    return tab;
  }

  /** Opens a URL in a window that shares nothing with the others. */
  async visit(url: string): Promise<Tab> {
    const context = await this.browser.newContext({ viewport: DEFAULT_SIZE });
    const page = await context.newPage(),
      { origin } = new URL(url);
    this.pages.push(page);
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => this.errors.push(`a dialog: ${dialog.message()}`));
    page.on("console", (message) => {
      const text = message.text();
      if (
        ["error", "warning"].includes(message.type()) &&
        /Error|Policy|Trusted/.test(text) &&
        !/Failed to fetch|^WebSocket connection to .* failed/.test(text)
      ) {
        this.errors.push(text);
      }
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(`${origin}/`))
        this.errors.push(`a request for ${request.url()}`);
    });
    await page.goto(url);
    return new Tab(page);
  }

  /** Saves a screenshot of each open page, to show what a failed test saw. */
  async photograph(name: string): Promise<void> {
    const stem = join(dirname(BINARY), "screenshots", name.replaceAll(/\W+/g, "-"));
    for (const [index, page] of this.pages.entries()) {
      await page.screenshot({ path: `${stem}-${index}.png` }).catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    for (const page of this.pages) await page.context().close();
    for (const cable of this.cables) cable.close();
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
      const found = wanted.exec(line);
      if (!found) continue;
      // A program whose output is not read would come to a halt.
      setImmediate(() => child.stdout.resume());
      return { child, found };
    }
    throw new Error(`tickmarch ${words.join(" ")} ended: ${log}`);
  }
}
