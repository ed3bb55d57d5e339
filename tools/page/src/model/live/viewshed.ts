// Line of sight over the ground, by the rules of server/game/fog. It is only for drawing the fog:
// the server decides which units a player is sent.
import { clamp } from "../geometry.ts";
import type { Terrain } from "../terrain.ts";

// Within this many cells the ground hides nothing.
const ALWAYS_SEEN = 2;
const EYE_HEIGHT = 1.5;
const HEADROOM = 2;
const HEIGHT_STEPS_IN_CELL = 4;
const SYMBOL = 127;
const CLIFF = "@".charCodeAt(0);
const PLAIN = ".".charCodeAt(0);
const SAMPLE_OFFSETS = [0.125, 0.375, 0.625, 0.875];
const HOLE = -Infinity;
const TILE_SHIFT = 3;

/** A cell, and the height of the floor that is stood on there. */
export interface Viewpoint {
  x: number;
  y: number;
  height: number;
}

export class Viewshed {
  private readonly elevations: Uint8Array;
  /** The highest elevation in each tile of 8 by 8 cells; -1 until it is needed. */
  private readonly peaks: Int16Array;
  /** On a 3D level, each cell's highest surface; NaN until it is needed. */
  private readonly tops: Float32Array | undefined;

  /** `heightAt` gives the highest surface of a 3D level, which is all that a client knows of it. */
  constructor(
    private readonly terrain: Terrain,
    elevations: Uint8Array,
    private readonly heightAt?: (x: number, y: number) => number,
  ) {
    this.elevations = elevations.slice();
    this.peaks = new Int16Array(((terrain.height >> TILE_SHIFT) + 1) * this.tilesAcross()).fill(-1);
    if (!heightAt) return;
    this.tops = new Float32Array(terrain.cells.length).fill(NaN);
    // A level's cliffs are its steep faces and its holes, which hide only what they are in front of.
    this.elevations[CLIFF] = elevations[PLAIN];
  }

  /**
   * Where a ground unit looks from and is seen. That is its own cell, unless it shares that with a
   * wall; then it is the nearest open one.
   */
  viewpointOf(x: number, y: number, height: number): Viewpoint {
    const own = { x: Math.floor(x), y: Math.floor(y), height: 0 };
    if (!this.tops) return own;
    own.height = Math.ceil(height * HEIGHT_STEPS_IN_CELL) / HEIGHT_STEPS_IN_CELL;
    const isOpen = (top: number) => top !== HOLE && top < height + EYE_HEIGHT;
    if (isOpen(this.top(own.x, own.y))) return own;
    let best = own,
      least = Infinity;
    for (let row = own.y - 1; row <= own.y + 1; ++row) {
      for (let column = own.x - 1; column <= own.x + 1; ++column) {
        const apart = Math.hypot(column + 0.5 - x, row + 0.5 - y);
        if (apart < least && isOpen(this.top(column, row)))
          [best, least] = [{ ...own, x: column, y: row }, apart];
      }
    }
    return best;
  }

  /**
   * The cells in sight, as runs along rows: for each, the row, its first column and the one past its
   * last. One who `flies` sees all that are in range.
   */
  runsSeen(from: Viewpoint, radius: number, flies: boolean): number[] {
    const { width, height } = this.terrain,
      own = this.elevationAt(from.x, from.y);
    // What is under a roof is unknown, and too little fog is better than hiding what the server sent.
    const seesAll = flies || (this.tops && this.top(from.x, from.y) >= from.height + HEADROOM),
      clear = this.tops && !seesAll ? this.castRays(from, radius) : undefined,
      hasHigher = !seesAll && this.peakAround(from, radius) > own;
    const sees = (x: number, y: number) =>
      clear?.has(y * width + x) !== false && (!hasHigher || this.isLineLow(from, x, y, own));
    const runs = [];
    for (let y = Math.max(0, from.y - radius); y <= from.y + radius && y < height; ++y) {
      const half = Math.floor(Math.sqrt(radius * (radius + 1) - (y - from.y) ** 2)),
        end = Math.min(width, from.x + half + 1);
      for (let x = Math.max(0, from.x - half); x < end; ++x) {
        const first = x;
        if (!clear && !hasHigher) x = end;
        while (x < end && sees(x, y)) ++x;
        if (x > first) runs.push(y, first, x);
      }
    }
    return runs;
  }

