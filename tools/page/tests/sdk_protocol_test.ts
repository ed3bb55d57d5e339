// The SDK's layers without a server: against bytes that the C++ wrote, and against bad ones.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, type ClientOptions } from "tickmarch";

import { openMessage } from "../../../net/bindings/typescript/src/decode.ts";
import { EffectReader } from "../../../net/bindings/typescript/src/effect_reader.ts";
import { Emitter } from "../../../net/bindings/typescript/src/emitter.ts";
import { packIds, unpackIds } from "../../../net/bindings/typescript/src/id_list.ts";
import { MatchReplica } from "../../../net/bindings/typescript/src/match_replica.ts";
import { PlayoutClock } from "../../../net/bindings/typescript/src/playout_clock.ts";
import { ReliableEndpoint } from "../../../net/bindings/typescript/src/reliable_endpoint.ts";
import { UnitReplica } from "../../../net/bindings/typescript/src/unit_replica.ts";
import { seededRandom } from "./sdk_support.ts";

const RECORDED = readFileSync("../../tests/net/version_1.txt", "utf8")
  .split("\n")
  .filter((line) => line.startsWith("message "))
  .map((line) => new Uint8Array(Buffer.from(line.slice("message ".length), "base64")));

const SOLDIERS = {
  unitTypes: [
    {
      name: "soldier",
      radius: 0.4,
      speed: 4,
      sight: 8,
      size: 0,
      sizeY: 0,
      flies: false,
      gate: false,
    },
  ],
  fieldNames: ["health"],
  ticksPerSecond: 20,
};

/** Writes a batch of one record as docs/protocol.md describes it. */
class BatchWriter {
  private readonly bits: number[] = [];
  private readonly widths: Partial<Record<string, number>> = {
    ...{ gap: 12, position: 32, velocity: 20 },
    ...{ "from slot": 12, "to slot": 12, "from place": 32, "to place": 32 },
  };

  put(value: number, count: number): void {
    for (let bit = 0; bit < count; ++bit) this.bits.push(Math.floor(value / 2 ** bit) % 2);
  }

  number(context: string, value: number): void {
    const mean = this.widths[context] ?? 0,
      order = mean >> 2,
      width = (value + 2 ** order).toString(2).length - 1;
    this.put(2 ** (width - order), width - order + 1);
    this.put(value + 2 ** order, width);
    this.widths[context] = mean + 32 - Math.clz32(value >>> 1) - order;
  }

  signed(context: string, value: number): void {
    this.number(context, value < 0 ? -2 * value - 1 : 2 * value);
  }

  row(columns: number[]): void {
    this.number(
      "mask",
      columns.reduce((mask, value, at) => mask + (value ? 2 ** at : 0), 0),
    );
    for (const [at, value] of columns.entries()) if (value) this.signed(`column ${at}`, value);
  }

  finish(contents: number): Uint8Array {
    const bytes = new Uint8Array(5 + Math.ceil(this.bits.length / 8));
    bytes.set([bytes.length - 5, 0, contents, 1, 0]);
    this.bits.forEach((bit, at) => (bytes[5 + (at >> 3)] |= bit << (at & 7)));
    return bytes;
  }
}

/** A batch with one unit of player 1 in slot 0. */
function batchOf(
  x: number,
  velocityX: number,
  health: number,
  generation = 0,
  contents = 7,
): Uint8Array {
  const out = new BatchWriter();
  out.number("gap", 0);
  if (contents & 1) out.put(1 + 2 * (1 + 2 ** 16 * generation), 29);
  for (const cells of [x, 0]) out.signed("position", cells * 16);
  out.put(1, 1);
  for (const cellsATick of [velocityX, 0]) out.signed("velocity", cellsATick * 256);
  out.signed("field", health);
  return out.finish(contents);
}

const motionOf = (x: number, velocityX: number) => batchOf(x, velocityX, 0, 0, 6);

function statusOf(...columns: number[]): Uint8Array {
  const out = new BatchWriter();
  out.number("gap", 0);
  out.row(columns);
  return out.finish(32);
}

/** An effect from the unit in that slot to the place (3, 4), at a height of 1. */
function effectOf(kind: number, slot: number): Uint8Array {
  const out = new BatchWriter();
  out.row([30, 7, 0, -1, 0, 2 + 4 * 1, kind]);
  out.signed("from slot", slot);
  out.number("from generation", 0);
  for (const cells of [3, 4]) out.signed("to place", cells * 16);
  out.signed("to height", 16);
  return out.finish(64);
}

void test("id lists match the protocol's example, and keep any ids in any order", () => {
  assert.deepEqual([...packIds([7, 8, 9, 3])], [29, 2, 26]);
  const ids = [0xffff_fffe, 0xffff_ffff, 0, 1, 0x8000_0000, 5, 5, 0x7fff_ffff, 0x8000_0000];
  assert.deepEqual(unpackIds(packIds(ids)), ids);
  assert.throws(() => unpackIds(Uint8Array.of(1, 255, 255, 127)), /too long/);
  assert.throws(() => unpackIds(Uint8Array.of(128)), /malformed/);
});

