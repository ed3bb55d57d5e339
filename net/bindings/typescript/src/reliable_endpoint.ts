// Packets and their acknowledgements, as in net/session/reliable_endpoint.h. It does no I/O, and
// takes the time, in milliseconds, as an argument. Congestion control is left to TCP; only a fixed
// rate keeps it within the server's limit on packets.
import { Builder, ByteBuffer } from "flatbuffers";

import { expect } from "./protocol.ts";
import {
  type Fragment,
  MAX_FRAGMENTS_IN_PACKET,
  StreamReceiver,
  StreamSender,
} from "./reliable_stream.ts";
import type { LinkStats } from "./types.ts";
import * as wire from "./wire.ts";

const HEARTBEAT_MS = 90;
const ACK_INTERVAL_MS = 20;
// An acknowledgement covers 32 packets, so each packet is acknowledged four times over.
const PACKETS_PER_ACK = 8;
// An acknowledgement may wait for the server's next heartbeat.
const ACK_SLACK_MS = 150;
const LONGEST_ROUND_TRIP_MS = 3000;
const LOSS_SMOOTHING = 1 / 64;
// For packets that carry fragments.
const PACKETS_PER_MS = 0.4;
const BURST_PACKETS = 64;

/** What a packet says of the units. Its number, unlike its sequence, does not wrap. */
export interface UnitPacket {
  number: number;
  tick: number | null;
  units: Uint8Array | null;
  more: boolean;
}

interface SentPacket {
  time: number;
  fragments: Fragment[];
  /** Counted in the loss, one way or the other. An acknowledgement may still come. */
  settled: boolean;
}

export class ReliableEndpoint {
  readonly outgoing = new StreamSender();
  readonly incoming = new StreamReceiver();
  readonly stats: LinkStats = { roundTripMs: 0, loss: 0, bytesSent: 0, bytesReceived: 0 };
  newestReceived = -1;
  private receivedBits = 0;
  private newestArrival = 0;
  private unacknowledged = 0;

  private readonly builder = new Builder(2048);
  /** The packets that are not acknowledged, by sequence, oldest first. */
  private readonly sent = new Map<number, SentPacket>();
  private nextSequence = 0;
  private lastSent = -Infinity;
  private allowance = BURST_PACKETS;
  private allowanceAt = 0;
  private measured = false;
  private roundTripMs = 200;
  private variationMs = 0;

  /** Takes a packet's acknowledgements and fragments. Throws if it breaks the protocol. */
  receive(now: number, bytes: Uint8Array): UnitPacket {
    const packet = wire.Packet.getRootAsPacket(new ByteBuffer(bytes)),
      acks = packet.acks();
    expect(acks && packet.fragmentsLength() <= MAX_FRAGMENTS_IN_PACKET, "a packet is malformed");
    this.stats.bytesReceived += bytes.length;
    this.takeAcks(now, acks, packet.ackDelayMs());
    for (let index = 0; index < packet.fragmentsLength(); ++index) {
      const fragment = packet.fragments(index),
        content = fragment?.bytesArray();
      expect(fragment && content, "a fragment is malformed");
      this.incoming.add({ index: fragment.index(), bytes: content });
    }
    const number = this.noteArrival(now, acks.sequence());
    return { number, tick: packet.tick(), units: packet.unitsArray(), more: packet.more() };
  }

