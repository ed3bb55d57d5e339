// The last few keyframes of each unit, from which positions are extrapolated, as in
// net/replication/unit_replica.h. For drawing, the jump from one keyframe to the next is blended
// out over a few ticks. All is kept in typed arrays, by slot, so a unit costs no object.
import {
  BatchReader,
  FIELDS,
  IDENTITY,
  KEYFRAME_WORDS,
  MOTION,
  POSITION,
  STATUS,
  TICK,
  VELOCITY,
} from "./batch_reader.ts";
import { CELL, expect, SLOT_BITS, slotOf } from "./protocol.ts";
import type { Match, Point, Units, UnitStatus } from "./types.ts";
import { angleOf, FACING, readStatus, STATUS_COLUMNS } from "./unit_status.ts";

const HISTORY = 8;
const BLEND_TICKS = 4;
// A longer correction is a teleport, and is not blended.
const LONGEST_BLEND = 6 * CELL;

// A segment is a keyframe and one more word: how long after its tick it is first drawn.
const DELAY = KEYFRAME_WORDS;
const SEGMENT_WORDS = KEYFRAME_WORDS + 1;
const DELAY_STEPS_IN_TICK = 1024;
// A slot's words. Its status follows, then its segments, oldest first, and then its fields.
const [PLAYER, TYPE, GENERATION, IDENTITY_TICK, FIELDS_TICK, COUNT] = [0, 1, 2, 3, 4, 5];
// The facing column last changed at FACING_TICK, from EARLIER_FACING. COURSE has the x and y of the
// last velocity that was not 0, among those that the history has lost.
const [STATUS_TICK, FACING_TICK, EARLIER_FACING, COURSE] = [6, 7, 8, 9];
const STATUS_ROW = 11;
const SEGMENTS = STATUS_ROW + STATUS_COLUMNS;
const FIRST_FIELD = SEGMENTS + HISTORY * SEGMENT_WORDS;
const USUAL_STATUS = new Int32Array(STATUS_COLUMNS);

/** Arrays for samples of the units, which are used again by the next sample. */
class SampleBuffer {
  private arrays = SampleBuffer.allocate(0);

  private static allocate(count: number): Units {
    const floats = () => new Float32Array(count);
    return {
      count,
      id: new Uint32Array(count),
      player: new Uint8Array(count),
      type: new Uint8Array(count),
      x: floats(),
      y: floats(),
      height: floats(),
      velocityX: floats(),
      velocityY: floats(),
      facing: floats(),
    };
  }

  withRoomFor(count: number): Units {
    if (count > this.arrays.count) this.arrays = SampleBuffer.allocate(2 * count);
    return this.arrays;
  }

  first(count: number): Units {
    const { id, player, type, x, y, height, velocityX, velocityY, facing } = this.arrays;
    return {
      count,
      id: id.subarray(0, count),
      player: player.subarray(0, count),
      type: type.subarray(0, count),
      x: x.subarray(0, count),
      y: y.subarray(0, count),
      height: height.subarray(0, count),
      velocityX: velocityX.subarray(0, count),
      velocityY: velocityY.subarray(0, count),
      facing: facing.subarray(0, count),
    };
  }
}

export class UnitReplica {
  private words = new Int32Array();
  private slotCount = 0;
  private readonly slotWords: number;
  private readonly reader: BatchReader;
  private readonly exact = new SampleBuffer();
  private readonly smooth = new SampleBuffer();

  constructor(private readonly match: Pick<Match, "unitTypes" | "fieldNames" | "ticksPerSecond">) {
    this.slotWords = FIRST_FIELD + match.fieldNames.length;
    this.reader = new BatchReader(match.fieldNames.length);
  }

  /**
   * Packets may come in any order. `drawnTick` is the time last drawn: a late keyframe never changes
   * what a smooth sample gives before it.
   */
  apply(batches: Uint8Array, tick: number, drawnTick: number): void {
    const { reader } = this;
    reader.open(batches, tick);
    while (reader.next()) {
      if (reader.slot >= this.slotCount) this.grow(reader.slot + 1);
      const { words } = this,
        slot = reader.slot * this.slotWords;
      if (reader.contents & IDENTITY) {
        const isKnown = reader.player === 0 || reader.type < this.match.unitTypes.length;
        expect(isKnown, "a unit is of no known type");
        if (tick < words[slot + IDENTITY_TICK]) continue;
        words[slot + IDENTITY_TICK] = tick;
        if (tick > words[slot + STATUS_TICK]) this.takeStatus(slot, USUAL_STATUS, tick);
        this.takeIdentity(slot);
        if (reader.player === 0) continue;
      }
      if (reader.contents & MOTION) this.takeKeyframe(slot, drawnTick);
      if (reader.contents === STATUS && tick >= words[slot + STATUS_TICK])
        this.takeStatus(slot, reader.status, tick);
      if (reader.contents & FIELDS && tick >= words[slot + FIELDS_TICK]) {
        words[slot + FIELDS_TICK] = tick;
        words.set(reader.fields, slot + FIRST_FIELD);
      }
    }
  }

