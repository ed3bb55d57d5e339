// Visual effects for shots, blasts, deaths and whatever else a mode shows. They are cosmetic: the
// server decides what is hit.
import { isStructure } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import { type Box, clamp, distance, type Point, touches } from "../model/geometry.ts";
import { isMelee, type Weapon } from "../model/rules.ts";
import type { Changes, Unit } from "../model/units.ts";
import { CELL, type Effect } from "../model/wire.ts";
import type { Art } from "./sprite_atlas.ts";
import type { SpriteDrawer } from "./sprite_drawer.ts";
import { FLASH, ring, SCORCH, SHELL, swatch } from "./marker_art.ts";

const MAX_ANIMATIONS = 600;
// An effect that starts this far outside the view, in cells, is not drawn.
const VIEW_MARGIN = 12;
const REMOVAL_MS = 2000;
const TRACER = swatch("#fff6c9");
// A mode's own effects get these in turn, and last for a time between the two.
const PLAIN_LOOKS = ["#8be9ff", "#e59bff", "#8dffc8", "#ffc46b", "#ff8f8f", "#ffffff"].map(
  (colour) => ({ halo: ring(colour, []), beam: swatch(colour) }),
);
const [SHORTEST_PLAIN_MS, LONGEST_PLAIN_MS] = [500, 30_000];
const BEAM_MS = 500;

/** What has happened since the previous frame. */
export interface Happenings extends Changes {
  /** The ids of the units that were removed. */
  removed: number[];
  shown: Effect[];
}

/** One end of a shot: a place, and the size of the unit there. */
interface End extends Point {
  radius: number;
}

interface Animation {
  start: number;
  ms: number;
  /** `share` runs from 0 to 1. */
  draw: (sprites: SpriteDrawer, share: number) => void;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

const radiusOf = (unit: Unit | undefined) =>
  unit ? Math.min(unit.kind.half.x, unit.kind.half.y) : 0;

export class Effects {
  private onGround: Animation[] = [];
  private inAir: Animation[] = [];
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
  apply({ fired, gone, removed, shown }: Happenings, view: Box, speed: number, now: number): void {
    const { match, frame } = this.game,
      msPerTick = 1000 / (match.ticksPerSecond * speed);
    for (const effect of shown) {
      const { tick, ticks, from, to = from } = effect,
        start = now + Math.max(0, tick - frame.tick) * msPerTick;
      if (effect.own && (touches(view, from, VIEW_MARGIN) || touches(view, to, VIEW_MARGIN)))
        this.show(effect, start, ticks * msPerTick);
    }
    for (const unit of fired)
      if (touches(view, unit, VIEW_MARGIN)) this.guessShot(unit, speed, now);
    for (const id of removed) this.removedAt.set(id, now);
    for (const unit of gone) this.vanished.set(unit.id, { unit, at: now });
    for (const [id, { unit, at }] of this.vanished) {
      const died = this.removedAt.delete(id);
      if (died && touches(view, unit, VIEW_MARGIN)) this.explode(unit, now);
      if (died || now - at > REMOVAL_MS) this.vanished.delete(id);
    }
    for (const [id, at] of this.removedAt) if (now - at > REMOVAL_MS) this.removedAt.delete(id);
  }

  draw(layer: "onGround" | "inAir", sprites: SpriteDrawer, now: number): void {
    this[layer] = this[layer].filter(({ start, ms }) => now < start + ms);
    for (const { start, ms, draw } of this[layer])
      if (now >= start) draw(sprites, (now - start) / ms);
  }

  private add(list: Animation[], animation: Animation): void {
    if (list.length < MAX_ANIMATIONS) list.push(animation);
  }

  private unitOf(id: number | undefined): Unit | undefined {
    return id === undefined ? undefined : this.game.units.byId.get(id);
  }

