// The SDK in Node.js, against the real server and beside the C++ client.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { mock } from "node:test";
import { type Client, listMatches } from "tickmarch";
import { WebSocket } from "ws";

import { DUEL, march } from "./fixtures.ts";
import { type Harness, inBrowser } from "./harness.ts";
import { join, next, type Printed, printedBy, seededRandom, until } from "./sdk_support.ts";

/** Checks the client's units and fields against the last state that the C++ client printed. */
function assertAgrees(client: Client, printed: Printed[]): void {
  const state = printed.filter(({ event }) => event === "state").at(-1);
  assert(state?.units && client.match);
  const { id, player, type, x, y, height, count } = client.units(state.tick);
  assert.deepEqual([state.tick, state.units.length], [client.tick, count]);
  for (const [index, unit] of state.units.entries()) {
    const fields = Object.values(unit.fields ?? {}).map((value) => (value ?? -1) | 0);
    assert.deepEqual(
      [
        id[index],
        player[index],
        client.match.unitTypes[type[index]].name,
        [...client.fields(unit.id)],
      ],
      [unit.id, unit.player, unit.type, fields],
    );
    const apart = Math.hypot(
      x[index] - unit.x,
      y[index] - unit.y,
      height[index] - (unit.height ?? 0),
    );
    assert(apart < 0.002, `unit ${unit.id} is ${apart} cells off`);
  }
  for (const { player, fields } of state.players ?? [])
    assert.deepEqual(client.playerFields(player), Object.values(fields));
}

function replayOf(harness: Harness): string {
  return `replays/${readdirSync(`${harness.folder}/replays`)[0]}`;
}

inBrowser("on a 3D level, walking units and heights agree with the C++ client", async (harness) => {
  const level = resolve("../../examples/bridge/bridge");
  const scenario = { ...(JSON.parse(readFileSync(`${level}.json`, "utf8")) as object), ticks: 100 };
  const file = harness.write("level.json", { ...scenario, map: `${level}.obj` });
  const host = await harness.host("--scenario", file, "--speed", "2");
  const native = await harness.client(host.udp, "--spectate"),
    printed = printedBy(native);
  const places = Array.from({ length: 200 }, (_, at) => [(at * 7.3) % 48, (at * 3.7) % 32]);
  native.stdin?.end(places.map((at) => `${JSON.stringify({ ground_height: at })}\n`).join(""));

  const client = join(host.web);
  await Promise.all([
    next(client, "matchEnded"),
    until("the end", () => printed.at(-1)?.event === "left"),
  ]);
  assertAgrees(client, printed);
  assert(client.units().velocityX.some(Boolean) && client.units().height.some(Boolean));
  const heights = printed.flatMap(({ height }) => height ?? []);
  assert(new Set(heights).size > 3 && heights.length === places.length);
  places.forEach(([x, y], at) => assert(Math.abs(client.groundHeight(x, y) - heights[at]) < 0.001));
});

inBrowser("in a skirmish, units and all fields agree with the C++ client", async (harness) => {
  const rules = harness.run("rules").replace(/time_limit = \d+/, "time_limit = 60");
  const flags = ["--rules", harness.write("short.toml", rules), "--bots", "2", "--speed", "20"];
  const host = await harness.host(...DUEL, ...flags);
  const printed = printedBy(await harness.client(host.udp, "--spectate", "--every", "100"));
  const client = join(host.web, { spectate: true });
  const { tick, result } = await next(client, "matchEnded");
  await until("the result", () => printed.some(({ result }) => result));
  assert.deepEqual(
    printed.find(({ result }) => result),
    { event: "result", tick, result: JSON.parse(result) as unknown },
  );
  assertAgrees(client, printed);
  assert(client.playerFields(2).some(Boolean));
});

inBrowser("30,000 units and a map of many tiles arrive, and take one order", async (harness) => {
  const random = seededRandom(4),
    row = (y: number) =>
      Array.from({ length: 300 }, () => (y < 200 ? "." : ".STW@"[Math.floor(random() * 5)]));
  const rows = Array.from({ length: 280 }, (_, y) => row(y).join(""));
  const map = harness.write(
    "wide.map",
    `type octile\nheight 280\nwidth 300\nmap\n${rows.join("\n")}\n`,
  );
  const units = Array.from({ length: 30_000 }, (_, id) => ({
    player: 1,
    type: "soldier",
    at: [0.5 + (id % 200), 0.5 + Math.floor(id / 200)],
  }));
  const client = join((await harness.host("--scenario", march(harness, { map, units }))).web);
  await next(client, "synced");
  assert.equal(Buffer.from(client.terrain).toString("latin1"), rows.join(""));
  const { id, x, y } = client.smoothUnits();
  assert.deepEqual(
    Array.from(id, (unit, at) => [unit, x[at], y[at]]),
    units.map(({ at }, unit) => [unit, ...at]),
  );

  // Backwards, so that the ids take many packets.
  const verdict = await client.order({ kind: "hold", units: id.slice().reverse() });
  assert.equal(verdict.outcome, "accepted");
  void client.order({ kind: "move", units: [29_999], to: { x: 203.5, y: 153.5 } });
  assert.deepEqual((await next(client, "notice")).units, [29_999]);
  await until("its arrival", () => Math.abs(client.smoothUnits().x[29_999] - 203.5) < 0.5);
});

