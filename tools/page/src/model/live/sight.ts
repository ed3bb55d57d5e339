// The cells that one team sees: the union of its units' viewsheds. Units that share a cell share a
// viewshed, and it is kept while any of them stays, so only those that change cells cost work.
import type { Units } from "tickmarch";

import { clamp } from "../geometry.ts";
import { type Match, NEUTRAL, type UnitType } from "../wire.ts";
import type { Viewpoint, Viewshed } from "./viewshed.ts";

const MAX_RADIUS = 31;

/** How many viewsheds cover each cell. */
class Coverage {
  readonly counts: Uint16Array;
  private readonly viewers = new Map<number, { cells: number[]; round: number }>();
  private round = 0;

  constructor(
    private readonly match: Match,
    private readonly viewshed: Viewshed,
  ) {
    this.counts = new Uint16Array(match.width * match.height);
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
    const cells = this.viewshed.cellsSeen(from, radius, flies);
    for (const cell of cells) ++this.counts[cell];
    this.viewers.set(key, { cells, round: this.round });
  }

  /** Drops the viewers that have not been added since the last call. */
  endRound(): void {
    for (const [key, { cells, round }] of this.viewers) {
      if (round === this.round) continue;
      for (const cell of cells) --this.counts[cell];
      this.viewers.delete(key);
    }
    ++this.round;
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
      { counts } = (type.flies ? this.sky : undefined) ?? this.ground;
    if (type.size === 0) {
      const { x, y } = this.viewpointOf(units, index, type);
      return counts[y * width + x] > 0;
    }
    const { x, y, side } = footprintOf(units, index, type);
    for (let row = y; row < y + side; ++row) {
      if (counts.subarray(row * width + x, row * width + x + side).some(Boolean)) return true;
    }
    return false;
  }

  /** A bit for every `fogStride`th cell each way, row by row, lowest bit first. */
  mask(): Uint8Array {
    const { width, height, fogStride } = this.match,
      { counts } = this.ground,
      samples = Math.ceil(width / fogStride) * Math.ceil(height / fogStride),
      bits = new Uint8Array(Math.ceil(samples / 8));
    for (let y = 0, sample = 0; y < height; y += fogStride) {
      for (let x = 0; x < width; x += fogStride, ++sample) {
        if (counts[y * width + x] > 0) bits[sample >> 3] |= 1 << (sample & 7);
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