  fields(unit: number): Int32Array {
    const slot = this.find(unit);
    if (slot === undefined) return new Int32Array();
    return this.words.subarray(slot + FIRST_FIELD, slot + this.slotWords);
  }

  status(unit: number): UnitStatus | undefined {
    const slot = this.find(unit);
    if (slot === undefined) return undefined;
    return readStatus(this.words, slot + STATUS_ROW, this.match.unitTypes[this.words[slot + TYPE]]);
  }

  placeAt(unit: number, tick: number): Point | undefined {
    const slot = this.find(unit);
    if (slot === undefined || this.words[slot + COUNT] === 0) return undefined;
    const segment = this.segmentAt(slot, tick, false),
      when = Math.max(tick, this.startOf(segment, false)),
      [x, y, height] = [0, 1, 2].map((axis) => this.along(segment, axis, when) / CELL);
    return { x, y, height };
  }

  sample(tick: number, smoothly: boolean): Units {
    const buffer = smoothly ? this.smooth : this.exact,
      out = buffer.withRoomFor(this.slotCount),
      { words } = this,
      toCellsASecond = this.match.ticksPerSecond / CELL;
    let count = 0;
    for (let index = 0, slot = 0; index < this.slotCount; ++index, slot += this.slotWords) {
      if (words[slot + PLAYER] === 0 || words[slot + COUNT] === 0) continue;
      const segment = this.segmentAt(slot, tick, smoothly);
      const when = Math.max(tick, this.startOf(segment, smoothly));
      out.id[count] = index | (words[slot + GENERATION] << SLOT_BITS);
      out.player[count] = words[slot + PLAYER];
      out.type[count] = words[slot + TYPE];
      out.x[count] = this.along(segment, 0, when) / CELL;
      out.y[count] = this.along(segment, 1, when) / CELL;
      out.height[count] = this.along(segment, 2, when) / CELL;
      out.velocityX[count] = words[segment + VELOCITY] * toCellsASecond;
      out.velocityY[count] = words[segment + VELOCITY + 1] * toCellsASecond;
      out.facing[count] = this.facingOf(slot, segment, tick);
      if (smoothly) this.blend(slot + SEGMENTS, segment, tick, out, count);
      ++count;
    }
    return buffer.first(count);
  }

  /** Where the words of a known unit's slot start. */
  private find(unit: number): number | undefined {
    const slot = slotOf(unit) * this.slotWords;
    const isThere =
      this.words[slot + PLAYER] > 0 && this.words[slot + GENERATION] === unit >>> SLOT_BITS;
    return isThere ? slot : undefined;
  }

  private segmentAt(slot: number, tick: number, asDrawn: boolean): number {
    const oldest = slot + SEGMENTS;
    let segment = oldest + (this.words[slot + COUNT] - 1) * SEGMENT_WORDS;
    while (segment > oldest && this.startOf(segment, asDrawn) > tick) segment -= SEGMENT_WORDS;
    return segment;
  }

  private moves(segment: number): boolean {
    return this.words[segment + VELOCITY] !== 0 || this.words[segment + VELOCITY + 1] !== 0;
  }

  /** A unit that was turned, and now faces the way that it goes, keeps its angle until it does go. */
  private facingOf(slot: number, segment: number, tick: number): number {
    const { words } = this,
      oldest = slot + SEGMENTS,
      changedAt = words[slot + FACING_TICK],
      earlier = words[slot + EARLIER_FACING];
    const isEarlier = tick < changedAt && changedAt > words[oldest + TICK],
      column = isEarlier ? earlier : words[slot + STATUS_ROW + FACING];
    if (column !== 0) return angleOf(column);
    for (; segment >= oldest; segment -= SEGMENT_WORDS) {
      if (this.moves(segment))
        return Math.atan2(words[segment + VELOCITY + 1], words[segment + VELOCITY]);
      if (!isEarlier && earlier !== 0 && words[segment + TICK] <= changedAt)
        return angleOf(earlier);
    }
    return Math.atan2(words[slot + COURSE + 1], words[slot + COURSE]);
  }

