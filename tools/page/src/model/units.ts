// The visible units, interpolated between frames.
//
// Each frame sets a unit's target position, and drawing moves the unit there over a little more
// than the mean gap between frames. In a live match the SDK knows better where each is.
import type { Catalog, UnitKind } from "./catalog.ts";
import { clamp, type Point } from "./geometry.ts";
import { CELL, type Match, type Statuses, type UnitStatus } from "./wire.ts";

/** A row has the id, x, y and a word from `packedWord`, and then the mode's fields. */
export const FIXED_WORDS = 4;
const TURN_STEPS = 256;
// Interpolation lasts this many frame gaps, so that one late frame does not halt the units.
const INTERPOLATION_GAPS = 1.7;
const MAX_GAP_MS = 300;
const TURN_RADIANS_PER_MS = 0.012;

/** The facing is 1 + an angle in 256ths of a turn. In a replay, 0 means the way that it moves. */
export function packedWord(player: number, type: number, facing: number): number {
  const steps = Math.round((facing / (2 * Math.PI)) * TURN_STEPS) & (TURN_STEPS - 1);
  return player | (type << 8) | ((1 + steps) << 16);
}

export class Unit {
  /** The interpolated position, in cells. */
  x = 0;
  y = 0;
  heading = 0;
  /** The heading that it is turning to. */
  wantedHeading = 0;
  /** The direction in which the last frame moved it, if it did. */
  course: number | undefined;
  /** The heading that the last frame gave it, if any. */
  facing: number | undefined;
  status: UnitStatus;
  /** The units that are stowed in it, as far as the viewer knows. */
  cargo: readonly Unit[] = NO_CARGO;
  selected = false;
  /** The number of the last frame that included this unit. */
  frame = 0;
  private fromX = 0;
  private fromY = 0;
  private toX = 0;
  private toY = 0;
  private rows: Int32Array = NO_ROWS;
  private row = 0;

  constructor(
    readonly id: number,
    public player: number,
    public kind: UnitKind,
  ) {
    this.status = kind.usualStatus;
  }

  /** Returns 0 for the index -1, which stands for a field that the mode lacks. */
  field(index: number): number {
    return index < 0 ? 0 : this.rows[this.row + FIXED_WORDS + index];
  }

  apply(rows: Int32Array, row: number, snap: boolean): void {
    const x = rows[row + 1] / CELL,
      y = rows[row + 2] / CELL;
    const across = x - this.toX,
      down = y - this.toY;
    // A smaller move is a push from a neighbour, and should not turn the unit.
    const moved = this.rows !== NO_ROWS && across * across + down * down > 0.0015;
    this.course = moved ? Math.atan2(down, across) : undefined;
    const facing = rows[row + 3] >> 16;
    this.facing = facing > 0 ? ((facing - 1) * 2 * Math.PI) / TURN_STEPS : undefined;
    if (!snap) this.wantedHeading = this.facing ?? this.course ?? this.wantedHeading;
    else if (this.facing !== undefined) this.turnAtOnce(this.facing);
    this.fromX = this.x = snap ? x : this.x;
    this.fromY = this.y = snap ? y : this.y;
    this.toX = x;
    this.toY = y;
    this.rows = rows;
    this.row = row;
  }

  face(point: Point, atOnce = false): void {
    this.wantedHeading = Math.atan2(point.y - this.y, point.x - this.x);
    if (atOnce) this.heading = this.wantedHeading;
  }

  turnAtOnce(heading: number): void {
    this.heading = this.wantedHeading = heading;
  }

  interpolate(share: number, maxTurn: number): void {
    this.x = this.fromX + (this.toX - this.fromX) * share;
    this.y = this.fromY + (this.toY - this.fromY) * share;
    const turn = this.wantedHeading - this.heading;
    this.heading += clamp(turn - Math.round(turn / (2 * Math.PI)) * 2 * Math.PI, -maxTurn, maxTurn);
  }
}

const NO_ROWS = new Int32Array();
const NO_CARGO: readonly Unit[] = [];

/** The units that fired, and those that left the view, since the previous frame. */
export interface Changes {
  fired: Unit[];
  gone: Unit[];
}

