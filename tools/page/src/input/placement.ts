// Previews the placement of a building. The server makes the final check.
import { isStructure, type UnitKind } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Point } from "../model/geometry.ts";

export function siteFor(kind: UnitKind, near: Point): Point {
  const snap = (value: number) => Math.round(value - kind.halfSize) + kind.halfSize;
  return { x: snap(near.x), y: snap(near.y) };
}

/** Returns the centres of the site's blocked cells. */
export function obstacles(game: Game, kind: UnitKind, site: Point): Point[] {
  const { terrain } = game;
  const covers = (unit: Point, point: Point, halfSize: number) =>
    Math.max(Math.abs(unit.x - point.x), Math.abs(unit.y - point.y)) < halfSize;
  const near = game.units.list.filter(
    (unit) => isStructure(unit.kind) && covers(unit, site, unit.kind.halfSize + kind.halfSize),
  );
  const found = [];
  for (let y = site.y - kind.halfSize; y < site.y + kind.halfSize; ++y) {
    for (let x = site.x - kind.halfSize; x < site.x + kind.halfSize; ++x) {
      const cell = { x: x + 0.5, y: y + 0.5 };
      const open =
        x >= 0 &&
        y >= 0 &&
        x < terrain.width &&
        y < terrain.height &&
        kind.traits.ground.includes(String.fromCharCode(terrain.at(x, y)));
      if (!open || near.some((unit) => covers(unit, cell, unit.kind.halfSize))) found.push(cell);
    }
  }
  return found;
}