  private tilesAcross(): number {
    return (this.terrain.width >> TILE_SHIFT) + 1;
  }

  /** The highest elevation in the tiles that the range touches. */
  private peakAround({ x, y }: Viewpoint, radius: number): number {
    const tileOf = (cell: number, side: number) => clamp(cell, 0, side - 1) >> TILE_SHIFT,
      { width, height } = this.terrain;
    let peak = 0;
    for (let row = tileOf(y - radius, height); row <= tileOf(y + radius, height); ++row) {
      for (let column = tileOf(x - radius, width); column <= tileOf(x + radius, width); ++column)
        peak = Math.max(peak, this.peakOfTile(column, row));
    }
    return peak;
  }

  private peakOfTile(column: number, row: number): number {
    const { peaks } = this,
      tile = row * this.tilesAcross() + column;
    if (peaks[tile] >= 0) return peaks[tile];
    for (let y = row << TILE_SHIFT; y >> TILE_SHIFT === row; ++y) {
      for (let x = column << TILE_SHIFT; x >> TILE_SHIFT === column; ++x)
        peaks[tile] = Math.max(peaks[tile], this.elevationAt(x, y));
    }
    return peaks[tile];
  }

  private elevationAt(x: number, y: number): number {
    return this.elevations[this.terrain.at(x, y) & SYMBOL];
  }

  /** Whether no cell on the line to that one, or that one itself, is above the elevation. */
  private isLineLow(from: Viewpoint, x: number, y: number, elevation: number): boolean {
    const across = Math.abs(x - from.x),
      down = Math.abs(y - from.y),
      steps = Math.max(across, down);
    if (steps <= ALWAYS_SEEN) return true;
    for (let step = 1; step <= steps; ++step) {
      // Mirrored lines round alike.
      const column = from.x + Math.sign(x - from.x) * Math.round((across * step) / steps),
        row = from.y + Math.sign(y - from.y) * Math.round((down * step) / steps);
      if (this.elevationAt(column, row) > elevation) return false;
    }
    return true;
  }

  private top(x: number, y: number): number {
    const { tops, heightAt, terrain } = this;
    if (!tops || !heightAt || x < 0 || y < 0 || x >= terrain.width || y >= terrain.height)
      return HOLE;
    const cell = y * terrain.width + x;
    if (Number.isNaN(tops[cell])) {
      const heights = SAMPLE_OFFSETS.flatMap((down) =>
        SAMPLE_OFFSETS.map((across) => heightAt(x + across, y + down)),
      );
      const isCliff = terrain.cells[cell] === CLIFF;
      tops[cell] = Math.max(...heights.filter((height) => height !== 0 || !isCliff));
    }
    return tops[cell];
  }

  /** Rays go to each cell on the rim of the range, and keep the steepest slope so far (R2). */
  private castRays(from: Viewpoint, radius: number): Set<number> {
    const { width } = this.terrain,
      seen = new Set([from.y * width + from.x]),
      eye = from.height + EYE_HEIGHT;
    const cast = (majorX: number, majorY: number, slant: number) => {
      let target = from.height,
        horizon = -Infinity;
      for (let step = 1; step <= radius; ++step) {
        const aside = Math.sign(slant) * Math.round((Math.abs(slant) * step) / radius),
          x = from.x + majorX * step + majorY * aside,
          y = from.y + majorY * step + majorX * aside;
        if (x < 0 || x >= width) return;
        const top = this.top(x, y);
        if (top !== HOLE) target = top;
        if (step <= ALWAYS_SEEN || (target + EYE_HEIGHT - eye) / step > horizon)
          seen.add(y * width + x);
        horizon = Math.max(horizon, (top - eye) / step);
      }
    };
    for (let slant = -radius; slant <= radius; ++slant) {
      for (const way of [-1, 1]) {
        cast(way, 0, slant);
        cast(0, way, slant);
      }
    }
    return seen;
  }
}
