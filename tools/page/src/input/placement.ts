// Previews the placement of a building. The server makes the final check.
import { isStructure, type UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { covers, type Point } from "../model/geometry.ts";

export function siteFor(kind: UnitKind, near: Point): Point {
  const snap = (axis: "x" | "y") => Math.round(near[axis] - kind.half[axis]) + kind.half[axis];
  return { x: snap("x"), y: snap("y") };
}

/** Returns the centres of the site's blocked cells. */
export function obstacles(game: Game, kind: UnitKind, site: Point): Point[] {
  const { terrain } = game,
    { half } = kind;
  const overlaps = (other: Point, { x, y }: Point) =>
    covers(other, { x: x + half.x, y: y + half.y }, site);
  const near = game.units.list.filter(
    (unit) => isStructure(unit.kind) && overlaps(unit, unit.kind.half),
  );
  const found = [];
  for (let y = site.y - half.y; y < site.y + half.y; ++y) {
    for (let x = site.x - half.x; x < site.x + half.x; ++x) {
      const cell = { x: x + 0.5, y: y + 0.5 };
      const open =
        x >= 0 &&
        y >= 0 &&
        x < terrain.width &&
        y < terrain.height &&
        kind.traits.ground.includes(String.fromCharCode(terrain.at(x, y)));
      if (!open || near.some((unit) => covers(unit, unit.kind.half, cell))) found.push(cell);
    }
  }
  return found;
}
