// Effect batches, which travel beside those of the units. docs/protocol.md has the format.
import { BatchBits, POSITION_SHIFT } from "./batch_bits.ts";
import { CELL, EFFECTS, nameOfKind, SLOT_BITS, slotOf } from "./protocol.ts";
import type { Effect, Point } from "./types.ts";
import type { UnitReplica } from "./unit_replica.ts";

const EFFECT_CONTENTS = 64;
// The columns of the row with which a record starts.
const [TICKS, FIRST_VALUE, ENDS, KIND] = [0, 1, 5, 6];
// ENDS has these bits for the first end, and above them the same for the second.
const [HAS_PLACE, HAS_UNIT, END_BITS] = [1, 2, 2];
// Each end has four contexts, and four words for its last values.
const [SLOTS, GENERATIONS, PLACES, HEIGHTS] = [0, 1, 2, 3];
const [SLOT, X, Y, HEIGHT] = [0, 1, 2, 3];
const SECOND_END = 4;
const FIRST_WIDTHS = [12, 0, 32, 0, 12, 0, 32, 0];

export class EffectReader {
  private readonly bits = new BatchBits(FIRST_WIDTHS);
  private readonly previous = new Int32Array(2 * SECOND_END);

  constructor(
    private readonly ownNames: string[],
    private readonly units: UnitReplica,
  ) {}

  /**
   * Call it after the units have taken the same packet. It leaves out an effect that is of an
   * unknown kind or at an unknown unit, and throws if a batch is malformed.
   */
  read(batches: Uint8Array, tick: number): Effect[] {
    const { bits } = this,
      effects: Effect[] = [];
    bits.open(batches);
    while (bits.nextBatch()) {
      if (bits.contents !== EFFECT_CONTENTS) continue;
      this.previous.fill(0);
      for (let left = bits.count; left > 0; --left) {
        const effect = this.readEffect(tick);
        if (effect) effects.push(effect);
      }
    }
    return effects;
  }

  private readEffect(tick: number): Effect | undefined {
    const row = this.bits.row(),
      kind = nameOfKind(row[KIND] & 0xffff, EFFECTS, this.ownNames);
    const [source, from] = this.readEnd(row[ENDS], 0, tick),
      [target, to] = this.readEnd(row[ENDS] >> END_BITS, SECOND_END, tick);
    if (!kind || !from || (target !== undefined && !to)) return undefined;
    const values = [...row.subarray(FIRST_VALUE, ENDS)];
    return { ...kind, tick, ticks: row[TICKS] >>> 0, source, from, target, to, values };
  }

  private readEnd(
    form: number,
    end: number,
    tick: number,
  ): [number | undefined, Point | undefined] {
    const { bits, previous } = this;
    const next = (word: number, context: number) =>
      (previous[end + word] += bits.delta(end + context));
    const cells = (word: number, context: number) => (next(word, context) << POSITION_SHIFT) / CELL;
    const unit =
      form & HAS_UNIT
        ? (slotOf(next(SLOT, SLOTS)) | (bits.number(end + GENERATIONS) << SLOT_BITS)) >>> 0
        : undefined;
    if (form & HAS_PLACE)
      return [unit, { x: cells(X, PLACES), y: cells(Y, PLACES), height: cells(HEIGHT, HEIGHTS) }];
    return [unit, unit === undefined ? undefined : this.units.placeAt(unit, tick)];
  }
}
