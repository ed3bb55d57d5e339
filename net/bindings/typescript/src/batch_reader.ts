// Unit batches: bit-packed records, each delta-coded against the one before it. docs/protocol.md
// has the format.
import { expect, MAX_FIELDS, MAX_UNITS, unzigzag } from "./protocol.ts";

// The flags that say what every record of a batch holds.
export const IDENTITY = 1;
export const MOTION = 2;
export const FIELDS = 4;
const HEIGHTS = 8;
const AGES = 16;
const KNOWN_CONTENTS = 31;

// A keyframe's words. The position and the velocity each have x, y and height.
export const TICK = 0;
export const POSITION = 1;
export const VELOCITY = 4;
export const KEYFRAME_WORDS = 7;

const HEAD_BYTES = 5;
const POSITION_SHIFT = 6;
const VELOCITY_SHIFT = 2;
// The contexts of the adaptive code. Each field has its own, after these.
const [GAPS, POSITIONS, VELOCITIES, ELEVATIONS, CLIMB_RATES, KEYFRAME_AGES] = [0, 1, 2, 3, 4, 5];
const FIRST_FIELD = 6;
const FIRST_WIDTHS = [12, 32, 20];

/** Walks the records of a packet's batches. Its public members hold the current record. */
export class BatchReader {
  contents = 0;
  slot = 0;
  /** 0 for an empty slot. This and the next two are set only with IDENTITY. */
  player = 0;
  type = 0;
  generation = 0;
  readonly keyframe = new Int32Array(KEYFRAME_WORDS);
  readonly fields: Int32Array;

  private bytes: Uint8Array = new Uint8Array();
  private tick = 0;
  private bit = 0;
  private endBit = 0;
  private recordsLeft = 0;
  /** For each context, four times the mean width of its numbers. */
  private readonly widths = new Int32Array(FIRST_FIELD + MAX_FIELDS);
  /** The last keyframe's words, before their shifts. */
  private readonly previous = new Int32Array(KEYFRAME_WORDS);

  constructor(fieldCount: number) {
    this.fields = new Int32Array(fieldCount);
  }

  open(batches: Uint8Array, tick: number): void {
    this.bytes = batches;
    this.tick = tick;
    this.endBit = this.recordsLeft = 0;
  }

  /** Moves to the next record, and returns false at the end. Throws if a batch is malformed. */
  next(): boolean {
    while (this.recordsLeft === 0) {
      if (this.endBit === 8 * this.bytes.length) return false;
      this.openBatch();
    }
    --this.recordsLeft;
    const { contents, fields } = this;
    this.slot += 1 + this.number(GAPS);
    expect(this.slot < MAX_UNITS, "a unit's slot is out of range");
    if (contents & IDENTITY) {
      if (this.bits(1)) {
        this.player = this.bits(8);
        this.type = this.bits(8);
        this.generation = this.bits(12);
      }
      if (this.player === 0) return true;
    }
    if (contents & MOTION) this.readMotion();
    if (contents & FIELDS) {
      for (let field = 0; field < fields.length; ++field) {
        fields[field] += unzigzag(this.number(FIRST_FIELD + field));
      }
    }
    return true;
  }

  private openBatch(): void {
    const { bytes } = this,
      at = this.endBit / 8;
    this.bit = 8 * (at + HEAD_BYTES);
    this.endBit = this.bit + 8 * (bytes[at] | (bytes[at + 1] << 8));
    expect(this.endBit <= 8 * bytes.length, "a batch of units is cut short");
    this.contents = bytes[at + 2];
    this.recordsLeft = this.contents & ~KNOWN_CONTENTS ? 0 : bytes[at + 3] | (bytes[at + 4] << 8);
    this.slot = -1;
    this.player = this.type = this.generation = 0;
    this.widths.fill(0).set(FIRST_WIDTHS);
    this.previous.fill(0);
    this.fields.fill(0);
  }

  private readMotion(): void {
    this.keyframe.fill(0)[TICK] = this.tick;
    this.readVector(POSITION, POSITIONS, ELEVATIONS, POSITION_SHIFT);
    if (!this.bits(1)) return;
    this.readVector(VELOCITY, VELOCITIES, CLIMB_RATES, VELOCITY_SHIFT);
    if (this.contents & AGES)
      this.keyframe[TICK] -= Math.min(this.tick, this.number(KEYFRAME_AGES));
  }

  private readVector(first: number, context: number, heightContext: number, shift: number): void {
    for (let axis = 0; axis < (this.contents & HEIGHTS ? 3 : 2); ++axis) {
      this.previous[first + axis] += unzigzag(this.number(axis < 2 ? context : heightContext));
      this.keyframe[first + axis] = this.previous[first + axis] << shift;
    }
  }

  /** Takes up to 32 bits, lowest first. */
  private bits(count: number): number {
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
  private number(context: number): number {
    const order = this.widths[context] >> 2;
    let width = order;
    while (!this.bits(1)) expect(++width <= 32, "a number in a batch of units is too long");
    const value = (powerOfTwo(width) + this.bits(width) - powerOfTwo(order)) >>> 0;
    this.widths[context] += 32 - Math.clz32(value >>> 1) - order;
    return value;
  }
}

/** In 32 bits, so the 32nd power is 0. */
function powerOfTwo(exponent: number): number {
  return exponent < 32 ? 1 << exponent : 0;
}
