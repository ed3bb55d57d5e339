// Vector art for units, seen from above and facing right. A body's radius is 1.
import type { Art } from "./sprite_atlas.ts";
import type { Context2D } from "./painter.ts";
import { circle, INK, IRON, type PlayerStyle, paintPlayerStyle, STEEL } from "./palette.ts";

/** The half-width of a unit's sprite, in body radii. */
export const UNIT_ART_SCALE = 1.6;

interface Silhouette {
  under?: string;
  body: string;
  over?: string;
}

export const round = (r: number, x = 0): string =>
  `M${x + r} 0A${r} ${r} 0 1 0 ${x - r} 0A${r} ${r} 0 1 0 ${x + r} 0Z`;

const SILHOUETTES = {
  worker: {
    under: "M.3-.8L1.1-.7L1.35-.2L.95-.35L.4-.3ZM.3.8L1.1.7L1.35.2L.95.35L.4.3Z",
    body: round(0.82),
  },
  melee: {
    body: "M-.85-.9H.3L.85-.45V.45L.3.9H-.85Z",
    over: "M.62-.95Q1.4 0 .62.95L.92 1Q1.75 0 .92-1Z",
  },
  ranged: { under: "M0-.14H1.48V.14H0Z", body: "M1 0L-.9 1.05L-.55 0L-.9-1.05Z" },
  scout: { under: "M-.3 0L-1.25-.7L-.9 0L-1.25.7Z", body: "M1.45 0L-.1.66L-1.05 0L-.1-.66Z" },
  siege: {
    under: "M-.2-.2L-1.1-1.1L-1.3-.85L-.4 0L-1.3.85L-1.1 1.1L-.2.2Z",
    body: "M.8 0L.35.85H-.55L-.95 0L-.55-.85H.35Z",
    over: "M-.25-.2H1.15V-.3H1.48V.3H1.15V.2H-.25Z",
  },
  heavy: {
    under: "M-1-.92H1V-.5H-1ZM-1 .92H1V.5H-1Z",
    body: "M-.9-.66H.72L.95-.35V.35L.72.66H-.9Z",
    over: `${round(0.33, -0.12)}M.2-.09H1.42V.09H.2Z`,
  },
  boat: {
    body: "M1.45 0Q.8.72 0 .66H-1L-1.2.35V-.35L-1-.66H0Q.8-.72 1.45 0Z",
    over: "M-.65-.22H.1V-.07H.75V.07H.1V.22H-.65Z",
  },
  aircraft: {
    body:
      "M1.4 0L.55.3L-.35 1.4H-.75L-.45.34L-.85.28L-1.2.65L-1.3 0L-1.2-.65L-.85-.28L-.45-.34" +
      "L-.75-1.4H-.35L.55-.3Z",
    over: "M.9 0L.4.12V-.12Z",
  },
} satisfies Record<string, Silhouette>;

// For types of which only the size is known.
const PLAIN_BODIES = [
  "M1.15 0L.62.62A.88.88 0 1 1 .62-.62Z",
  "M-.8-.8H.6L1.05 0L.6.8H-.8Z",
  "M1.2 0L-.8 1V-1Z",
  "M1.2 0L0 .95L-1 0L0-.95Z",
  "M1.2 0L.4.45L.35 1.05L-.25.65L-.95.7L-.65 0L-.95-.7L-.25-.65L.35-1.05L.4-.45Z",
  "M1.15 0L.8.4H.4V1H-.4V.4H-1V-.4H-.4V-1H.4V-.4H.8Z",
];

export type SilhouetteName = keyof typeof SILHOUETTES;

export interface UnitLook {
  /** A number picks one of the plain shapes. */
  silhouette: SilhouetteName | number;
  /** The number of dots that tell apart types with the same silhouette. */
  pips: number;
}

export function paintPart(
  ctx: Context2D,
  path: string | undefined,
  colour: string,
  pixel: number,
): void {
  if (path === undefined) return;
  const shape = new Path2D(path);
  ctx.strokeStyle = INK;
  ctx.lineWidth = Math.max(0.13, pixel * 1.2);
  ctx.stroke(shape);
  ctx.fillStyle = colour;
  ctx.fill(shape);
}

export function paintSilhouette(
  ctx: Context2D,
  look: UnitLook,
  style: PlayerStyle,
  pixel: number,
): void {
  const silhouette: Silhouette =
    typeof look.silhouette === "number"
      ? { body: PLAIN_BODIES[look.silhouette % PLAIN_BODIES.length] }
      : SILHOUETTES[look.silhouette];
  paintPart(ctx, silhouette.under, look.silhouette === "heavy" ? IRON : STEEL, pixel);
  paintPlayerStyle(ctx, new Path2D(silhouette.body), style, pixel);
  paintPart(ctx, silhouette.over, STEEL, pixel);
  for (let pip = 0; pip < Math.min(look.pips, 3); ++pip) {
    paintPart(ctx, round(0.14, -0.45 + pip * 0.4), "#fff", pixel);
  }
}

export function unitArt(look: UnitLook, style: PlayerStyle): Art {
  return (ctx, pixel) => {
    // At a few pixels across, draw only a dot in the player's style.
    if (pixel >= 0.25) return paintPlayerStyle(ctx, circle(0, 0, 0.78), style, pixel * 0.55, 0.3);
    ctx.scale(1 / UNIT_ART_SCALE, 1 / UNIT_ART_SCALE);
    paintSilhouette(ctx, look, style, pixel * UNIT_ART_SCALE);
  };
}

export function badgeArt(style: PlayerStyle): Art {
  return (ctx, pixel) => paintPlayerStyle(ctx, circle(0, 0, 0.85), style, pixel, 0.2);
}
