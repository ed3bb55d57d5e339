import { type Box, clamp } from "./geometry.ts";

/** A cell holds the ASCII symbol of its ground, plus 128 where it is blocked by an edit. */
export class Terrain {
  constructor(
    readonly width: number,
    readonly height: number,
    readonly cells: Uint8Array,
  ) {}

  /** A position outside the map gives the nearest cell. */
  at(x: number, y: number): number {
    return this.cells[clamp(y, 0, this.height - 1) * this.width + clamp(x, 0, this.width - 1)];
  }

  /** The bounding box of the cells that differ. */
  changesFrom(old: Terrain | undefined): Box {
    if (old?.width !== this.width || old.height !== this.height) {
      return { left: 0, top: 0, right: Infinity, bottom: Infinity };
    }
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let cell = 0; cell < this.cells.length; ++cell) {
      if (this.cells[cell] === old.cells[cell]) continue;
      const x = cell % this.width,
        y = (cell - x) / this.width;
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x + 1);
      box.bottom = y + 1;
    }
    return box;
  }
}
