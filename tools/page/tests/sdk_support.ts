// What the tests of the SDK share.
import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import { afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type ClientOptions, type Events } from "tickmarch";
import { WebSocket } from "ws";

import { TIMEOUT_MS } from "./tab.ts";

const clients: Client[] = [];
afterEach(() => {
  clients.splice(0).forEach((client) => client.leave());
});

/** A client that leaves when the test ends. */
export function join(url: string, options: ClientOptions = {}): Client {
  const client = new Client(url, { WebSocket, ...options });
  clients.push(client);
  return client;
}

/** The next such event. It fails if the client leaves first. */
export function next<Name extends keyof Events>(client: Client, name: Name): Promise<Events[Name]> {
  return new Promise((resolve, reject) => {
    client.on(name, resolve);
    client.on("left", ({ reason }) => reject(new Error(`left before "${name}": ${reason}`)));
  });
}

export async function until(what: string, holds: () => unknown): Promise<void> {
  for (const deadline = Date.now() + TIMEOUT_MS; !(await holds());) {
    assert(Date.now() < deadline, `waited in vain for ${what}`);
    await sleep(10);
  }
}

/** A line that `tickmarch client` prints. */
export interface Printed {
  event: string;
  tick?: number;
  height?: number;
  result?: { reason: string; winners: number[] };
  units?: {
    id: number;
    player: number;
    type: string;
    x: number;
    y: number;
    height?: number;
    fields?: Record<string, number | null>;
  }[];
  players?: { player: number; fields: Record<string, number> }[];
}

/** Returns a list that fills with what the client prints from now on. */
export function printedBy({ stdout }: ChildProcess): Printed[] {
  const lines: Printed[] = [];
  assert(stdout);
  createInterface(stdout).on("line", (line) => {
    if (line.startsWith('{"event"')) lines.push(JSON.parse(line) as Printed);
  });
  return lines;
}

/** A repeatable source of numbers from 0 to 1. */
export function seededRandom(seed: number): () => number {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}
