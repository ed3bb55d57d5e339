// The client's copy of the terrain and of a 3D level's heights, which come as Zstandard tiles.
import { decompress } from "fzstd";

import { present, readArea } from "./decode.ts";
import { expect, MAX_MAP_SIDE } from "./protocol.ts";
import type { Area } from "./types.ts";
import type * as wire from "./wire.ts";

const TILE_SIDE = 128;
const NO_GROUND = -32768;
const HEIGHT_STEPS_IN_CELL = 16;

function liesWithin(area: Area, width: number, height: number): boolean {
  return (
    Math.min(area.x, area.y, area.width - 1, area.height - 1) >= 0 &&
    area.x + area.width <= width &&
    area.y + area.height <= height
  );
}

/** Unpacks a tile of a grid of that size. */
function unpack(frame: Uint8Array, tile: Area, across: number, down: number, sampleBytes: number) {
  const fits = liesWithin(tile, across, down) && Math.max(tile.width, tile.height) <= TILE_SIDE;
  expect(fits, "a tile lies off the map");
  // With a buffer of ours, a frame cannot make the library allocate what it claims to need.
  const plain = new Uint8Array(tile.width * tile.height * sampleBytes);
  decompress(frame, plain);
  return plain;
}

export class GroundReplica {
  readonly terrain: Uint8Array;
  private level: Area = { x: 0, y: 0, width: 0, height: 0 };
  private samplesPerCell = 0;
  private samples = new Int16Array();

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    this.terrain = new Uint8Array(width * height);
  }

  applyTerrain(patch: wire.Terrain): Area {
    const area = readArea(patch.area()),
      cells = unpack(present(patch.cellsArray()), area, this.width, this.height, 1);
    for (let row = 0; row < area.height; ++row) {
      const line = cells.subarray(row * area.width, (row + 1) * area.width);
      this.terrain.set(line, (area.y + row) * this.width + area.x);
    }
    return area;
  }

  applyHeights(part: wire.Heights): void {
    if (this.samples.length === 0) this.startLevel(readArea(part.level()), part.samplesPerCell());
    const area = readArea(part.area()),
      across = this.level.width * this.samplesPerCell,
      down = this.level.height * this.samplesPerCell,
      rises = unpack(present(part.risesArray()), area, across, down, 2);
    for (let y = area.y, at = 0, sample = 0; y < area.y + area.height; ++y) {
      for (let x = area.x; x < area.x + area.width; ++x, at += 2) {
        sample = (sample + (rises[at] | (rises[at + 1] << 8))) & 0xffff;
        this.samples[y * across + x] = sample;
      }
    }
  }

  heightAt(x: number, y: number): number {
    const { level, samplesPerCell } = this,
      across = level.width * samplesPerCell,
      column = Math.floor((x - level.x) * samplesPerCell),
      row = Math.floor((y - level.y) * samplesPerCell);
    const isInside =
      column >= 0 && column < across && row >= 0 && row < level.height * samplesPerCell;
    const sample = isInside ? this.samples[row * across + column] : NO_GROUND;
    return sample === NO_GROUND ? 0 : sample / HEIGHT_STEPS_IN_CELL;
  }

  private startLevel(level: Area, samplesPerCell: number): void {
    const count = level.width * level.height * samplesPerCell ** 2;
    const fits = liesWithin(level, this.width, this.height) && count <= MAX_MAP_SIDE ** 2;
    expect(fits, "the heights lie off the map");
    [this.level, this.samplesPerCell] = [level, samplesPerCell];
    this.samples = new Int16Array(count).fill(NO_GROUND);
  }
}
