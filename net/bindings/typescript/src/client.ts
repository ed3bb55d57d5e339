import { isPrivate, routeOf } from "./address.ts";
import { Connection } from "./connection.ts";
import { bodyOf, openMessage, readTicket } from "./decode.ts";
import { Emitter } from "./emitter.ts";
import {
  encodeCamera,
  encodeHello,
  encodeRequest,
  encodeSocketRequest,
  prepareOrder,
} from "./encode.ts";
import { MatchReplica } from "./match_replica.ts";
import { OrderSender } from "./order_sender.ts";
import { causeOf, CAUSES, expect, FIRST_OWN_KIND, ORDERS } from "./protocol.ts";
import type { UnitPacket } from "./reliable_endpoint.ts";
import type {
  Area,
  Cause,
  ClientOptions,
  ClientState,
  Events,
  LinkStats,
  Lobby,
  Match,
  Order,
  PlayerStatus,
  Request,
  Units,
  UnitStatus,
  Verdict,
} from "./types.ts";
import * as wire from "./wire.ts";

const MAX_WAITING_REQUESTS = 64;
const CONNECT_TIMEOUT_MS = 10_000;
const LONGEST_CONNECT_TIMEOUT_MS = 24 * 3600_000;
const RECONNECT_ATTEMPT_MS = 5000;
const RETRY_PAUSE_MS = 500;
const CAMERA_INTERVAL_MS = 100;

/**
 * A seat on a server, over WebSocket. It delivers each order exactly once, reconnects for as long as
 * the seat is held, and keeps a copy of the map and the units, whose positions it extrapolates
 * between updates. It needs no polling, and does not predict the effect of orders.
 */
export class Client {
  readonly #url: URL;
  readonly #options: ClientOptions;
  readonly #events = new Emitter();
  readonly #replica = new MatchReplica(this.#events);
  readonly #orders = new OrderSender();
  /** Those that were made while not joined. */
  readonly #requests: Uint8Array[] = [];
  #state: ClientState = "connecting";
  #connection: Connection;
  #ticket = "";
  /** For how long after a lost connection the server may still hold the seat. */
  #heldMs = 0;
  #giveUpAt: number;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  #camera: Uint8Array | undefined;
  #cameraSent = "";
  #cameraDueAt = 0;

