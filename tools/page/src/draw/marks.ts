// Small pieces of art that are not units.
import type { Art } from "./atlas.ts";
import { circle, GOLD, INK } from "./palette.ts";

export function swatch(colour: string): Art {
  return (pen) => {
    pen.fillStyle = colour;
    pen.fillRect(-1, -1, 2, 2);
  };
}

function ring(colour: string, dash: number[]): Art {
  return (pen, pixel) => {
    const path = circle(0, 0, 1 - pixel * 2);
    pen.fillStyle = `${colour}28`;
    pen.fill(path);
    pen.setLineDash(dash);
    pen.lineCap = "butt";
    pen.lineWidth = Math.max(0.07, pixel * 1.8);
    pen.strokeStyle = colour;
    pen.stroke(path);
  };
}

function glow(...stops: string[]): Art {
  return (pen) => {
    const gradient = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    stops.forEach((colour, index) => gradient.addColorStop(index / (stops.length - 1), colour));
    pen.fillStyle = gradient;
    pen.fillRect(-1, -1, 2, 2);
  };
}

export const RING = ring("#ffffff", []);
export const FOREIGN_RING = ring("#ffd84d", [0.3, 0.2]);
export const SHADOW = glow("#00000080", "#00000060", "#00000000");
export const SCORCH = glow("#14100cd0", "#14100c90", "#14100c00");
export const FLASH = glow("#ffffff", "#fff2a8", "#ff9a1fb0", "#ff5c3300");
export const SHELL = glow("#ffffff", "#ffe27a", "#ff9a1f00");

export const BRACKETS: Art = (pen, pixel) => {
  pen.strokeStyle = "#fff";
  pen.lineWidth = pixel * 2.5;
  pen.scale(0.95, 0.95);
  pen.stroke(new Path2D("M-1-.6V-1H-.6M.6-1H1V-.6M1 .6V1H.6M-.6 1H-1V.6"));
};

export const NUGGET: Art = (pen) => {
  const path = new Path2D("M0-.8L.8 0L0 .8L-.8 0Z");
  pen.strokeStyle = INK;
  pen.lineWidth = 0.35;
  pen.stroke(path);
  pen.fillStyle = GOLD;
  pen.fill(path);
};

export const SCAFFOLD: Art = (pen) => {
  pen.strokeStyle = "#ffd84db0";
  pen.lineWidth = 0.04;
  pen.stroke(new Path2D("M-.96-.96H.96V.96H-.96ZM-.96-.96L.96.96M.96-.96L-.96.96"));
};
