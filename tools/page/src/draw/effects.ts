// Visual effects for shots and deaths. They are cosmetic: the server decides what is hit.
import { isStructure } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { type Box, distance, type Point, touches } from "../model/geometry.ts";
import type { Changes, Unit } from "../model/units.ts";
import type { Art } from "./sprite_atlas.ts";
import type { SpriteDrawer } from "./sprite_drawer.ts";
import { FLASH, SCORCH, SHELL, swatch } from "./marker_art.ts";

const MAX_EFFECTS = 600;
const REMOVAL_MS = 2000;
const TRACER = swatch("#fff6c9");

interface Effect {
  start: number;
  ms: number;
  /** `share` runs from 0 to 1. */
  draw: (sprites: SpriteDrawer, share: number) => void;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export class Effects {
  private onGround: Effect[] = [];
  private inAir: Effect[] = [];
  // A unit that leaves the frames may only be out of sight, and the notice of its removal can come
  // before or after. It explodes once both have been seen.
  private readonly removedAt = new Map<number, number>();
  private readonly vanished = new Map<number, { unit: Unit; at: number }>();

  constructor(private readonly game: Game) {}

  clear(): void {
    this.onGround = [];
    this.inAir = [];
    this.removedAt.clear();
    this.vanished.clear();
  }

  /** `speed` is the playback rate: match seconds per real second. */
  apply({ fired, gone }: Changes, removed: number[], view: Box, speed: number, now: number): void {
    for (const unit of fired) {
      const target = this.game.units.targetOf(unit);
      if (target && touches(view, unit, 12)) this.shoot(unit, target, speed, now);
    }
    for (const id of removed) this.removedAt.set(id, now);
    for (const unit of gone) this.vanished.set(unit.id, { unit, at: now });
    for (const [id, { unit, at }] of this.vanished) {
      const died = this.removedAt.delete(id);
      if (died && touches(view, unit, 12)) this.explode(unit, now);
      if (died || now - at > REMOVAL_MS) this.vanished.delete(id);
    }
    for (const [id, at] of this.removedAt) if (now - at > REMOVAL_MS) this.removedAt.delete(id);
  }

  draw(layer: "onGround" | "inAir", sprites: SpriteDrawer, now: number): void {
    this[layer] = this[layer].filter(({ start, ms }) => now < start + ms);
    for (const { start, ms, draw } of this[layer])
      if (now >= start) draw(sprites, (now - start) / ms);
  }

  private add(list: Effect[], effect: Effect): void {
    if (list.length < MAX_EFFECTS) list.push(effect);
  }

  private burst(art: Art, { x, y }: Point, cells: number, start: number, ms: number): void {
    this.add(this.inAir, {
      start,
      ms,
      draw: (sprites, share) => {
        sprites.draw(
          art,
          { x, y },
          cells * (0.55 + share * 0.6) * sprites.camera.zoom,
          0,
          1 - share ** 2,
        );
      },
    });
  }

  private explode({ x, y, kind }: Unit, now: number): void {
    this.burst(FLASH, { x, y }, kind.halfSize * 5, now, isStructure(kind) ? 900 : 420);
    this.add(this.onGround, {
      start: now,
      ms: 12_000,
      draw: (sprites, share) => {
        sprites.draw(
          SCORCH,
          { x, y },
          kind.halfSize * 3 * sprites.camera.zoom,
          0,
          0.8 * (1 - share ** 2),
        );
      },
    });
  }

  private shoot(unit: Unit, target: Unit, speed: number, now: number): void {
    const { weapon } = unit.kind.traits,
      apart = Math.max(0.1, distance(unit, target));
    if (!weapon) return;
    const muzzle = between(unit, target, Math.min(1, (unit.kind.halfSize * 1.4) / apart));
    const mark = between(target, unit, Math.min(1, (target.kind.halfSize * 0.7) / apart));
    if (weapon.range <= 1) return this.burst(SHELL, mark, 0.9, now, 180);

    const ms = weapon.speed > 0 ? (1000 * apart) / weapon.speed / speed : 130;
    const angle = Math.atan2(mark.y - muzzle.y, mark.x - muzzle.x);
    this.burst(SHELL, muzzle, 0.8, now, 110);
    this.add(this.inAir, {
      start: now,
      ms,
      draw: (sprites, share) => {
        const { camera } = sprites,
          at = between(muzzle, mark, share);
        if (weapon.splash > 0) at.y -= Math.sin(share * Math.PI) * apart * 0.2;
        if (weapon.speed > 0) return sprites.draw(SHELL, at, Math.max(5, camera.zoom * 0.6));
        const length = camera.zoom * Math.min(1.6, apart / 2);
        sprites.fill(
          TRACER,
          camera.screenX(at.x) - length / 2,
          camera.screenY(at.y) - 0.75,
          length,
          1.5,
          angle,
        );
      },
    });
    this.burst(
      weapon.speed > 0 ? FLASH : SHELL,
      mark,
      Math.max(weapon.splash * 2.2, weapon.speed > 0 ? 1.3 : 0.6),
      now + ms,
      weapon.speed > 0 ? 280 : 140,
    );
  }
}