  /** The next packet that is due, if any. Call it until there is none. */
  takeDue(now: number): Uint8Array | undefined {
    const lossTimeoutMs = this.roundTripMs + 4 * this.variationMs + ACK_SLACK_MS;
    const earned = (now - this.allowanceAt) * PACKETS_PER_MS;
    [this.allowance, this.allowanceAt] = [Math.min(BURST_PACKETS, this.allowance + earned), now];
    const fragments = this.allowance >= 1 ? this.outgoing.takeDue(now, lossTimeoutMs) : [];
    if (fragments.length > 0) --this.allowance;
    else if (this.unacknowledged < PACKETS_PER_ACK && now < this.ackDueAt()) return undefined;

    for (const [sequence, packet] of this.sent) {
      if (now - packet.time < lossTimeoutMs) break;
      this.settle(packet, false);
      if (now - packet.time > LONGEST_ROUND_TRIP_MS) this.sent.delete(sequence);
    }
    const bytes = this.write(now, fragments);
    this.sent.set(this.nextSequence, { time: now, fragments, settled: false });
    this.nextSequence = (this.nextSequence + 1) & 0xffff;
    this.stats.bytesSent += bytes.length;
    this.lastSent = now;
    this.unacknowledged = 0;
    return bytes;
  }

  /** When to call takeDue() again, if nothing arrives first. */
  nextDueAt(now: number): number {
    return Math.min(this.ackDueAt(), this.outgoing.isDrained ? Infinity : now + ACK_INTERVAL_MS);
  }

  private ackDueAt(): number {
    return this.lastSent + (this.unacknowledged > 0 ? ACK_INTERVAL_MS : HEARTBEAT_MS);
  }

  private noteArrival(now: number, sequence: number): number {
    const ahead = ((sequence - this.newestReceived) << 16) >> 16,
      number = this.newestReceived + ahead;
    ++this.unacknowledged;
    if (ahead > 0) {
      this.receivedBits = (ahead < 32 ? this.receivedBits << ahead : 0) | 1;
      [this.newestReceived, this.newestArrival] = [number, now];
    } else if (ahead > -32) {
      this.receivedBits |= 1 << -ahead;
    }
    return number;
  }

  private takeAcks(now: number, acks: wire.Acks, delayMs: number): void {
    const newest = acks.ack();
    for (let age = 0, bits = acks.ackBits(); bits !== 0; ++age, bits >>>= 1) {
      const sequence = (newest - age) & 0xffff,
        packet = bits & 1 ? this.sent.get(sequence) : undefined;
      if (!packet) continue;
      this.sent.delete(sequence);
      if (age === 0) this.sampleRoundTrip(now - packet.time - delayMs);
      for (const { index } of packet.fragments) this.outgoing.acknowledge(index);
      this.settle(packet, true);
    }
  }

  /** The smoothed round trip and its variation, with the gains of RFC 6298. */
  private sampleRoundTrip(ms: number): void {
    ms = Math.max(0, Math.min(ms, LONGEST_ROUND_TRIP_MS));
    if (!this.measured) [this.measured, this.roundTripMs, this.variationMs] = [true, ms, ms / 4];
    this.variationMs += (Math.abs(ms - this.roundTripMs) - this.variationMs) / 4;
    this.stats.roundTripMs = this.roundTripMs += (ms - this.roundTripMs) / 8;
  }

  private settle(packet: SentPacket, delivered: boolean): void {
    if (!packet.settled)
      this.stats.loss += ((delivered ? 0 : 1) - this.stats.loss) * LOSS_SMOOTHING;
    packet.settled = true;
  }

  private write(now: number, fragments: Fragment[]): Uint8Array {
    const { builder: out } = this,
      { Acks, Fragment, Packet } = wire;
    out.clear();
    const tables = fragments.map(({ index, bytes }) =>
      Fragment.createFragment(out, index, out.createByteVector(bytes)),
    );
    const list = tables.length > 0 ? Packet.createFragmentsVector(out, tables) : 0;
    Packet.startPacket(out);
    Packet.addAcks(
      out,
      Acks.createAcks(out, this.nextSequence, this.newestReceived & 0xffff, this.receivedBits),
    );
    Packet.addAckDelayMs(out, Math.min(255, Math.floor(now - this.newestArrival)));
    Packet.addFragments(out, list);
    out.finish(Packet.endPacket(out));
    return out.asUint8Array().slice();
  }
}
