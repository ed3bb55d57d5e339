// Vector art for units and structures, seen from above and facing right. A body's radius is 1.
import type { Art } from "./sprite_atlas.ts";
import type { Context2D } from "./painter.ts";
import { circle, GOLD, INK, IRON, type PlayerStyle, paintPlayerStyle, STEEL } from "./palette.ts";

/** The half-width of a unit's sprite, in body radii. */
export const UNIT_ART_SCALE = 1.6;
/** The half-width of a structure's sprite, in halves of its side. */
export const STRUCTURE_ART_SCALE = 1.12;

interface Silhouette {
  under?: string;
  body: string;
  over?: string;
}

const round = (r: number, x = 0): string =>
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
  emblem?: "deposit" | "star" | "turret" | "trainee" | "house" | "letter";
  letter: string;
}

function paintPart(ctx: Context2D, path: string | undefined, colour: string, pixel: number): void {
  if (path === undefined) return;
  const shape = new Path2D(path);
  ctx.strokeStyle = INK;
  ctx.lineWidth = Math.max(0.13, pixel * 1.2);
  ctx.stroke(shape);
  ctx.fillStyle = colour;
  ctx.fill(shape);
}

function paintSilhouette(ctx: Context2D, look: UnitLook, style: PlayerStyle, pixel: number): void {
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

function paintDeposit(ctx: Context2D, pixel: number): void {
  ctx.fillStyle = "#3b3527";
  ctx.fill(new Path2D("M-.95-.4L-.5-.92L.45-.95L.96-.35L.92.55L.4.96L-.55.92L-.96.4Z"));
  for (const [x, y, size] of [
    [-0.42, -0.3, 0.5],
    [0.4, -0.25, 0.58],
    [-0.05, 0.38, 0.56],
  ]) {
    ctx.save();
    ctx.translate(x, y);
    ctx.scale(size, size);
    paintPart(ctx, "M0-1.1L.75-.3L.55.8H-.55L-.75-.3Z", GOLD, pixel / size);
    ctx.fillStyle = "#c98f12";
    ctx.fill(new Path2D("M0-1.1L.75-.3L.55.8H.1L.2-.2Z"));
    ctx.fillStyle = "#fff8d0";
    ctx.fill(new Path2D("M0-1.1L-.75-.3L-.2-.25Z"));
    ctx.restore();
  }
}

function paintEmblem(ctx: Context2D, look: UnitLook, style: PlayerStyle, pixel: number): void {
  if (look.emblem === "star") {
    paintPart(
      ctx,
      "M0-.46L.12-.14L.45-.13L.19.08L.28.4L0 .22L-.28.4L-.19.08L-.45-.13L-.12-.14Z",
      "#fff",
      pixel,
    );
  } else if (look.emblem === "house") {
    paintPart(ctx, "M0-.4L.42 0H.27V.32H.08V.08H-.08V.32H-.27V0H-.42Z", "#fff", pixel);
  } else if (look.emblem === "turret") {
    ctx.rotate(-Math.PI / 4);
    paintPart(ctx, `${round(0.36)}M.3-.2H1V-.06H.3ZM.3.2H1V.06H.3Z`, STEEL, pixel);
  } else if (look.emblem === "trainee" && look.silhouette === "melee") {
    // The melee silhouette is unreadable as an emblem, so draw crossed swords.
    for (const turn of [-Math.PI / 4, Math.PI / 2]) {
      ctx.rotate(turn);
      paintPart(
        ctx,
        "M0-.5L.07-.38V.18H.18V.27H.05V.46H-.05V.27H-.18V.18H-.07V-.38Z",
        "#fff",
        pixel,
      );
    }
  } else if (look.emblem === "trainee") {
    ctx.rotate(-Math.PI / 2);
    ctx.scale(0.33, 0.33);
    paintSilhouette(ctx, look, { ...style, colour: "#fff", pattern: "solid" }, pixel / 0.33);
  } else {
    ctx.scale(0.01, 0.01);
    ctx.font = "bold 72px system-ui, sans-serif";
    ctx.textAlign = "center";
    ctx.fillStyle = "#fff";
    ctx.fillText(look.letter, 0, 26);
  }
}

export function structureArt(look: UnitLook, style: PlayerStyle): Art {
  return (ctx, pixel) => {
    ctx.scale(1 / STRUCTURE_ART_SCALE, 1 / STRUCTURE_ART_SCALE);
    if (look.emblem === "deposit") return paintDeposit(ctx, pixel);
    if (pixel >= 0.125)
      return paintPlayerStyle(ctx, new Path2D("M-.9-.9H.9V.9H-.9Z"), style, pixel * 0.7);
    ctx.fillStyle = "#00000055";
    ctx.fillRect(-0.88, -0.88, 1.98, 1.98);
    paintPart(ctx, "M-.94-.94H.94V.94H-.94Z", "#69727e", pixel * 0.5);
    ctx.fillStyle = IRON;
    for (const x of [-0.94, 0.6]) for (const y of [-0.94, 0.6]) ctx.fillRect(x, y, 0.34, 0.34);
    const roof =
      look.emblem === "turret" ? round(0.76) : "M-.5-.78H.5L.78-.5V.5L.5.78H-.5L-.78.5V-.5Z";
    paintPlayerStyle(ctx, new Path2D(roof), style, pixel, 0.07);
    if (look.emblem !== "turret") paintPart(ctx, round(0.52), "#2a313b", pixel * 0.5);
    paintEmblem(ctx, look, style, pixel);
  };
}

export function badgeArt(style: PlayerStyle): Art {
  return (ctx, pixel) => paintPlayerStyle(ctx, circle(0, 0, 0.85), style, pixel, 0.2);
}
