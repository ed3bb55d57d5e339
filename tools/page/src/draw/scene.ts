// One frame of the map, from the ground up.
import { siteFor } from "../input/placement.ts";
import { isStructure, type Kind } from "../model/catalog.ts";
import { type Point, touches } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Table } from "../session.ts";
import type { Brush } from "./brush.ts";
import { FIGURE_REACH, STRUCTURE_REACH } from "./figures.ts";
import { BRACKETS, FOREIGN_RING, NUGGET, RING, SCAFFOLD, SHADOW, swatch } from "./marks.ts";
import { BAD, GOLD, GOOD, INK } from "./palette.ts";
import type { TerrainLayer } from "./terrain_layer.ts";

const SMALLEST_UNIT_PIXELS = 5;
// Further out, bars and loads would only hide the units.
const DETAIL_ZOOM = 9;

const BAR = {
  back: swatch(INK),
  well: swatch(GOOD),
  hurt: swatch(GOLD),
  dying: swatch(BAD),
  work: swatch("#ffffff"),
};

function pixelsOf(kind: Kind, zoom: number): number {
  // Small figures need every pixel, and large ones would overlap in a crowd.
  const reach = isStructure(kind)
    ? STRUCTURE_REACH
    : FIGURE_REACH * (kind.radius < 0.6 ? 1.08 : 0.9);
  return Math.max(SMALLEST_UNIT_PIXELS, kind.reach * 2 * reach * zoom);
}

function drawStructure(brush: Brush, { game, wardrobe }: Table, unit: Unit): void {
  const { zoom } = brush.camera,
    unbuilt = unit.field(game.catalog.field.unbuilt);
  brush.stamp(
    wardrobe.art(unit.kind, unit.player),
    unit,
    pixelsOf(unit.kind, zoom),
    0,
    unbuilt > 0 ? 0.85 - unbuilt * 0.005 : 1,
  );
  if (unbuilt > 0) brush.stamp(SCAFFOLD, unit, unit.kind.size * zoom);
}

function drawMovers(brush: Brush, { game, wardrobe }: Table, units: Unit[]): void {
  const { zoom } = brush.camera,
    { gold } = game.catalog.field;
  for (const unit of units) {
    if (!unit.selected) continue;
    const ring = game.player === 0 || unit.player === game.player ? RING : FOREIGN_RING;
    brush.stamp(ring, unit, unit.kind.reach * 2.7 * zoom + 4);
  }
  for (const unit of units) {
    brush.stamp(
      wardrobe.art(unit.kind, unit.player),
      unit,
      pixelsOf(unit.kind, zoom),
      unit.heading,
    );
  }
  if (zoom < DETAIL_ZOOM) return;
  for (const unit of units) if (unit.field(gold) > 0) brush.stamp(NUGGET, unit, zoom * 0.55);
}

function drawBars(brush: Brush, { game }: Table, unit: Unit, hovered: boolean): void {
  const { camera } = brush,
    { field } = game.catalog;
  const health = game.healthOf(unit),
    unbuilt = unit.field(field.unbuilt);
  const work =
    unbuilt > 0 ? 100 - unbuilt : unit.field(field.training) > 0 ? unit.field(field.progress) : -1;
  if (health === undefined || (health === 1 && work < 0 && !unit.selected && !hovered)) return;
  const width = Math.round(Math.max(14, unit.kind.reach * 2 * camera.zoom));
  const left = Math.round(camera.screenX(unit.x) - width / 2);
  const top =
    Math.round(camera.screenY(unit.y - unit.kind.reach * (isStructure(unit.kind) ? 1 : 1.3))) - 7;
  brush.fill(BAR.back, left - 1, top - 1, width + 2, work < 0 ? 5 : 9);
  brush.fill(
    health > 0.6 ? BAR.well : health > 0.3 ? BAR.hurt : BAR.dying,
    left,
    top,
    width * health,
    3,
  );
  if (work > 0) brush.fill(BAR.work, left, top + 4, width * Math.min(1, work / 100), 3);
}

function drawGhosts(brush: Brush, { game, wardrobe, controls }: Table): void {
  const ghost = (kind: Kind, at: Point, alpha: number) => {
    brush.stamp(wardrobe.art(kind, game.player), at, pixelsOf(kind, brush.camera.zoom), 0, alpha);
  };
  for (const plan of controls.commander.plans.values()) {
    for (const { type, to } of plan) if (type) ghost(type, to, 0.35);
  }
  const kind = controls.aiming?.makes;
  if (kind && controls.pointer)
    ghost(kind, siteFor(kind, brush.camera.toMap(controls.pointer)), 0.7);
}

function drawFog({ painter, camera }: Brush, { game, fog }: Table): void {
  const { width, height, fogStride } = game.match,
    view = camera.view();
  // Only the part in view, since a huge quad loses precision.
  const left = Math.max(0, view.left - 2),
    right = Math.min(width, view.right + 2);
  const top = Math.max(0, view.top - 2),
    bottom = Math.min(height, view.bottom + 2);
  painter.draw(
    {
      picture: fog.picture,
      x: left / fogStride,
      y: top / fogStride,
      width: (right - left) / fogStride,
      height: (bottom - top) / fogStride,
    },
    camera.screenX((left + right) / 2),
    camera.screenY((top + bottom) / 2),
    (right - left) * camera.zoom,
    (bottom - top) * camera.zoom,
  );
}

export function drawScene(
  brush: Brush,
  ground: TerrainLayer,
  table: Table,
  hovered: Unit | undefined,
  now: number,
): void {
  const { game, effects } = table,
    { camera } = brush,
    view = camera.view();
  const structures: Unit[] = [],
    walkers: Unit[] = [],
    flyers: Unit[] = [];
  for (const unit of game.units.list) {
    if (!touches(view, unit, unit.kind.reach * 2 + 1)) continue;
    (isStructure(unit.kind) ? structures : unit.kind.flies ? flyers : walkers).push(unit);
  }

  ground.draw(game.terrain, camera, brush.ratio);
  effects.draw("onGround", brush, now);
  for (const unit of structures) drawStructure(brush, table, unit);
  if (table.fog.shown) drawFog(brush, table);
  for (const unit of structures) {
    if (unit.selected) brush.stamp(BRACKETS, unit, (unit.kind.size + 0.5) * camera.zoom + 4);
  }
  drawGhosts(brush, table);
  drawMovers(brush, table, walkers);
  for (const { x, y, kind } of flyers) {
    brush.stamp(SHADOW, { x: x + 0.5, y: y + 0.9 }, kind.reach * 2.4 * camera.zoom);
  }
  drawMovers(brush, table, flyers);
  brush.painter.finish();
  effects.draw("inAir", brush, now);
  if (camera.zoom < DETAIL_ZOOM) return;
  for (const units of [structures, walkers, flyers]) {
    for (const unit of units) drawBars(brush, table, unit, unit === hovered);
  }
}