inBrowser(
  "each order is applied once, through loss and cuts with orders in flight",
  async (harness) => {
    const edits = [{ tick: 30, edit: "block", from: [1, 1], to: [2, 1] }];
    const host = await harness.host("--scenario", march(harness, { edits }));
    const random = seededRandom(5),
      loss = { up: 0, down: 0 },
      sockets: WebSocket[] = [];
    /** It loses packets, but not the opening exchange, which TCP would deliver. */
    class LossySocket extends WebSocket {
      private isGranted = false;
      constructor(url: string) {
        super(url);
        sockets.push(this);
      }
      override send(data: Uint8Array) {
        if (!this.isGranted || random() >= loss.up) super.send(data);
      }
      override emit(name: string | symbol, ...values: unknown[]) {
        if (name === "message" && this.isGranted && random() < loss.down) return false;
        this.isGranted ||= name === "message";
        return super.emit(name, ...values);
      }
    }
    const client = join(host.web, { WebSocket: LossySocket }),
      verdicts: ReturnType<Client["order"]>[] = [];
    // Every tenth is for the other player's unit.
    const give = () => {
      for (let count = 0; count < 10; ++count)
        verdicts.push(
          client.order({ kind: "move", units: [count === 9 ? 3 : 0], to: { x: 5, y: 5 } }),
        );
    };
    const witness = join(host.web, { spectate: true });
    await next(client, "joined");
    // First the verdicts are lost, from order 0 on; then the orders; then some of both.
    for (const [up, down] of [
      [0, 1],
      [1, 0],
      [0.5, 0.5],
      [0, 1],
    ]) {
      Object.assign(loss, { up, down });
      give();
      const { tick } = witness;
      await until("some ticks", () => witness.tick > tick + 5);
      sockets.at(-1)?.terminate();
      await next(client, "interrupted");
      Object.assign(loss, { up: 0.3, down: 0.3 });
      give();
      await next(client, "resumed");
    }
    assert.deepEqual(
      (await Promise.all(verdicts)).map((verdict) =>
        "reason" in verdict ? verdict.reason : verdict.outcome,
      ),
      verdicts.map((_, index) => (index % 10 === 9 ? "unit 3 belongs to player 2" : "accepted")),
    );
    await until("the edit", () => client.synced && client.terrain[32 + 2] === 128 + 46);

    host.process.kill("SIGTERM");
    await once(host.process, "exit");
    assert.match(harness.run("replay", "info", "--json", replayOf(harness)), /"orders": 72\b/);
  },
);

inBrowser("a client whose timers never run keeps its connection, and plays", async (harness) => {
  const host = await harness.host("--scenario", march(harness), "--timeout", "1");
  const timers = mock.method(globalThis, "setTimeout", () => undefined);
  try {
    const client = join(host.web);
    let interruptions = 0;
    client.on("interrupted", () => ++interruptions);
    await until("three of the server's timeouts", () => client.tick > 60);
    const verdict = await client.order({ kind: "stop", units: [0] });
    assert.deepEqual([verdict.outcome, interruptions], ["accepted", 0]);
  } finally {
    timers.mock.restore();
  }
});

inBrowser(
  "passwords, tokens and tickets let a client in, and the lobby answers",
  async (harness) => {
    harness.run("keygen", "server.key");
    const secrets = [
      "--password-file",
      harness.write("password", "sesame\n"),
      "--key-file",
      "server.key",
    ];
    const host = await harness.host(...DUEL, ...secrets, "--max-matches", "2");
    assert.equal(
      (await next(join(host.web, { password: "barley" }), "left")).cause,
      "wrongPassword",
    );

    const first = join(host.web, { name: "Åda", match: "ours", password: "sesame" });
    first.request({ kind: "takeSeat", seat: 1 });
    assert.equal((await next(first, "refused")).request, "takeSeat");
    await until("the list", async () =>
      JSON.stringify(await listMatches(host.web)).includes("ours"),
    );
    const { needsPassword, matches } = await listMatches(host.web);
    const listed = matches.find(({ name }) => name === "ours");
    assert.deepEqual(
      [needsPassword, listed?.players, listed?.mapName],
      [true, 1, first.lobby?.mapName],
    );

    const claims = ["--match", "ours", "--name", "Bea"];
    const token = harness.run("token", "--key-file", "server.key", "--server", host.udp, ...claims);
    const guest = join(host.web, { token: token.trim() });
    guest.request({ kind: "chatToAll", text: "hello" });
    const heard: string[] = [];
    first.on("chat", ({ name, text }) => heard.push(`${name}: ${text}`));
    await until("the greeting", () => heard.includes("Bea: hello"));

    const reloaded = join(host.web, { ticket: first.ticket }),
      lobby = next(reloaded, "lobbyChanged");
    assert.equal((await next(first, "left")).cause, "replaced");
    assert.deepEqual(
      [(await lobby).seats.map(({ name }) => name), reloaded.player],
      [["Åda", "Bea"], 1],
    );
    reloaded.leave();
    await until("the seat to be free", () => guest.lobby?.seats[0].occupant === "nobody");
    assert.equal(
      (await next(join(host.web, { ticket: reloaded.ticket }), "left")).cause,
      "seatLost",
    );
  },
);

inBrowser(
  "a client tries again for as long as its seat is held, and no longer",
  async (harness) => {
    const host = await harness.host(...DUEL, "--timeout", "1", "--grace", "2"),
      cable = await harness.cable(host.web),
      client = join(cable.url);
    await next(client, "joined");
    cable.cut();
    assert.deepEqual(await next(client, "interrupted"), { retryMs: 3000 });
    const verdict = client.order({ kind: "surrender" });
    assert.equal((await next(client, "left")).cause, "timedOut");
    assert.deepEqual(await verdict, { outcome: "unanswered" });
  },
);
