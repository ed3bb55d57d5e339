// The cells that one team sees: the union of its units' viewsheds, and of what the mode grants it.
// Units that share a cell share a viewshed, and it is kept while any of them stays, so only those
// that change cells cost work.
import type { Units } from "tickmarch";

import { clamp, type Point } from "../geometry.ts";
import { hasBit, type Match, NEUTRAL, type UnitStatus, type UnitType } from "../wire.ts";
import type { Viewpoint, Viewshed } from "./viewshed.ts";

const MAX_RADIUS = 31;

/** A disc that is seen over any ground. */
export interface Reveal extends Point {
  radius: number;
}

/** How the mode has changed what a team sees. */
export interface SightGrants {
  /** Of the units that differ from their types, by id. */
  statuses: ReadonlyMap<number, UnitStatus>;
  /** Bit n for each team n that shares its sight. */
  sightFrom: number;
  reveals: Reveal[];
}

const radiusOf = (range: number) => clamp(Math.round(range), 0, MAX_RADIUS);

/** The union of some viewsheds. Each run costs two writes, however long it is. */
class Coverage {
  /** 1 for each cell that is seen. */
  readonly seen: Uint8Array;
  /** For each cell, how many more viewsheds cover it than the one to its left. */
  private readonly steps: Int16Array;
  private readonly isRowStale: Uint8Array;
  private readonly viewers = new Map<number | string, { runs: number[]; round: number }>();
  private round = 0;

  constructor(
    private readonly match: Match,
    private readonly viewshed: Viewshed,
  ) {
    this.seen = new Uint8Array(match.width * match.height);
    this.steps = new Int16Array(match.width * match.height);
    this.isRowStale = new Uint8Array(match.height);
  }

  add(from: Viewpoint, radius: number, flies: boolean): void {
    const { width, height } = this.match,
      place = ((flies ? 0 : from.height * 4) * height + from.y) * width + from.x,
      key = place * 64 + radius * 2 + Number(flies);
    this.keep(key, from, radius, flies);
  }

  reveal({ x, y, radius }: Reveal): void {
    const from = { x: Math.floor(x), y: Math.floor(y), height: 0 };
    this.keep([x, y, radius].join(), from, Math.round(radius), true);
  }

  /** Drops the viewers that have not been added since the last call, and updates `seen`. */
  endRound(): void {
    const { seen, steps, isRowStale } = this,
      { width, height } = this.match;
    for (const [key, { runs, round }] of this.viewers) {
      if (round === this.round) continue;
      this.count(runs, -1);
      this.viewers.delete(key);
    }
    ++this.round;
    for (let y = 0; y < height; ++y) {
      if (!isRowStale[y]) continue;
      for (let cell = y * width, covers = 0; cell < (y + 1) * width; ++cell)
        seen[cell] = (covers += steps[cell]) > 0 ? 1 : 0;
    }
    isRowStale.fill(0);
  }

  private keep(key: number | string, from: Viewpoint, radius: number, flies: boolean): void {
    const known = this.viewers.get(key);
    if (known) {
      known.round = this.round;
      return;
    }
    const runs = this.viewshed.runsSeen(from, radius, flies);
    this.count(runs, 1);
    this.viewers.set(key, { runs, round: this.round });
  }

  private count(runs: number[], change: number): void {
    const { width } = this.match;
    for (let at = 0; at < runs.length; at += 3) {
      const y = runs[at];
      this.steps[y * width + runs[at + 1]] += change;
      if (runs[at + 2] < width) this.steps[y * width + runs[at + 2]] -= change;
      this.isRowStale[y] = 1;
    }
  }
}

export class Sight {
  private readonly ground: Coverage;
  /** Flying units are seen over any terrain. */
  private readonly sky: Coverage | undefined;
  /** Where cloaked units are seen too. */
  private readonly detected: Coverage | undefined;
  private grants: SightGrants = { statuses: new Map(), sightFrom: 0, reveals: [] };

