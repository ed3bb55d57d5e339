import { expect } from "./protocol.ts";
import type { Verdict } from "./types.ts";
import type * as wire from "./wire.ts";

const MAX_WAITING_ORDERS = 4096;

interface Waiting {
  encode: (number: bigint) => Uint8Array;
  answer: (verdict: Verdict) => void;
}

/**
 * The client's end of exactly-once order delivery. An order is kept until its verdict comes, and
 * sent again after a reconnect unless the server already has it.
 */
export class OrderSender {
  /** In the server's numbers, which go on from the seat's earlier orders. Null before a Welcome. */
  firstUnanswered: bigint | null = null;
  private readonly waiting: Waiting[] = [];
  /** How many of those the server has, or will get over this connection. */
  private posted = 0;

  add(encode: Waiting["encode"]): Promise<Verdict> {
    if (this.waiting.length === MAX_WAITING_ORDERS) {
      throw new RangeError(`${MAX_WAITING_ORDERS} orders are already waiting`);
    }
    return new Promise((answer) => this.waiting.push({ encode, answer }));
  }

  /** The messages of the orders that this connection has yet to carry. */
  takeUnposted(): Uint8Array[] {
    const first = (this.firstUnanswered ?? 0n) + BigInt(this.posted),
      unposted = this.waiting.slice(this.posted);
    this.posted = this.waiting.length;
    return unposted.map(({ encode }, index) => encode(first + BigInt(index)));
  }

  /** Returns false if the number cannot be right, because another client has used this seat. */
  resumeFrom(nextOrder: bigint): boolean {
    this.firstUnanswered ??= nextOrder;
    this.posted = Number(nextOrder - this.firstUnanswered);
    return this.posted >= 0 && this.posted <= this.waiting.length;
  }

  answer(verdict: wire.Verdict): void {
    expect(
      this.posted > 0 && verdict.number() === this.firstUnanswered,
      "a verdict is out of turn",
    );
    this.firstUnanswered = verdict.number() + 1n;
    --this.posted;
    this.waiting
      .shift()
      ?.answer(
        verdict.accepted()
          ? { outcome: "accepted", tick: verdict.tick() }
          : { outcome: "rejected", reason: verdict.reason() ?? "" },
      );
  }

  abandon(): void {
    for (const { answer } of this.waiting.splice(0)) answer({ outcome: "unanswered" });
  }
}