void test("the stream arrives whole through loss, reordering and a wrap of the sequence", () => {
  const random = seededRandom(1),
    ends = [new ReliableEndpoint(), new ReliableEndpoint()],
    sent: string[] = [],
    received: string[] = [];
  let travelling: { to: number; at: number; bytes: Uint8Array }[] = [],
    packets = 0;
  for (let now = 0; packets < 70_000 || received.length < sent.length; now += 25) {
    if (packets < 70_000 && random() < 0.5) {
      const message = Buffer.alloc(8 + (random() < 0.01 ? 20_000 : Math.floor(random() * 40)));
      message.writeUint32LE(message.length - 4);
      message.writeUint32LE(sent.length, message.length - 4);
      sent.push(message.toString("base64"));
      ends[0].outgoing.post(message);
    }
    for (const { to, at, bytes } of travelling) if (at <= now) ends[to].receive(now, bytes);
    travelling = travelling.filter(({ at }) => at > now);
    for (let bytes; (bytes = ends[1].incoming.next());)
      received.push(Buffer.from(bytes).toString("base64"));
    for (const from of [0, 1]) {
      for (let bytes; (bytes = ends[from].takeDue(now)); packets += 1 - from) {
        if (random() > 0.3) travelling.push({ to: 1 - from, at: now + random() * 100, bytes });
      }
    }
    assert(now < 1e7, "the stream is stuck");
  }
  assert.deepEqual(received, sent);
  assert(Math.abs(ends[0].stats.loss - 0.3) < 0.2, String(ends[0].stats.loss));
});

void test("a unit's newest state wins in whatever order it arrives", () => {
  const extreme = -(2 ** 31),
    generation = 4095,
    id = (generation << 20) >>> 0;
  const updates: [Uint8Array, number][] = [
    [batchOf(50, 0, 7), 5],
    [batchOf(10, 0.25, 100, generation), 10],
    [batchOf(12, -0.5, extreme, generation), 14],
  ];
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    const units = new UnitReplica(SOLDIERS);
    for (const index of order) units.apply(...updates[Number(index)], 0);
    const { count, id: ids, x, velocityX } = units.sample(16, false);
    assert.deepEqual([count, ids[0], x[0], velocityX[0]], [1, id, 11, -10]);
    assert.deepEqual([[...units.fields(id)], [...units.fields(0)]], [[extreme], []]);
  }
});

void test("a unit's newest status wins, and an identity without one clears it", () => {
  const laterColumns = Array.from({ length: 25 }, () => 9);
  const updates: [Uint8Array, number][] = [
    [batchOf(10, 0, 1), 5],
    [statusOf(0, 2), 5],
    [statusOf(0, 1 + 4, 2048, 1, 512, 8, 6, ...laterColumns), 9],
  ];
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    const units = new UnitReplica(SOLDIERS);
    for (const index of order) units.apply(...updates[Number(index)], 0);
    assert.deepEqual(units.status(0), {
      ...{ cloaked: true, frozen: false, stowed: true },
      ...{ speed: 2, sight: 0, detection: 0.5, carrier: 7, openTo: 6 },
    });
    units.apply(batchOf(10, 0, 1), 12, 0);
    assert.deepEqual(units.status(0), {
      ...{ cloaked: false, frozen: false, stowed: false },
      ...{ speed: 4, sight: 8, detection: 0, carrier: undefined, openTo: 0 },
    });
    assert.equal(units.status(1), undefined);
  }
});

void test("a unit faces the way that it last moved, unless it has been turned since", () => {
  const units = new UnitReplica(SOLDIERS),
    degreesAt = (tick: number) => Math.round((units.sample(tick, false).facing[0] * 180) / Math.PI);
  units.apply(batchOf(10, -0.5, 1), 1, 0);
  for (let tick = 2; tick < 20; ++tick) units.apply(motionOf(9, 0), tick, 0);
  units.apply(statusOf(1 + 192), 30, 0);
  assert.deepEqual([29, 30].map(degreesAt), [180, -90]);
  units.apply(statusOf(0), 40, 0);
  units.apply(motionOf(9, 0.5), 43, 0);
  assert.deepEqual([39, 42, 43].map(degreesAt), [-90, -90, 0]);
});

void test("an effect starts where its unit is, and is dropped if that or its kind is unknown", () => {
  const units = new UnitReplica(SOLDIERS),
    effects = new EffectReader(["bolt"], units),
    packet = Uint8Array.from(
      [effectOf(1025, 0), effectOf(1024, 1), effectOf(1024, 0), motionOf(1, 0)].flatMap((batch) => [
        ...batch,
      ]),
    );
  units.apply(batchOf(10, 0.25, 1), 1, 0);
  assert.deepEqual(effects.read(packet, 5), [
    {
      ...{ name: "bolt", own: true, tick: 5, ticks: 30, values: [7, 0, -1, 0] },
      ...{ source: 0, from: { x: 11, y: 0, height: 0 } },
      ...{ target: undefined, to: { x: 3, y: 4, height: 1 } },
    },
  ]);
  assert.throws(() => effects.read(Uint8Array.of(1, 0, 64, 9, 0, 1), 5), /cut short/);
});

