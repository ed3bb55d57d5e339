// Unit batches: bit-packed records, each delta-coded against the one before it. docs/protocol.md
// has the format.
import { BatchBits, POSITION_SHIFT } from "./batch_bits.ts";
import { expect, MAX_UNITS } from "./protocol.ts";

// The flags that say what every record of a batch holds.
export const IDENTITY = 1;
export const MOTION = 2;
export const FIELDS = 4;
const HEIGHTS = 8;
const AGES = 16;
const KNOWN_CONTENTS = 31;
/** This one stands alone. */
export const STATUS = 32;

// A keyframe's words. The position and the velocity each have x, y and height.
export const TICK = 0;
export const POSITION = 1;
export const VELOCITY = 4;
export const KEYFRAME_WORDS = 7;

const VELOCITY_SHIFT = 2;
// The contexts of the adaptive code. Each field has its own, after these.
const [GAPS, POSITIONS, VELOCITIES, ELEVATIONS, CLIMB_RATES, KEYFRAME_AGES] = [0, 1, 2, 3, 4, 5];
const FIRST_FIELD = 6;
const FIRST_WIDTHS = [12, 32, 20];

/** Walks the records of a packet's unit batches. Its public members hold the current record. */
export class BatchReader {
  contents = 0;
  slot = 0;
  /** 0 for an empty slot. This and the next two are set only with IDENTITY. */
  player = 0;
  type = 0;
  generation = 0;
  readonly keyframe = new Int32Array(KEYFRAME_WORDS);
  readonly fields: Int32Array;
  status: Int32Array = new Int32Array();

  private readonly bits = new BatchBits(FIRST_WIDTHS);
  private tick = 0;
  private recordsLeft = 0;
  /** The last keyframe's words, before their shifts. */
  private readonly previous = new Int32Array(KEYFRAME_WORDS);

  constructor(fieldCount: number) {
    this.fields = new Int32Array(fieldCount);
  }

  open(batches: Uint8Array, tick: number): void {
    this.bits.open(batches);
    this.tick = tick;
    this.recordsLeft = 0;
  }

  /** Moves to the next record, and returns false at the end. Throws if a batch is malformed. */
  next(): boolean {
    while (this.recordsLeft === 0) {
      if (!this.bits.nextBatch()) return false;
      this.openBatch();
    }
    --this.recordsLeft;
    const { bits, contents, fields } = this;
    this.slot += 1 + bits.number(GAPS);
    expect(this.slot < MAX_UNITS, "a unit's slot is out of range");
    if (contents & IDENTITY) {
      if (bits.take(1)) {
        this.player = bits.take(8);
        this.type = bits.take(8);
        this.generation = bits.take(12);
      }
      if (this.player === 0) return true;
    }
    if (contents & MOTION) this.readMotion();
    if (contents & FIELDS) {
      for (let field = 0; field < fields.length; ++field) {
        fields[field] += bits.delta(FIRST_FIELD + field);
      }
    }
    if (contents === STATUS) this.status = bits.row();
    return true;
  }

  private openBatch(): void {
    const { contents, count } = this.bits;
    this.contents = contents;
    this.recordsLeft = contents === STATUS || !(contents & ~KNOWN_CONTENTS) ? count : 0;
    this.slot = -1;
    this.player = this.type = this.generation = 0;
    this.previous.fill(0);
    this.fields.fill(0);
  }

  private readMotion(): void {
    this.keyframe.fill(0)[TICK] = this.tick;
    this.readVector(POSITION, POSITIONS, ELEVATIONS, POSITION_SHIFT);
    if (!this.bits.take(1)) return;
    this.readVector(VELOCITY, VELOCITIES, CLIMB_RATES, VELOCITY_SHIFT);
    if (this.contents & AGES)
      this.keyframe[TICK] -= Math.min(this.tick, this.bits.number(KEYFRAME_AGES));
  }

  private readVector(first: number, context: number, heightContext: number, shift: number): void {
    for (let axis = 0; axis < (this.contents & HEIGHTS ? 3 : 2); ++axis) {
      this.previous[first + axis] += this.bits.delta(axis < 2 ? context : heightContext);
      this.keyframe[first + axis] = this.previous[first + axis] << shift;
    }
  }
}