  /** Adds what has yet to fade of the jumps between segments. */
  private blend(oldest: number, segment: number, tick: number, out: Units, index: number): void {
    for (; segment > oldest; segment -= SEGMENT_WORDS) {
      const from = this.startOf(segment, true),
        share = (1 - (tick - from) / BLEND_TICKS) / CELL;
      if (share <= 0) return;
      const before = segment - SEGMENT_WORDS,
        x = this.along(before, 0, from) - this.along(segment, 0, from),
        y = this.along(before, 1, from) - this.along(segment, 1, from);
      if (x * x + y * y > LONGEST_BLEND ** 2) return;
      out.x[index] += x * share;
      out.y[index] += y * share;
      out.height[index] += (this.along(before, 2, from) - this.along(segment, 2, from)) * share;
    }
  }

  private startOf(segment: number, asDrawn: boolean): number {
    const delay = asDrawn ? this.words[segment + DELAY] / DELAY_STEPS_IN_TICK : 0;
    return this.words[segment + TICK] + delay;
  }

  private along(segment: number, axis: number, tick: number): number {
    const { words } = this,
      ticks = tick - words[segment + TICK];
    return words[segment + POSITION + axis] + words[segment + VELOCITY + axis] * ticks;
  }

  private grow(slotCount: number): void {
    this.slotCount = slotCount;
    if (slotCount * this.slotWords <= this.words.length) return;
    const words = new Int32Array(Math.ceil(1.5 * slotCount) * this.slotWords);
    words.set(this.words);
    this.words = words;
  }

  /**
   * When a slot gets a new unit, the old unit's keyframes go. Newer ones stay: they are the new
   * unit's, and arrived before its identity. A new owner or type alone keeps them all.
   */
  private takeIdentity(slot: number): void {
    const { words, reader } = this,
      isSame = words[slot + PLAYER] !== 0 && words[slot + GENERATION] === reader.generation;
    words[slot + PLAYER] = reader.player;
    words[slot + TYPE] = reader.type;
    words[slot + GENERATION] = reader.generation;
    if (reader.player === 0 || isSame) return;
    while (words[slot + COUNT] > 0 && words[slot + SEGMENTS + TICK] < reader.keyframe[TICK]) {
      this.dropOldest(slot);
    }
    words[slot + COURSE] = words[slot + COURSE + 1] = words[slot + FACING_TICK] = 0;
    words[slot + EARLIER_FACING] = words[slot + STATUS_ROW + FACING];
  }

  private takeStatus(slot: number, row: Int32Array, tick: number): void {
    const { words } = this,
      facing = words[slot + STATUS_ROW + FACING];
    if (row[FACING] !== facing && tick > words[slot + FACING_TICK]) {
      words[slot + EARLIER_FACING] = facing;
      words[slot + FACING_TICK] = tick;
    }
    for (let column = 0; column < STATUS_COLUMNS; ++column)
      words[slot + STATUS_ROW + column] = row[column];
    words[slot + STATUS_TICK] = tick;
  }

  private dropOldest(slot: number): void {
    const velocity = slot + SEGMENTS + VELOCITY;
    if (this.moves(slot + SEGMENTS)) this.words.copyWithin(slot + COURSE, velocity, velocity + 2);
    this.words.copyWithin(slot + SEGMENTS, slot + SEGMENTS + SEGMENT_WORDS, slot + FIRST_FIELD);
    --this.words[slot + COUNT];
  }

  private takeKeyframe(slot: number, drawnTick: number): void {
    const { words } = this,
      { keyframe } = this.reader,
      tick = keyframe[TICK],
      oldest = slot + SEGMENTS;
    let end = oldest + words[slot + COUNT] * SEGMENT_WORDS,
      at = end;
    while (at > oldest && words[at - SEGMENT_WORDS + TICK] > tick) at -= SEGMENT_WORDS;
    if (at > oldest && words[at - SEGMENT_WORDS + TICK] === tick) return;

    // A change of course began in the step before the keyframe that reports it.
    let drawnFrom = Math.max(tick - 1, drawnTick);
    if (at > oldest) drawnFrom = Math.max(drawnFrom, this.startOf(at - SEGMENT_WORDS, true));
    if (at < end) drawnFrom = Math.min(drawnFrom, this.startOf(at, true));

    if (words[slot + COUNT] === HISTORY) {
      if (at === oldest) return;
      this.dropOldest(slot);
      at -= SEGMENT_WORDS;
      end -= SEGMENT_WORDS;
    }
    if (at < end) words.copyWithin(at + SEGMENT_WORDS, at, end);
    words.set(keyframe, at);
    words[at + DELAY] = Math.ceil((drawnFrom - tick) * DELAY_STEPS_IN_TICK);
    ++words[slot + COUNT];
  }
}
