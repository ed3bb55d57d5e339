// Art for everything but units: selection rings, shadows, explosions and solid colours.
import type { Art } from "./sprite_atlas.ts";
import { circle, GOLD, INK } from "./palette.ts";

export function swatch(colour: string): Art {
  return (ctx) => {
    ctx.fillStyle = colour;
    ctx.fillRect(-1, -1, 2, 2);
  };
}

function ring(colour: string, dash: number[]): Art {
  return (ctx, pixel) => {
    const path = circle(0, 0, 1 - pixel * 2);
    ctx.fillStyle = `${colour}28`;
    ctx.fill(path);
    ctx.setLineDash(dash);
    ctx.lineCap = "butt";
    ctx.lineWidth = Math.max(0.07, pixel * 1.8);
    ctx.strokeStyle = colour;
    ctx.stroke(path);
  };
}

function glow(...stops: string[]): Art {
  return (ctx) => {
    const gradient = ctx.createRadialGradient(0, 0, 0, 0, 0, 1);
    stops.forEach((colour, index) => gradient.addColorStop(index / (stops.length - 1), colour));
    ctx.fillStyle = gradient;
    ctx.fillRect(-1, -1, 2, 2);
  };
}

export const RING = ring("#ffffff", []);
export const FOREIGN_RING = ring("#ffd84d", [0.3, 0.2]);
export const SHADOW = glow("#00000080", "#00000060", "#00000000");
export const SCORCH = glow("#14100cd0", "#14100c90", "#14100c00");
export const FLASH = glow("#ffffff", "#fff2a8", "#ff9a1fb0", "#ff5c3300");
export const SHELL = glow("#ffffff", "#ffe27a", "#ff9a1f00");

export const BRACKETS: Art = (ctx, pixel) => {
  ctx.strokeStyle = "#fff";
  ctx.lineWidth = pixel * 2.5;
  ctx.scale(0.95, 0.95);
  ctx.stroke(new Path2D("M-1-.6V-1H-.6M.6-1H1V-.6M1 .6V1H.6M-.6 1H-1V.6"));
};

export const NUGGET: Art = (ctx) => {
  const path = new Path2D("M0-.8L.8 0L0 .8L-.8 0Z");
  ctx.strokeStyle = INK;
  ctx.lineWidth = 0.35;
  ctx.stroke(path);
  ctx.fillStyle = GOLD;
  ctx.fill(path);
};

export const SCAFFOLD: Art = (ctx) => {
  ctx.strokeStyle = "#ffd84db0";
  ctx.lineWidth = 0.04;
  ctx.stroke(new Path2D("M-.96-.96H.96V.96H-.96ZM-.96-.96L.96.96M.96-.96L-.96.96"));
};
