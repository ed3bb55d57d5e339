import { ByteBuffer } from "flatbuffers";

import { causeOf, expect } from "./protocol.ts";
import { ReliableEndpoint, type UnitPacket } from "./reliable_endpoint.ts";
import type { Cause } from "./types.ts";
import * as wire from "./wire.ts";

// A WebSocket's close code is this plus a cause.
const FIRST_CAUSE_CODE = 4000;
const CLOSE_NORMALLY = 1000;
const CLOSE_AND_QUIT = 4001;
// With more than this unsent, new packets wait, rather than grow stale in the socket.
const MAX_BUFFERED_BYTES = 64 << 10;

export interface ConnectionOwner {
  /** The packet's fragments are in the endpoint by now. It may throw. */
  onPacket(now: number, packet: UnitPacket): void;
  /** The last call. The cause is "timedOut" for any loss that is worth another try. */
  onClosed(cause: Cause, reason: string): void;
}

/**
 * One WebSocket, from its opening exchange to its end. It sends what its endpoint has due, and gives
 * up on a silent server. What the packets mean, and trying again, are left to its owner.
 *
 * A hidden tab's timers run once a second or less, but its messages still arrive, at least ten times
 * a second. So each message also does the timer's work.
 */
export class Connection {
  readonly endpoint = new ReliableEndpoint();
  /** How long the server waits for a silent client. It is 0 until the server grants the socket. */
  timeoutMs = 0;
  private isClosed = false;
  private silenceTimer: ReturnType<typeof setTimeout>;
  private sendTimer: ReturnType<typeof setTimeout> | undefined;
  private sendAt = Infinity;

  /** The server must answer `request`, a SocketRequest, within `patienceMs`. */
  constructor(
    private readonly socket: WebSocket,
    request: Uint8Array,
    patienceMs: number,
    private readonly owner: ConnectionOwner,
  ) {
    this.silenceTimer = setTimeout(() => {
      this.end("timedOut");
    }, patienceMs);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      socket.send(request as Uint8Array<ArrayBuffer>);
    };
    socket.onmessage = ({ data }) => {
      this.receive(data);
    };
    socket.onerror = () => undefined; // a close follows, but Node.js throws if nothing listens
    socket.onclose = ({ code, reason }) => {
      this.end(code >= FIRST_CAUSE_CODE ? causeOf(code - FIRST_CAUSE_CODE) : "timedOut", reason);
    };
  }

  /** Messages that are posted together share a packet. */
  post(message: Uint8Array): void {
    this.endpoint.outgoing.post(message);
    queueMicrotask(() => this.flush());
  }

  /** Sends what is due. */
  flush(): void {
    if (this.isClosed || this.timeoutMs === 0 || this.socket.readyState !== this.socket.OPEN)
      return;
    const now = performance.now();
    while (this.socket.bufferedAmount < MAX_BUFFERED_BYTES) {
      const packet = this.endpoint.takeDue(now);
      if (!packet) break;
      this.socket.send(packet as Uint8Array<ArrayBuffer>);
    }
    const dueAt = this.endpoint.nextDueAt(now);
    if (dueAt >= this.sendAt) return;
    clearTimeout(this.sendTimer);
    this.sendAt = dueAt;
    this.sendTimer = setTimeout(
      () => {
        this.sendAt = Infinity;
        this.flush();
      },
      Math.max(1, Math.ceil(dueAt - now)),
    );
  }

  /** Tells the owner nothing. Unless it `quits`, the server holds the seat. */
  close(quits: boolean): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.silenceTimer);
    clearTimeout(this.sendTimer);
    this.socket.close(quits ? CLOSE_AND_QUIT : CLOSE_NORMALLY);
  }

  private end(cause: Cause, reason = ""): void {
    if (this.isClosed) return;
    this.close(cause === "protocolError");
    this.owner.onClosed(cause, reason);
  }

  private receive(data: unknown): void {
    if (this.isClosed) return;
    try {
      expect(data instanceof ArrayBuffer, "a message is not binary");
      const bytes = new Uint8Array(data),
        now = performance.now();
      if (this.timeoutMs === 0) {
        this.timeoutMs = wire.SocketGrant.getRootAsSocketGrant(new ByteBuffer(bytes)).timeoutMs();
        expect(this.timeoutMs > 0, "the grant is malformed");
        this.expectMore();
      } else {
        this.expectMore();
        this.owner.onPacket(now, this.endpoint.receive(now, bytes));
      }
    } catch (error) {
      const fault = error instanceof Error ? error.message : String(error);
      this.end("protocolError", `protocol error: ${fault}`);
    }
    this.flush();
  }

  private expectMore(): void {
    clearTimeout(this.silenceTimer);
    this.silenceTimer = setTimeout(() => {
      this.end("timedOut");
    }, this.timeoutMs);
  }
}
