import type { Units } from "tickmarch";

import { post } from "../bridge_client.ts";
import type { Terrain } from "../terrain.ts";
import type { Match, UnitStatus } from "../wire.ts";
import { footprintOf } from "./sight.ts";

const ASK_EVERY_MS = 500;
const BLOCKED = 128;

type StatusById = ReadonlyMap<number, UnitStatus>;

/** Each run of equal values, as the value and then its length. */
function runsOf(cells: Uint8Array): number[] {
  const runs: number[] = [];
  for (const cell of cells) {
    if (runs.at(-2) === cell) ++runs[runs.length - 1];
    else runs.push(cell, 1);
  }
  return runs;
}

/**
 * The navmesh of the debug view, in a live match. Servers do not send theirs, so the bridge bakes one
 * from the terrain and the buildings that the page knows. tools/bridge/live_navmesh.h is the other end.
 */
export class NavmeshRequests {
  private mesh: Int32Array = new Int32Array();
  private askAt = 0;

  constructor(private readonly match: Match) {}

  /** Returns the last answer, and asks again if it is time to. */
  latest(type: number, terrain: Terrain, units: Units, statuses: StatusById): Int32Array {
    if (performance.now() >= this.askAt) void this.ask(type, terrain, units, statuses);
    return this.mesh;
  }

  private async ask(
    type: number,
    terrain: Terrain,
    units: Units,
    statuses: StatusById,
  ): Promise<void> {
    const { width, height, rules, types } = this.match,
      { name, radius, flies } = types[type],
      cells = terrain.cells.slice();
    for (let index = 0; index < units.count; ++index) {
      if (types[units.type[index]].size === 0 || statuses.get(units.id[index])?.openTo) continue;
      const { x, y, across, down } = footprintOf(units, index, types[units.type[index]]);
      for (let row = y; row < y + down; ++row) {
        for (let column = x; column < x + across; ++column) cells[row * width + column] |= BLOCKED;
      }
    }
    this.askAt = Infinity;
    try {
      const body = { width, height, rules, name, radius, flies, cells: runsOf(cells) };
      this.mesh = new Int32Array(await post("mesh", body));
    } catch (error) {
      console.warn(error);
    }
    this.askAt = performance.now() + ASK_EVERY_MS;
  }
}
