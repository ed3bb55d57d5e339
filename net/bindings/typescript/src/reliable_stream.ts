// A reliable, ordered channel of messages, as in net/session/reliable_stream.h. Size-prefixed
// messages form one byte stream, which is cut into numbered fragments. A sliding window of those is
// resent until acknowledged.
import { expect } from "./protocol.ts";

export interface Fragment {
  index: number;
  bytes: Uint8Array;
}

export const MAX_FRAGMENTS_IN_PACKET = 16;
const WINDOW = 256;
const MAX_FRAGMENT_BYTES = 1024;
const PACKET_ROOM_BYTES = 1136;
const FRAGMENT_OVERHEAD_BYTES = 28;
const MAX_MESSAGE_BYTES = 2 << 20;
const SIZE_BYTES = 4;
// A relay passes packets on over UDP. A small fragment is sent a few times without waiting for its
// acknowledgement, so that a lost order costs one tick rather than a round trip.
const EAGER_BYTES = 256;
const EAGER_SENDS = 3;
const EAGER_INTERVAL_MS = 45;

interface InFlight extends Fragment {
  due: number;
  sends: number;
}

/** Bytes that are added at one end and taken from the other. */
class ByteQueue {
  private bytes = new Uint8Array(MAX_FRAGMENT_BYTES);
  private start = 0;
  private end = 0;

  get size(): number {
    return this.end - this.start;
  }

  add(more: Uint8Array): void {
    if (this.end + more.length > this.bytes.length) {
      const kept = this.bytes.subarray(this.start, this.end);
      this.bytes = new Uint8Array(2 * (kept.length + more.length) + MAX_FRAGMENT_BYTES);
      this.bytes.set(kept);
      [this.start, this.end] = [0, kept.length];
    }
    this.bytes.set(more, this.end);
    this.end += more.length;
  }

  peekUint32(): number {
    return new DataView(this.bytes.buffer).getUint32(this.start, true);
  }

  take(count: number): Uint8Array {
    return this.bytes.slice(this.start, (this.start += count));
  }
}

export class StreamSender {
  private readonly waiting = new ByteQueue();
  /** The fragments that are not acknowledged, oldest first. */
  private readonly inFlight = new Map<number, InFlight>();
  private nextIndex = 0;

  get isDrained(): boolean {
    return this.waiting.size === 0 && this.inFlight.size === 0;
  }

  post(message: Uint8Array): void {
    this.waiting.add(message);
  }

  /** The fragments that are due, as many as fit in a packet. */
  takeDue(now: number, resendAfterMs: number): Fragment[] {
    this.cut();
    const due = [];
    let room = PACKET_ROOM_BYTES;
    for (const fragment of this.inFlight.values()) {
      if (fragment.due > now) continue;
      room -= fragment.bytes.length + FRAGMENT_OVERHEAD_BYTES;
      if (room < 0 || due.length === MAX_FRAGMENTS_IN_PACKET) break;
      const eager = ++fragment.sends < EAGER_SENDS && fragment.bytes.length <= EAGER_BYTES;
      fragment.due = now + (eager ? EAGER_INTERVAL_MS : resendAfterMs);
      due.push(fragment);
    }
    return due;
  }

  acknowledge(index: number): void {
    this.inFlight.delete(index);
  }

  private cut(): void {
    const oldest = this.inFlight.keys().next().value ?? this.nextIndex;
    while (this.waiting.size > 0 && this.nextIndex < oldest + WINDOW) {
      const index = this.nextIndex++,
        bytes = this.waiting.take(Math.min(this.waiting.size, MAX_FRAGMENT_BYTES));
      this.inFlight.set(index, { index, bytes, due: 0, sends: 0 });
    }
  }
}

export class StreamReceiver {
  private readonly ordered = new ByteQueue();
  /** The fragments that wait for a gap to fill. */
  private readonly early = new Map<number, Uint8Array>();
  private nextIndex = 0;

  add({ index, bytes }: Fragment): void {
    if (index < this.nextIndex) return;
    expect(index < this.nextIndex + WINDOW, "a fragment is beyond the window");
    expect(bytes.length > 0 && bytes.length <= MAX_FRAGMENT_BYTES, "a fragment has a wrong size");
    this.early.set(index, bytes);
    for (let next; (next = this.early.get(this.nextIndex)); this.early.delete(this.nextIndex++)) {
      this.ordered.add(next);
    }
  }

  /** The next complete message, with its size prefix. */
  next(): Uint8Array | undefined {
    if (this.ordered.size < SIZE_BYTES) return undefined;
    const size = SIZE_BYTES + this.ordered.peekUint32();
    expect(size <= MAX_MESSAGE_BYTES, "a message is too long");
    return this.ordered.size < size ? undefined : this.ordered.take(size);
  }
}
