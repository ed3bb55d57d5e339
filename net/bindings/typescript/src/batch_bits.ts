// The framing of a packet's batches, and the codes that their records are made of. docs/protocol.md
// has the format.
import { expect, unzigzag } from "./protocol.ts";

/** Positions are sent without this many low bits. */
export const POSITION_SHIFT = 6;

const HEAD_BYTES = 5;
const ROW_COLUMNS = 32;
// A row has a context for each column and one for its mask. They follow the caller's.
const OWN_CONTEXTS = 64;
const ROW_MASKS = OWN_CONTEXTS + ROW_COLUMNS;

/** Walks a packet's batches, and reads the bits of the current one. It throws if they run out. */
export class BatchBits {
  /** What the batch's records hold, and how many there are. */
  contents = 0;
  count = 0;
  private bytes: Uint8Array = new Uint8Array();
  private bit = 0;
  private endBit = 0;
  /** For each context, four times the mean width of its numbers. */
  private readonly widths = new Int32Array(ROW_MASKS + 1);
  private readonly lastRow = new Int32Array(ROW_COLUMNS);

  /** `firstWidths` are those with which the first contexts start each batch. */
  constructor(private readonly firstWidths: number[]) {}

  open(batches: Uint8Array): void {
    this.bytes = batches;
    this.endBit = 0;
  }

  /** Returns false at the end of the packet. */
  nextBatch(): boolean {
    const { bytes } = this,
      at = this.endBit / 8;
    if (at === bytes.length) return false;
    this.bit = 8 * (at + HEAD_BYTES);
    this.endBit = this.bit + 8 * (bytes[at] | (bytes[at + 1] << 8));
    expect(this.endBit <= 8 * bytes.length, "a batch of units is cut short");
    this.contents = bytes[at + 2];
    this.count = bytes[at + 3] | (bytes[at + 4] << 8);
    this.widths.fill(0).set(this.firstWidths);
    this.lastRow.fill(0);
    return true;
  }

  /** Takes up to 32 bits, lowest first. */
  take(count: number): number {
    expect(this.bit + count <= this.endBit, "a batch of units is cut short");
    let value = 0;
    for (let taken = 0; taken < count;) {
      const offset = this.bit & 7,
        part = Math.min(8 - offset, count - taken);
      value |= ((this.bytes[this.bit >> 3] >> offset) & ((1 << part) - 1)) << taken;
      taken += part;
      this.bit += part;
    }
    return value >>> 0;
  }

  /** Takes an exponential-Golomb number, whose order adapts to the context's earlier ones. */
  number(context: number): number {
    const order = this.widths[context] >> 2;
    let width = order;
    while (!this.take(1)) expect(++width <= 32, "a number in a batch of units is too long");
    const value = (powerOfTwo(width) + this.take(width) - powerOfTwo(order)) >>> 0;
    this.widths[context] += 32 - Math.clz32(value >>> 1) - order;
    return value;
  }

  delta(context: number): number {
    return unzigzag(this.number(context));
  }

  /** Takes a mask of the columns that differ from the last row's, and then their deltas. */
  row(): Int32Array {
    for (let mask = this.number(ROW_MASKS); mask !== 0; mask &= mask - 1) {
      const column = 31 - Math.clz32(mask & -mask);
      this.lastRow[column] += this.delta(OWN_CONTEXTS + column);
    }
    return this.lastRow;
  }
}

/** In 32 bits, so the 32nd power is 0. */
function powerOfTwo(exponent: number): number {
  return exponent < 32 ? 1 << exponent : 0;
}
