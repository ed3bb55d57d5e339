// The cells that one team sees: the union of its units' viewsheds. Units that share a cell share a
// viewshed, and it is kept while any of them stays, so only those that change cells cost work.
import type { Units } from "tickmarch";

import { clamp } from "../geometry.ts";
import { type Match, NEUTRAL, type UnitType } from "../wire.ts";
import type { Viewpoint, Viewshed } from "./viewshed.ts";

const MAX_RADIUS = 31;

/** The union of some viewsheds. Each run costs two writes, however long it is. */
class Coverage {
  /** 1 for each cell that is seen. */
  readonly seen: Uint8Array;
  /** For each cell, how many more viewsheds cover it than the one to its left. */
  private readonly steps: Int16Array;
  private readonly isRowStale: Uint8Array;
  private readonly viewers = new Map<number, { runs: number[]; round: number }>();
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
      key = place * 64 + radius * 2 + Number(flies),
      known = this.viewers.get(key);
    if (known) {
      known.round = this.round;
      return;
    }
    const runs = this.viewshed.runsSeen(from, radius, flies);
    this.count(runs, 1);
    this.viewers.set(key, { runs, round: this.round });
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

  /** Only with `judgesUnits` can it tell whether a flying unit is seen. */
  constructor(
    private readonly match: Match,
    private readonly viewshed: Viewshed,
    readonly team: number,
    judgesUnits: boolean,
  ) {
    this.ground = new Coverage(match, viewshed);
    this.sky = judgesUnits ? new Coverage(match, viewshed) : undefined;
  }

  update(units: Units): void {
    for (let index = 0; index < units.count; ++index) {
      if (!this.isOwn(units.player[index])) continue;
      const type = this.match.types[units.type[index]],
        from = this.viewpointOf(units, index, type),
        radius = clamp(Math.round(type.sight), 0, MAX_RADIUS);
      this.ground.add(from, radius, type.flies);
      this.sky?.add(from, radius, true);
    }
    this.ground.endRound();
    this.sky?.endRound();
  }

  /** The team's own units and neutral ones always show. */
  shows(units: Units, index: number): boolean {
    if (units.player[index] === NEUTRAL || this.isOwn(units.player[index])) return true;
    const { width, types } = this.match,
      type = types[units.type[index]],
      { seen } = (type.flies ? this.sky : undefined) ?? this.ground;
    if (type.size === 0) {
      const { x, y } = this.viewpointOf(units, index, type);
      return seen[y * width + x] > 0;
    }
    const { x, y, side } = footprintOf(units, index, type);
    for (let row = y; row < y + side; ++row) {
      if (seen.subarray(row * width + x, row * width + x + side).some(Boolean)) return true;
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

  private isOwn(player: number): boolean {
    return player !== NEUTRAL && (this.match.players.at(player - 1)?.team ?? player) === this.team;
  }

  private viewpointOf(units: Units, index: number, type: UnitType): Viewpoint {
    const x = clamp(units.x[index], 0, this.match.width - 0.001),
      y = clamp(units.y[index], 0, this.match.height - 0.001);
    return type.flies
      ? { x: Math.floor(x), y: Math.floor(y), height: 0 }
      : this.viewshed.viewpointOf(x, y, units.height[index]);
  }
}

/** The square of cells that a structure covers, by its top left one. */
export function footprintOf(units: Units, index: number, { size }: UnitType) {
  const side = clamp(size, 1, 16),
    corner = (middle: number) => Math.max(0, Math.floor(middle - (side - 1) / 2));
  return { x: corner(units.x[index]), y: corner(units.y[index]), side };
}