  /**
   * Starts to join the server whose page is at `url`, such as "https://example.org/". It throws for
   * a wrong option; a refusal by the server comes as the event "left".
   */
  constructor(url: string, options: ClientOptions = {}) {
    this.#url = routeOf(url, "socket");
    this.#options = { ...options };
    if (!options.ticket && [options.password, options.token].some(Boolean) && !isPrivate(this.#url))
      throw new RangeError("a password or a token is sent only over https, or to this machine");
    const timeoutMs = options.connectTimeoutMs ?? CONNECT_TIMEOUT_MS;
    this.#giveUpAt = performance.now() + Math.min(timeoutMs, LONGEST_CONNECT_TIMEOUT_MS);
    this.#connection = this.#connect();
  }

  /** Adds a listener, and returns a function that removes it. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    return this.#events.on(name, listener);
  }

  /**
   * Orders may be given before joining or while reconnecting; the server gets each once, in order.
   * It throws for a malformed order, and while 4,096 lack their verdicts. The promise never rejects.
   */
  order(order: Order): Promise<Verdict> {
    const { x, y, height = this.groundHeight(x, y) } = order.to ?? { x: 0, y: 0, height: 0 };
    const encode = prepareOrder({ ...order, kind: this.#kindOf(order), to: { x, y, height } });
    if (this.#state === "closed") {
      return Promise.resolve({ outcome: "rejected", reason: "the client has left" });
    }
    const verdict = this.#orders.add(encode);
    this.#postWaiting();
    return verdict;
  }

  /**
   * The answer is the event "lobbyChanged", "chat", "inspected" or "refused". A request may be made
   * before joining, but unlike an order it can be lost with the connection.
   */
  request(request: Request): void {
    const message = encodeRequest(request);
    if (this.#state === "closed") {
      return this.#events.emit("refused", { request: request.kind, reason: "the client has left" });
    }
    if (this.#requests.length === MAX_WAITING_REQUESTS) {
      throw new RangeError(`${MAX_WAITING_REQUESTS} requests are already waiting`);
    }
    this.#requests.push(message);
    this.#postWaiting();
  }

  /** When bandwidth is short, units in this area and the player's own are updated first. */
  setCamera({ x, y, width, height }: Area): void {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    this.#camera = encodeCamera({
      x: left,
      y: top,
      width: Math.ceil(x + width) - left,
      height: Math.ceil(y + height) - top,
    });
  }

  /** Gives up the seat. A page that is closed or reloaded without this keeps it for a while. */
  leave(): void {
    this.#connection.flush();
    this.#close("quit");
  }

  get state(): ClientState {
    return this.#state;
  }

  /** The client's seat, which can change until the match starts; 0 for a spectator. */
  get player(): number {
    return this.#replica.player;
  }

  get team(): number {
    return this.#replica.team;
  }

  /** A secret that lets a reloaded page take the seat back. It is empty until "joined". */
  get ticket(): string {
    return this.#ticket;
  }

  /** The figures of the present connection. */
  get link(): LinkStats {
    return { ...this.#connection.endpoint.stats };
  }

  get lobby(): Lobby | undefined {
    return this.#replica.lobby;
  }

  get match(): Match | undefined {
    return this.#replica.match;
  }

  /** Whether the terrain and the units have all arrived. It is false while reconnecting. */
  get synced(): boolean {
    return this.#replica.synced;
  }

  /** A byte for each cell, row by row: its ASCII symbol, plus 128 while an edit blocks it. */
  get terrain(): Uint8Array {
    return this.#replica.ground.terrain;
  }

  /** The highest surface of a 3D level. It is 0 on a flat map, and where the level has nothing. */
  groundHeight(x: number, y: number): number {
    return this.#replica.ground.heightAt(x, y);
  }

  /** The newest tick that has arrived. */
  get tick(): number {
    return this.#replica.clock.newest;
  }

  /** An estimate of the tick that the server is at. */
  get serverTick(): number {
    const { clock } = this.#replica;
    clock.advance(performance.now());
    return clock.arriving + (this.link.roundTripMs / 2000) * clock.ticksPerSecond;
  }

  /** The time to draw. It advances smoothly, just far enough behind `tick` to hide jitter. */
  get renderTick(): number {
    this.#replica.clock.advance(performance.now());
    return this.#replica.clock.drawn;
  }

  /** Every unit at a recent tick, for game logic. The next call reuses the arrays. */
  units(tick: number = this.tick): Units {
    return this.#replica.units.sample(tick, false);
  }

  /** Every unit at any recent time, with no jumps, for drawing. The next call reuses the arrays. */
  smoothUnits(tick: number = this.renderTick): Units {
    return this.#replica.units.sample(tick, true);
  }

  /** The newest values of the match's `fieldNames`; empty for an unknown unit. Copy it to keep it. */
  fields(unit: number): Int32Array {
    return this.#replica.units.fields(unit);
  }

  /** The newest values of the match's `playerFieldNames`; empty for a player of another team. */
  playerFields(player: number): readonly number[] {
    return this.#replica.playerFields.get(player) ?? [];
  }

  /** The newest; undefined for an unknown unit. */
  unitStatus(unit: number): UnitStatus | undefined {
    return this.#replica.units.status(unit);
  }

  /** The newest. It is all 0 for a player of another team. */
  playerStatus(player: number): PlayerStatus {
    return { allies: 0, sightFrom: 0, controls: 0, ...this.#replica.playerStatus.get(player) };
  }

  #kindOf({ kind }: Order): number {
    if (typeof kind === "number") return kind;
    const own = this.match?.orderNames ?? [];
    if (ORDERS.includes(kind)) return ORDERS.indexOf(kind);
    if (own.includes(kind)) return FIRST_OWN_KIND + own.indexOf(kind);
    throw new RangeError(
      `there is no order "${kind}"; known are ${[...ORDERS, ...own].join(", ")}`,
    );
  }

  #connect(): Connection {
    const options = this.#options,
      request = encodeSocketRequest(this.#ticket ? { ticket: this.#ticket } : options),
      hello = encodeHello(options, this.#orders.firstUnanswered),
      Socket = options.WebSocket ?? (globalThis as ClientOptions).WebSocket;
    if (!Socket) throw new RangeError("there is no global WebSocket; give one as an option");
    const connection = new Connection(
      new Socket(this.#url.href.replace(/^http/, "ws")) as WebSocket,
      request,
      this.#state === "connecting" ? this.#giveUpAt - performance.now() : RECONNECT_ATTEMPT_MS,
      {
        onPacket: (now, packet) => this.#onPacket(now, packet),
        onClosed: (cause, reason) => this.#onClosed(cause, reason),
      },
    );
    connection.post(hello);
    return connection;
  }

  #onClosed(cause: Cause, reason: string): void {
    // A server with no room for another socket may have some before the seat is lost.
    const isWorthRetrying = cause === "timedOut" || (cause === "full" && this.#ticket !== "");
    const now = performance.now();
    if (cause === "wrongPassword" && !this.#options.password)
      reason = "the server needs a password";
    if (!isWorthRetrying) return this.#close(cause, reason);
    if (this.#state === "joined") {
      this.#state = "reconnecting";
      this.#giveUpAt = now + this.#heldMs;
      this.#cameraSent = "";
      this.#replica.disconnect();
      this.#events.emit("interrupted", { retryMs: this.#heldMs });
      this.#connection = this.#connect();
    } else if (now + RETRY_PAUSE_MS < this.#giveUpAt) {
      this.#retryTimer = setTimeout(() => (this.#connection = this.#connect()), RETRY_PAUSE_MS);
    } else {
      this.#close(cause, reason || `no answer from ${this.#url.host}`);
    }
  }

  #onPacket(now: number, packet: UnitPacket): void {
    const { incoming, newestReceived } = this.#connection.endpoint;
    for (let bytes; (bytes = incoming.next());) {
      this.#onMessage(now, openMessage(bytes), newestReceived);
      if (this.#state === "closed") return;
    }
    this.#replica.applyUnits(now, packet);
    if (this.#state !== "joined" || !this.#camera || now < this.#cameraDueAt) return;
    this.#cameraDueAt = now + CAMERA_INTERVAL_MS;
    if (this.#cameraSent !== this.#camera.join()) this.#connection.post(this.#camera);
    this.#cameraSent = this.#camera.join();
  }

  #onMessage(now: number, message: wire.Message, newestPacket: number): void {
    switch (message.bodyType()) {
      case wire.Body.Welcome:
        return this.#onWelcome(bodyOf(message, new wire.Welcome()));
      case wire.Body.Goodbye: {
        const goodbye = bodyOf(message, new wire.Goodbye());
        return this.#close(causeOf(goodbye.cause()), goodbye.reason() ?? "");
      }
      case wire.Body.Verdict:
        return this.#orders.answer(bodyOf(message, new wire.Verdict()));
      default:
        return this.#replica.apply(now, message, newestPacket);
    }
  }

  #onWelcome(welcome: wire.Welcome): void {
    expect(this.#state !== "joined", "a second Welcome came");
    if (!this.#orders.resumeFrom(welcome.nextOrder())) return this.#close("replaced");
    this.#ticket = readTicket(welcome);
    // The server may notice the loss a whole timeout later than the client does.
    this.#heldMs = welcome.graceMs() + this.#connection.timeoutMs;
    [this.#replica.player, this.#replica.team] = [welcome.player(), welcome.team()];
    this.#events.emit(this.#state === "connecting" ? "joined" : "resumed", {
      tick: welcome.tick(),
    });
    this.#state = "joined";
    this.#postWaiting();
  }

  #postWaiting(): void {
    if (this.#state !== "joined") return;
    for (const message of [...this.#orders.takeUnposted(), ...this.#requests.splice(0)]) {
      this.#connection.post(message);
    }
  }

  #close(cause: Cause, reason = ""): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    clearTimeout(this.#retryTimer);
    this.#connection.close(cause !== "replaced");
    this.#orders.abandon();
    this.#events.emit("left", { cause, reason: reason || CAUSES[cause] });
  }
}