  private show(effect: Effect, start: number, ms: number): void {
    const { hasShotEffects, rules } = this.game.catalog,
      { name, source, from, target, to = from, values } = effect;
    if (hasShotEffects && name === "shot") {
      const weapon = [...rules.weapons.values()].at(values[0]);
      const end = (place: Point, id: number | undefined) => ({
        ...place,
        radius: radiusOf(this.unitOf(id)),
      });
      if (weapon) this.shoot(weapon, end(from, source), end(to, target), start, ms);
    } else if (hasShotEffects && name === "blast") {
      this.burst(FLASH, from, Math.max(1.3, (2.2 * values[1]) / CELL), start, 280);
    } else {
      this.showPlainly(effect, start, clamp(ms, SHORTEST_PLAIN_MS, LONGEST_PLAIN_MS));
    }
  }

  /** A beam between its ends, and a halo at the last of them, which stays with any unit there. */
  private showPlainly({ name, source, from, target, to }: Effect, start: number, ms: number): void {
    const { units, match } = this.game,
      { halo, beam } = PLAIN_LOOKS[match.effects.indexOf(name) % PLAIN_LOOKS.length],
      unit = this.unitOf(to ? target : source),
      cells = 1 + 2.4 * (unit?.kind.halfSize ?? 0.8);
    if (to) {
      this.add(this.inAir, {
        start,
        ms: BEAM_MS,
        draw: (sprites, share) => sprites.line(beam, from, unit ?? to, 3, 1 - share),
      });
    }
    this.add(this.inAir, {
      start,
      ms,
      draw: (sprites, share) => {
        if (unit && (!units.has(unit) || unit.status.stowed)) return;
        const grown = Math.min(1, 0.3 + (share * ms) / BEAM_MS);
        sprites.draw(
          halo,
          unit ?? to ?? from,
          cells * grown * sprites.camera.zoom,
          0,
          1 - share ** 4,
        );
      },
    });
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

  /** A blow in melee comes with no effect, and nor does any shot of release 0.1. */
  private guessShot(unit: Unit, speed: number, now: number): void {
    const { weapon } = unit.kind.traits,
      target = this.game.units.targetOf(unit);
    if (!weapon || !target || (this.game.catalog.hasShotEffects && !isMelee(weapon))) return;
    const [from, to] = [unit, target].map((one) => ({ x: one.x, y: one.y, radius: radiusOf(one) })),
      ms = weapon.speed > 0 ? (1000 * distance(from, to)) / weapon.speed / speed : 0;
    this.shoot(weapon, from, to, now, ms);
    if (weapon.splash > 0 && !isMelee(weapon))
      this.burst(FLASH, to, weapon.splash * 2.2, now + ms, 280);
  }

  private shoot(weapon: Weapon, from: End, to: End, start: number, flightMs: number): void {
    const apart = Math.max(0.1, distance(from, to)),
      flies = weapon.speed > 0,
      ms = flies ? flightMs : 130;
    const muzzle = between(from, to, Math.min(1, (from.radius * 1.4) / apart));
    const mark = between(to, from, Math.min(1, (to.radius * 0.7) / apart));
    if (isMelee(weapon)) return this.burst(SHELL, mark, 0.9, start, 180);

    this.burst(SHELL, muzzle, 0.8, start, 110);
    const halfTracer = Math.min(0.8 / apart, 0.25);
    this.add(this.inAir, {
      start,
      ms,
      draw: (sprites, share) => {
        const along = (part: number) => between(muzzle, mark, part);
        if (!flies)
          return sprites.line(TRACER, along(share - halfTracer), along(share + halfTracer), 1.5);
        const at = along(share);
        if (weapon.splash > 0) at.y -= Math.sin(share * Math.PI) * apart * 0.2;
        sprites.draw(SHELL, at, Math.max(5, sprites.camera.zoom * 0.6));
      },
    });
    this.burst(flies ? FLASH : SHELL, mark, flies ? 1.3 : 0.6, start + ms, flies ? 280 : 140);
  }
}
