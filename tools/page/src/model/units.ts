// The units in view, and their smooth motion from one frame of the bridge to the next.
import type { Catalog, Kind } from "./catalog.ts";
import { clamp, type Point } from "./geometry.ts";
import { CELL, type Match } from "./wire.ts";

const FIXED_WORDS = 4;
// A glide outlasts the usual gap between frames, so that a late one does not halt the units.
const GLIDE_GAPS = 1.7;
const LONGEST_GAP_MS = 300;
const TURN_RADIANS_A_MS = 0.012;

export class Unit {
  /** Where it is drawn. */
  x = 0;
  y = 0;
  heading = 0;
  selected = false;
  /** The last frame that had it. */
  frame = 0;
  private fromX = 0;
  private fromY = 0;
  private toX = 0;
  private toY = 0;
  private wantedHeading = 0;
  private rows: Int32Array = NO_ROWS;
  private row = 0;

  constructor(
    readonly id: number,
    readonly player: number,
    readonly kind: Kind,
  ) {}

  /** 0 for a field that the mode lacks. */
  field(index: number): number {
    return index < 0 ? 0 : this.rows[this.row + FIXED_WORDS + index];
  }

  take(rows: Int32Array, row: number, jumps: boolean): void {
    const x = rows[row + 1] / CELL,
      y = rows[row + 2] / CELL;
    const across = x - this.toX,
      down = y - this.toY;
    // Less than this is only jostling.
    if (!jumps && across * across + down * down > 0.0015)
      this.wantedHeading = Math.atan2(down, across);
    this.fromX = this.x = jumps ? x : this.x;
    this.fromY = this.y = jumps ? y : this.y;
    this.toX = x;
    this.toY = y;
    this.rows = rows;
    this.row = row;
  }

  face(point: Point, atOnce = false): void {
    this.wantedHeading = Math.atan2(point.y - this.y, point.x - this.x);
    if (atOnce) this.heading = this.wantedHeading;
  }

  glide(share: number, mostTurn: number): void {
    this.x = this.fromX + (this.toX - this.fromX) * share;
    this.y = this.fromY + (this.toY - this.fromY) * share;
    const turn = this.wantedHeading - this.heading;
    this.heading += clamp(
      turn - Math.round(turn / (2 * Math.PI)) * 2 * Math.PI,
      -mostTurn,
      mostTurn,
    );
  }
}

const NO_ROWS = new Int32Array();

export interface Changes {
  fired: Unit[];
  gone: Unit[];
}

export class Units {
  list: Unit[] = [];
  readonly byId = new Map<number, Unit>();
  private frame = 0;
  private arrivedAt = 0;
  private glidedAt = 0;
  private gapMs = 50;

  constructor(
    private readonly match: Match,
    private readonly catalog: Catalog,
  ) {}

  /** With `jumps`, nothing glides to its new place. */
  take(rows: Int32Array, now: number, jumps: boolean): Changes {
    const { field, kinds } = this.catalog;
    this.glide(now);
    const gap = now - this.arrivedAt;
    if (gap < LONGEST_GAP_MS) this.gapMs += (gap - this.gapMs) * 0.15;
    this.arrivedAt = now;
    ++this.frame;

    const middle = { x: this.match.width / 2, y: this.match.height / 2 };
    const before = this.list,
      fired = [];
    this.list = [];
    for (let row = 0; row < rows.length; row += FIXED_WORDS + this.match.fields.length) {
      const id = rows[row] >>> 0,
        player = rows[row + 3] & 255,
        kind = kinds[rows[row + 3] >> 8];
      let unit = this.byId.get(id);
      if (unit?.kind === kind && unit.player === player) {
        const shots = unit.field(field.shots);
        unit.take(rows, row, jumps);
        if (!jumps && unit.field(field.shots) !== shots) fired.push(unit);
      } else {
        this.byId.set(id, (unit = new Unit(id, player, kind)));
        unit.take(rows, row, true);
        unit.face(middle, true);
      }
      unit.frame = this.frame;
      this.list.push(unit);
    }
    const gone = before.filter((unit) => unit.frame !== this.frame);
    for (const unit of gone) if (this.has(unit)) this.byId.delete(unit.id);
    for (const unit of this.list) {
      const target = this.targetOf(unit);
      if (target) unit.face(target);
    }
    return { fired, gone };
  }

  glide(now: number): void {
    const share = clamp((now - this.arrivedAt) / (this.gapMs * GLIDE_GAPS), 0, 1);
    const mostTurn = Math.max(0, now - this.glidedAt) * TURN_RADIANS_A_MS;
    this.glidedAt = now;
    for (const unit of this.list) unit.glide(share, mostTurn);
  }

  has(unit: Unit): boolean {
    return this.byId.get(unit.id) === unit;
  }

  targetOf(unit: Unit): Unit | undefined {
    const id = this.catalog.field.target < 0 ? -1 : unit.field(this.catalog.field.target);
    return id === -1 ? undefined : this.byId.get(id >>> 0);
  }

  /** The unit under a point, or within `slack` of it. Those that move come before structures. */
  at(point: Point, slack: number): Unit | undefined {
    let best: Unit | undefined,
      least = Infinity;
    for (const unit of this.list) {
      const across = Math.abs(unit.x - point.x),
        down = Math.abs(unit.y - point.y);
      const { reach, size } = unit.kind;
      if (Math.max(across, down) > reach + (size > 0 ? 0 : slack)) continue;
      const away = size > 0 ? slack / 2 : Math.hypot(across, down) - reach;
      if (away < least) [best, least] = [unit, away];
    }
    return best;
  }
}