export class Units {
  /** Those on the map. A stowed unit is only in `byId`, and in its carrier's `cargo`. */
  list: Unit[] = [];
  readonly byId = new Map<number, Unit>();
  /** Overrides the interpolated positions. */
  place: ((units: readonly Unit[]) => void) | undefined;
  private all: Unit[] = [];
  private statuses = new Map<number, UnitStatus>();
  private frame = 0;
  private arrivedAt = 0;
  private interpolatedAt = 0;
  private gapMs = 50;

  constructor(
    private readonly match: Match,
    private readonly catalog: Catalog,
  ) {}

  /** Takes a frame's rows. With `snap`, as after a seek, units jump to their new positions. */
  apply(rows: Int32Array, now: number, snap: boolean): Changes {
    const { field, kinds, hasShotEffects } = this.catalog;
    this.interpolate(now);
    const gap = now - this.arrivedAt;
    if (gap < MAX_GAP_MS) this.gapMs += (gap - this.gapMs) * 0.15;
    this.arrivedAt = now;
    ++this.frame;

    const middle = { x: this.match.width / 2, y: this.match.height / 2 };
    const before = this.all,
      fired = [];
    this.all = [];
    for (let row = 0; row < rows.length; row += FIXED_WORDS + this.match.fields.length) {
      const id = rows[row] >>> 0,
        player = rows[row + 3] & 255,
        kind = kinds[(rows[row + 3] >> 8) & 255];
      let unit = this.byId.get(id);
      if (unit) {
        const shots = unit.field(field.shots);
        unit.player = player;
        unit.kind = kind;
        unit.apply(rows, row, snap || unit.status.stowed);
        if (!snap && unit.field(field.shots) !== shots) fired.push(unit);
      } else {
        this.byId.set(id, (unit = new Unit(id, player, kind)));
        unit.apply(rows, row, true);
        if (unit.facing === undefined) unit.face(middle, true);
      }
      unit.frame = this.frame;
      this.all.push(unit);
    }
    const gone = before.filter((unit) => unit.frame !== this.frame);
    for (const unit of gone) this.byId.delete(unit.id);
    this.showStatuses();
    for (const unit of this.list) {
      // The skirmish of release 0.1 does not turn its units.
      const target = hasShotEffects ? undefined : this.targetOf(unit);
      if (target) unit.face(target);
    }
    return { fired, gone };
  }

  /** They hold until the next call, also for the units of later frames. */
  applyStatuses(statuses: Statuses): void {
    this.statuses = new Map(statuses);
    this.showStatuses();
  }

  interpolate(now: number): void {
    const share = clamp((now - this.arrivedAt) / (this.gapMs * INTERPOLATION_GAPS), 0, 1);
    const maxTurn = Math.max(0, now - this.interpolatedAt) * TURN_RADIANS_PER_MS;
    this.interpolatedAt = now;
    for (const unit of this.list) unit.interpolate(share, maxTurn);
    this.place?.(this.list);
  }

  has(unit: Unit): boolean {
    return this.byId.get(unit.id) === unit;
  }

  targetOf(unit: Unit): Unit | undefined {
    const id = this.catalog.field.target < 0 ? -1 : unit.field(this.catalog.field.target);
    return id === -1 ? undefined : this.byId.get(id >>> 0);
  }

  /** Picks the unit at a point, or within `slack` of it. Mobile units win over structures. */
  at(point: Point, slack: number): Unit | undefined {
    let best: Unit | undefined,
      least = Infinity;
    for (const unit of this.list) {
      const across = Math.abs(unit.x - point.x),
        down = Math.abs(unit.y - point.y);
      const { half, halfSize, size } = unit.kind,
        margin = size > 0 ? 0 : slack;
      if (across > half.x + margin || down > half.y + margin) continue;
      const away = size > 0 ? slack / 2 : Math.hypot(across, down) - halfSize;
      if (away < least) [best, least] = [unit, away];
    }
    return best;
  }

  private showStatuses(): void {
    for (const unit of this.all) {
      unit.status = this.statuses.get(unit.id) ?? unit.kind.usualStatus;
      unit.cargo = NO_CARGO;
    }
    this.list = this.all.filter((unit) => !unit.status.stowed);
    for (const [id, status] of this.statuses) {
      const unit = this.byId.get(id),
        carrier = this.byId.get(status.carrier ?? -1);
      if (unit && carrier) carrier.cargo = [...carrier.cargo, unit];
    }
  }
}