void test("a correction is blended in, and a teleport is not", () => {
  for (const [jump, longestStep] of [
    [2, 0.05],
    [20, 20],
  ]) {
    const units = new UnitReplica(SOLDIERS);
    units.apply(batchOf(10, 0, 1), 1, 0);
    units.apply(batchOf(10 + jump, 0, 1), 10, 8);
    const path = Array.from({ length: 100 }, (_, step) => units.sample(8 + step / 10, true).x[0]);
    const steps = path.slice(1).map((x, index) => x - path[index]);
    assert.deepEqual([path[0], path[99]], [10, 10 + jump]);
    assert(Math.abs(Math.max(...steps) - longestStep) < 1e-4);
  }
});

void test("the time to draw advances evenly through jitter, and stops soon after the ticks", () => {
  const clock = new PlayoutClock(0, 0, 20),
    random = seededRandom(2);
  for (let now = 10, tick = 1, last = 0; now < 12_000; now += 10, last = clock.drawn) {
    if (tick <= 200 && now >= tick * 50 && random() < 0.5) clock.observe(now, tick++);
    clock.advance(now);
    if (now > 2000 && now < 10_000) assert(Math.abs(clock.drawn - last - 0.2) < 0.021);
  }
  assert.equal(clock.drawn, 210);
});

void test("the recorded messages of version 1 are read, and damaged ones end or throw", () => {
  const replica = new MatchReplica(new Emitter());
  for (const bytes of RECORDED.slice(0, 9)) replica.apply(0, openMessage(bytes), 0);
  assert.deepEqual(
    [replica.match?.mapName, replica.match?.width, replica.synced],
    ["field", 200, true],
  );
  assert.equal(String.fromCharCode(...replica.ground.terrain.subarray(400, 405)), "WWWW\0");

  const random = seededRandom(3),
    below = (limit: number) => Math.floor(random() * limit);
  const damaged = (bytes: Uint8Array) => {
    const copy = bytes.slice();
    for (let count = 1 + below(3); count > 0; --count) copy[below(copy.length)] = below(256);
    return copy;
  };
  let refused = 0;
  for (let round = 0; round < 20_000; ++round) {
    try {
      replica.apply(0, openMessage(damaged(RECORDED[below(RECORDED.length)])), 0);
      new UnitReplica(SOLDIERS).apply(damaged(batchOf(10, 1, 1)), 1, 0);
    } catch (error) {
      assert(error instanceof Error);
      ++refused;
    }
    assert(replica.ground.terrain.length <= 4096 ** 2);
  }
  assert(refused > 1000 && refused < 19_000, String(refused));
});

void test("a wrong call says what is wrong, and nonsense from a server ends the client", async () => {
  const sockets: Socket[] = [];
  class Socket {
    onmessage?: (event: { data: unknown }) => void;
    closedWith = 0;
    constructor(readonly url: string) {
      sockets.push(this);
    }
    close(code: number) {
      this.closedWith = code;
    }
  }
  const open = (url: string, options: ClientOptions) => () =>
    new Client(url, { WebSocket: Socket, ...options });
  assert.throws(open("localhost:8080", {}), /starts with https/);
  assert.throws(open("http://example.org/", { password: "secret" }), /only over https/);
  assert.throws(open("http://localhost.example.org/", { token: "AAAA" }), /only over https/);
  assert.throws(open("https://example.org/", { ticket: "?" }), /the ticket is not 48 bytes/);
  assert.throws(open("https://example.org/", { name: "é".repeat(33) }), /at most 64 bytes/);
  assert.equal(sockets.length, 0);

  const client = open("https://example.org/games/?match=1", { password: "secret" })();
  assert.equal(sockets[0].url, "wss://example.org/games/socket");
  assert.throws(() => client.order({ kind: "mvoe" }), /no order "mvoe"; known are move, stop/);
  assert.throws(() => client.order({ kind: "move", to: { x: NaN, y: 1 } }), /not NaN/);
  assert.throws(() => client.order({ kind: "move", units: [-1] }), /a unit's id must be/);
  assert.throws(() => {
    client.request({ kind: "chatToAll", text: "x".repeat(257) });
  }, /256 bytes/);
  const verdicts = Array.from({ length: 4096 }, () => client.order({ kind: "stop" }));
  assert.throws(() => client.order({ kind: "stop" }), /4096 orders are already waiting/);

  const left = new Promise((resolve) => client.on("left", resolve));
  sockets[0].onmessage?.({ data: "text" });
  const reason = "protocol error: a message is not binary";
  assert.deepEqual(await left, { cause: "protocolError", reason });
  assert.deepEqual(
    [await verdicts[4095], sockets[0].closedWith],
    [{ outcome: "unanswered" }, 4001],
  );
});
