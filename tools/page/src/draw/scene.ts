// Draws one frame of the map, back to front: terrain, structures, fog, units, effects and bars.
import { siteFor } from "../input/placement.ts";
import { isStructure, type UnitKind } from "../model/catalog.ts";
import { type Point, touches } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Scene } from "../session.ts";
import type { SpriteDrawer } from "./sprite_drawer.ts";
import { UNIT_ART_SCALE, STRUCTURE_ART_SCALE } from "./unit_art.ts";
import { BRACKETS, FOREIGN_RING, NUGGET, RING, SCAFFOLD, SHADOW, swatch } from "./marker_art.ts";
import { BAD, GOLD, GOOD, INK } from "./palette.ts";
import type { TerrainLayer } from "./terrain_layer.ts";

const MIN_UNIT_PIXELS = 5;
// Below this zoom, health bars and carried gold would hide the units.
const DETAIL_ZOOM = 9;

const BAR = {
  back: swatch(INK),
  well: swatch(GOOD),
  hurt: swatch(GOLD),
  dying: swatch(BAD),
  work: swatch("#ffffff"),
};

function pixelsOf(kind: UnitKind, zoom: number): number {
  // Small units are enlarged to stay legible, and large ones shrunk to overlap less in a crowd.
  const halfSize = isStructure(kind)
    ? STRUCTURE_ART_SCALE
    : UNIT_ART_SCALE * (kind.radius < 0.6 ? 1.08 : 0.9);
  return Math.max(MIN_UNIT_PIXELS, kind.halfSize * 2 * halfSize * zoom);
}

function drawStructure(sprites: SpriteDrawer, { game, skins }: Scene, unit: Unit): void {
  const { zoom } = sprites.camera,
    unbuilt = unit.field(game.catalog.field.unbuilt);
  sprites.draw(
    skins.art(unit.kind, unit.player),
    unit,
    pixelsOf(unit.kind, zoom),
    0,
    unbuilt > 0 ? 0.85 - unbuilt * 0.005 : 1,
  );
  if (unbuilt > 0) sprites.draw(SCAFFOLD, unit, unit.kind.size * zoom);
}

function drawMovers(sprites: SpriteDrawer, { game, skins }: Scene, units: Unit[]): void {
  const { zoom } = sprites.camera,
    { gold } = game.catalog.field;
  for (const unit of units) {
    if (!unit.selected) continue;
    const ring = game.player === 0 || unit.player === game.player ? RING : FOREIGN_RING;
    sprites.draw(ring, unit, unit.kind.halfSize * 2.7 * zoom + 4);
  }
  for (const unit of units) {
    sprites.draw(skins.art(unit.kind, unit.player), unit, pixelsOf(unit.kind, zoom), unit.heading);
  }
  if (zoom < DETAIL_ZOOM) return;
  for (const unit of units) if (unit.field(gold) > 0) sprites.draw(NUGGET, unit, zoom * 0.55);
}

function drawBars(sprites: SpriteDrawer, { game }: Scene, unit: Unit, hovered: boolean): void {
  const { camera } = sprites,
    { field } = game.catalog;
  const health = game.healthOf(unit),
    unbuilt = unit.field(field.unbuilt);
  const work =
    unbuilt > 0 ? 100 - unbuilt : unit.field(field.training) > 0 ? unit.field(field.progress) : -1;
  if (health === undefined || (health === 1 && work < 0 && !unit.selected && !hovered)) return;
  const width = Math.round(Math.max(14, unit.kind.halfSize * 2 * camera.zoom));
  const left = Math.round(camera.screenX(unit.x) - width / 2);
  const top =
    Math.round(camera.screenY(unit.y - unit.kind.halfSize * (isStructure(unit.kind) ? 1 : 1.3))) -
    7;
  sprites.fill(BAR.back, left - 1, top - 1, width + 2, work < 0 ? 5 : 9);
  sprites.fill(
    health > 0.6 ? BAR.well : health > 0.3 ? BAR.hurt : BAR.dying,
    left,
    top,
    width * health,
    3,
  );
  if (work > 0) sprites.fill(BAR.work, left, top + 4, width * Math.min(1, work / 100), 3);
}

function drawGhosts(sprites: SpriteDrawer, { game, skins, controls }: Scene): void {
  const ghost = (kind: UnitKind, at: Point, alpha: number) => {
    sprites.draw(skins.art(kind, game.player), at, pixelsOf(kind, sprites.camera.zoom), 0, alpha);
  };
  for (const plan of controls.sender.plans.values()) {
    for (const { type, to } of plan) if (type) ghost(type, to, 0.35);
  }
  const kind = controls.targeting?.makes;
  if (kind && controls.pointer)
    ghost(kind, siteFor(kind, sprites.camera.toMap(controls.pointer)), 0.7);
}

function drawFog({ painter, camera }: SpriteDrawer, { game, fog }: Scene): void {
  const { width, height, fogStride } = game.match,
    view = camera.view();
  // Only the part in view, since a huge quad loses precision.
  const left = Math.max(0, view.left - 2),
    right = Math.min(width, view.right + 2);
  const top = Math.max(0, view.top - 2),
    bottom = Math.min(height, view.bottom + 2);
  painter.draw(
    {
      bitmap: fog.bitmap,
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
  sprites: SpriteDrawer,
  ground: TerrainLayer,
  scene: Scene,
  hovered: Unit | undefined,
  now: number,
): void {
  const { game, effects } = scene,
    { camera } = sprites,
    view = camera.view();
  const structures: Unit[] = [],
    walkers: Unit[] = [],
    flyers: Unit[] = [];
  for (const unit of game.units.list) {
    if (!touches(view, unit, unit.kind.halfSize * 2 + 1)) continue;
    (isStructure(unit.kind) ? structures : unit.kind.flies ? flyers : walkers).push(unit);
  }

  ground.draw(game.terrain, camera, sprites.ratio);
  effects.draw("onGround", sprites, now);
  for (const unit of structures) drawStructure(sprites, scene, unit);
  if (scene.fog.shown) drawFog(sprites, scene);
  for (const unit of structures) {
    if (unit.selected) sprites.draw(BRACKETS, unit, (unit.kind.size + 0.5) * camera.zoom + 4);
  }
  drawGhosts(sprites, scene);
  drawMovers(sprites, scene, walkers);
  for (const { x, y, kind } of flyers) {
    sprites.draw(SHADOW, { x: x + 0.5, y: y + 0.9 }, kind.halfSize * 2.4 * camera.zoom);
  }
  drawMovers(sprites, scene, flyers);
  sprites.painter.finish();
  effects.draw("inAir", sprites, now);
  if (camera.zoom < DETAIL_ZOOM) return;
  for (const units of [structures, walkers, flyers]) {
    for (const unit of units) drawBars(sprites, scene, unit, unit === hovered);
  }
}