  /** Only with `judgesUnits` can it tell whether a flying or cloaked unit is seen. */
  constructor(
    private readonly match: Match,
    private readonly viewshed: Viewshed,
    readonly team: number,
    judgesUnits: boolean,
  ) {
    this.ground = new Coverage(match, viewshed);
    this.sky = judgesUnits ? new Coverage(match, viewshed) : undefined;
    this.detected = judgesUnits ? new Coverage(match, viewshed) : undefined;
  }

  update(units: Units, grants = this.grants): void {
    this.grants = grants;
    for (let index = 0; index < units.count; ++index) {
      if (!this.lendsSight(units.player[index])) continue;
      const status = grants.statuses.get(units.id[index]);
      if (status?.stowed) continue;
      const type = this.match.types[units.type[index]],
        from = this.viewpointOf(units, index, type),
        radius = radiusOf((status ?? type).sight),
        detection = Math.min(radius, radiusOf(status?.detection ?? 0));
      this.ground.add(from, radius, type.flies);
      this.sky?.add(from, radius, true);
      if (detection > 0) this.detected?.add(from, detection, true);
    }
    for (const reveal of grants.reveals) {
      this.ground.reveal(reveal);
      this.sky?.reveal(reveal);
    }
    for (const coverage of [this.ground, this.sky, this.detected]) coverage?.endRound();
  }

  /** Neutral units always show, and so do those through which the team sees. */
  shows(units: Units, index: number): boolean {
    if (units.player[index] === NEUTRAL || this.lendsSight(units.player[index])) return true;
    const status = this.grants.statuses.get(units.id[index]);
    if (status?.stowed) return false;
    const { width, types } = this.match,
      type = types[units.type[index]],
      { seen } = (type.flies ? this.sky : undefined) ?? this.ground;
    if (type.size === 0) {
      const { x, y } = this.viewpointOf(units, index, type);
      const isHidden = status?.cloaked === true && !this.detected?.seen[y * width + x];
      return seen[y * width + x] > 0 && !isHidden;
    }
    const { x, y, across, down } = footprintOf(units, index, type);
    for (let row = y; row < y + down; ++row) {
      if (seen.subarray(row * width + x, row * width + x + across).some(Boolean)) return true;
    }
    return false;
  }

  /** A bit for every `fogStride`th cell each way, row by row, lowest bit first. */
  mask(): Uint8Array {
    const { width, height, fogStride } = this.match,
      { seen } = this.ground,
      samples = Math.ceil(width / fogStride) * Math.ceil(height / fogStride),
      bits = new Uint8Array(Math.ceil(samples / 8));
    for (let y = 0, sample = 0; y < height; y += fogStride) {
      for (let x = 0; x < width; x += fogStride, ++sample) {
        if (seen[y * width + x] > 0) bits[sample >> 3] |= 1 << (sample & 7);
      }
    }
    return bits;
  }

  private lendsSight(player: number): boolean {
    if (player === NEUTRAL) return false;
    const team = this.match.players.at(player - 1)?.team ?? player;
    return team === this.team || hasBit(this.grants.sightFrom, team);
  }

  private viewpointOf(units: Units, index: number, type: UnitType): Viewpoint {
    const x = clamp(units.x[index], 0, this.match.width - 0.001),
      y = clamp(units.y[index], 0, this.match.height - 0.001);
    return type.flies
      ? { x: Math.floor(x), y: Math.floor(y), height: 0 }
      : this.viewshed.viewpointOf(x, y, units.height[index]);
  }
}

/** The cells that a structure covers, by the top left one. */
export function footprintOf(units: Units, index: number, { size, sizeY }: UnitType) {
  const [across, down] = [clamp(size, 1, 16), clamp(sizeY, 1, 16)],
    corner = (middle: number, side: number) => Math.max(0, Math.floor(middle - (side - 1) / 2));
  return { x: corner(units.x[index], across), y: corner(units.y[index], down), across, down };
}
