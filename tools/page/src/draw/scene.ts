// Draws one frame of the map, back to front: terrain, structures, fog, units, effects and bars.
import { siteFor } from "../input/placement.ts";
import { isStructure, type UnitKind } from "../model/catalog.ts";
import { type Point, touches } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Scene } from "../session.ts";
import type { SpriteDrawer } from "./sprite_drawer.ts";
import { STRUCTURE_ART_SCALE } from "./structure_art.ts";
import { UNIT_ART_SCALE } from "./unit_art.ts";
import { BRACKETS_MARGIN } from "./unit_skins.ts";
import { CLOAK, FOREIGN_RING, ICE, PASSENGER, RING, SHADOW, swatch } from "./marker_art.ts";
import { BAD, GOLD, GOOD, INK } from "./palette.ts";
import type { TerrainLayer } from "./terrain_layer.ts";

const MIN_UNIT_PIXELS = 5;
// Below this zoom, health bars and loads would hide the units.
const DETAIL_ZOOM = 9;
const CLOAKED_ALPHA = 0.45;
const MAX_PASSENGERS_SHOWN = 12;
const PASSENGER_PIXELS = 7;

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
    skins.art(unit.kind, unit.player, unit.kind.gate && game.isOpen(unit)),
    unit,
    pixelsOf(unit.kind, zoom),
    0,
    unbuilt > 0 ? 0.85 - unbuilt * 0.005 : 1,
  );
  if (unbuilt > 0)
    sprites.draw(skins.frames[unit.kind.index].scaffold, unit, 2 * unit.kind.halfSize * zoom);
}

function drawMovers(sprites: SpriteDrawer, { game, skins }: Scene, units: Unit[]): void {
  const { zoom } = sprites.camera,
    { gold, carrying } = game.catalog.field;
  for (const unit of units) {
    if (!unit.selected) continue;
    const ring = game.player === 0 || game.canOrder(unit) ? RING : FOREIGN_RING;
    sprites.draw(ring, unit, unit.kind.halfSize * 2.7 * zoom + 4);
  }
  for (const unit of units) {
    const { kind, player, heading, status } = unit,
      pixels = pixelsOf(kind, zoom);
    sprites.draw(
      skins.art(kind, player),
      unit,
      pixels,
      heading,
      status.cloaked ? CLOAKED_ALPHA : 1,
    );
    if (status.cloaked) sprites.draw(CLOAK, unit, pixels);
    if (status.frozen) sprites.draw(ICE, unit, pixels);
  }
  if (zoom < DETAIL_ZOOM) return;
  for (const unit of units) {
    const load = unit.field(gold) > 0 && skins.resources.at(unit.field(carrying));
    if (load) sprites.draw(load.icon, unit, zoom * 0.55);
  }
}

/** A row of dots under a carrier. */
function drawCargo(sprites: SpriteDrawer, { x, y, kind, cargo }: Unit): void {
  const count = Math.min(cargo.length, MAX_PASSENGERS_SHOWN),
    step = PASSENGER_PIXELS / sprites.camera.zoom;
  for (let index = 0; index < count; ++index) {
    const at = { x: x + (index - (count - 1) / 2) * step, y: y + kind.half.y + step / 2 };
    sprites.draw(PASSENGER, at, PASSENGER_PIXELS);
  }
}

function drawBars(sprites: SpriteDrawer, { game }: Scene, unit: Unit, hovered: boolean): void {
  const { camera } = sprites,
    { field } = game.catalog;
  const health = game.healthOf(unit),
    unbuilt = unit.field(field.unbuilt);
  const work =
    unbuilt > 0 ? 100 - unbuilt : unit.field(field.training) > 0 ? unit.field(field.progress) : -1;
  if (health === undefined || (health === 1 && work < 0 && !unit.selected && !hovered)) return;
  const width = Math.round(Math.max(14, unit.kind.half.x * 2 * camera.zoom));
  const left = Math.round(camera.screenX(unit.x) - width / 2);
  const top =
    Math.round(camera.screenY(unit.y - unit.kind.half.y * (isStructure(unit.kind) ? 1 : 1.3))) - 7;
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
  const { game, skins, effects } = scene,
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
    const pixels = (2 * unit.kind.halfSize + BRACKETS_MARGIN) * camera.zoom + 4;
    if (unit.selected) sprites.draw(skins.frames[unit.kind.index].brackets, unit, pixels);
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
    for (const unit of units) {
      drawBars(sprites, scene, unit, unit === hovered);
      drawCargo(sprites, unit);
    }
  }
}
