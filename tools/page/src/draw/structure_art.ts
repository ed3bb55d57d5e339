// Vector art for structures, seen from above. Half of the longer side is 1.
import type { Point } from "../model/geometry.ts";
import type { Context2D } from "./painter.ts";
import { IRON, type PlayerStyle, paintPlayerStyle, STEEL } from "./palette.ts";
import type { ResourceLook } from "./resource_art.ts";
import type { Art } from "./sprite_atlas.ts";
import { paintPart, paintSilhouette, round, type UnitLook } from "./unit_art.ts";

/** The half-width of a structure's sprite, in halves of its longer side. */
export const STRUCTURE_ART_SCALE = 1.12;

const WALL = "#69727e";

/** The silhouette is that of the unit which it trains. */
export interface StructureLook extends UnitLook {
  emblem: "star" | "turret" | "trainee" | "house" | "letter" | "gate";
  letter: string;
  /** Half of each side. */
  half: Point;
  /** Set for a mine. */
  deposit: ResourceLook | undefined;
}

const rectangle = (x: number, y: number) => `M${-x} ${-y}H${x}V${y}H${-x}Z`;

function paintDeposit(ctx: Context2D, { colour, shade }: ResourceLook, pixel: number): void {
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
    paintPart(ctx, "M0-1.1L.75-.3L.55.8H-.55L-.75-.3Z", colour, pixel / size);
    ctx.fillStyle = shade;
    ctx.fill(new Path2D("M0-1.1L.75-.3L.55.8H.1L.2-.2Z"));
    ctx.fillStyle = "#ffffffc0";
    ctx.fill(new Path2D("M0-1.1L-.75-.3L-.2-.25Z"));
    ctx.restore();
  }
}

function paintEmblem(ctx: Context2D, look: StructureLook, style: PlayerStyle, pixel: number): void {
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

/** Two posts with a door between them. Lengths are in halves of the shorter side. */
function paintGate(ctx: Context2D, half: Point, style: PlayerStyle, pixel: number, open: boolean) {
  if (half.y > half.x) ctx.rotate(Math.PI / 2);
  const length = Math.max(half.x, half.y),
    post = Math.min(0.94, length * 0.18),
    inner = length - 2 * post;
  ctx.fillStyle = "#00000030";
  ctx.fill(new Path2D(rectangle(length, 0.94)));
  for (const side of [-1, 1]) {
    // Each leaf hangs on its post, and swings out of the way.
    ctx.save();
    ctx.scale(side, 1);
    const leaf = open ? `M${inner} .15h-.36V-.98h.36Z` : `M${inner}-.42H0V.42H${inner}Z`;
    paintPart(ctx, leaf, "#b98a52", pixel);
    ctx.translate(length - post, 0);
    paintPart(ctx, rectangle(post, 0.94), WALL, pixel);
    ctx.scale(post * 0.75, 0.7);
    paintPlayerStyle(ctx, new Path2D(rectangle(1, 1)), style, pixel / post, 0.14);
    ctx.restore();
  }
  if (!open) paintPart(ctx, rectangle(inner * 0.6, 0.12), STEEL, pixel);
}

/** Lengths are in halves of the shorter side. */
function paintBuilding(
  ctx: Context2D,
  look: StructureLook,
  { x, y }: Point,
  style: PlayerStyle,
  pixel: number,
) {
  ctx.fillStyle = "#00000055";
  ctx.fillRect(0.12 - x, 0.12 - y, 2 * x - 0.02, 2 * y - 0.02);
  paintPart(ctx, rectangle(x - 0.06, y - 0.06), WALL, pixel * 0.5);
  ctx.fillStyle = IRON;
  for (const left of [0.06 - x, x - 0.4])
    for (const top of [0.06 - y, y - 0.4]) ctx.fillRect(left, top, 0.34, 0.34);
  const [across, down] = [2 * x - 1, 2 * y - 1];
  const roof =
    look.emblem === "turret"
      ? round(0.76)
      : `M${0.5 - x} ${0.22 - y}h${across}l.28.28v${down}l-.28.28h${-across}l-.28-.28v${-down}Z`;
  paintPlayerStyle(ctx, new Path2D(roof), style, pixel, 0.07);
  if (look.emblem !== "turret") paintPart(ctx, round(0.52), "#2a313b", pixel * 0.5);
  paintEmblem(ctx, look, style, pixel);
}

/** Only a gate can be `open`. */
export function structureArt(look: StructureLook, style: PlayerStyle, open: boolean): Art {
  return (ctx, pixel) => {
    const { x, y } = look.half,
      shorter = Math.min(x, y),
      half = { x: x / shorter, y: y / shorter };
    ctx.scale(1 / STRUCTURE_ART_SCALE, 1 / STRUCTURE_ART_SCALE);
    if (look.deposit) {
      ctx.scale(x, y);
      return paintDeposit(ctx, look.deposit, pixel);
    }
    if (pixel >= 0.125 && !open)
      return paintPlayerStyle(ctx, new Path2D(rectangle(0.9 * x, 0.9 * y)), style, pixel * 0.7);
    ctx.scale(shorter, shorter);
    if (look.emblem === "gate") paintGate(ctx, half, style, pixel / shorter, open);
    else paintBuilding(ctx, look, half, style, pixel / shorter);
  };
}
