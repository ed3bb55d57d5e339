// Each kind of ground has a brightness and a texture of its own, as well as a colour.
import type { Terrain } from "../model/terrain.ts";
import type { Context2D } from "./painter.ts";

interface Layer {
  covers: (ground: number) => boolean;
  colour: string;
  edge?: string;
  /** Shown below the layer's lower edges, which makes it look raised. */
  face?: string;
  /** Decorations. Each is drawn around the centre of a unit cell, in `share` of the cells. */
  marks: { path: string; colour: string; share: number; filled?: boolean }[];
}

const oneOf = (symbols: string) => (ground: number) =>
  symbols.includes(String.fromCharCode(ground));
const disc = (x: number, y: number, r: number): string =>
  `M${x + r} ${y}a${r} ${r} 0 1 0 ${-2 * r} 0a${r} ${r} 0 1 0 ${2 * r} 0`;

const PLAIN: Layer = {
  covers: oneOf(".G"),
  colour: "#59724a",
  marks: [
    { path: disc(0, 0, 0.95), colour: "#ffffff06", share: 0.22, filled: true },
    { path: "M-.12.08l-.05-.16M0 .08v-.22M.12.08l.05-.16", colour: "#6f8a5b", share: 0.1 },
  ],
};

// Later ones lie on top.
const LAYERS: Layer[] = [
  {
    covers: oneOf("23456789"),
    colour: "#7d7358",
    edge: "#6a6b4d",
    marks: [
      {
        path: disc(-0.2, 0, 0.06) + disc(0.2, 0.2, 0.06) + disc(0.1, -0.22, 0.06),
        colour: "#4f4836",
        share: 1,
        filled: true,
      },
    ],
  },
  {
    covers: oneOf("S"),
    colour: "#465340",
    edge: "#4e6244",
    marks: [
      {
        path: "M-.3.15h.6M-.14.15l-.06-.25M0 .15v-.36M.14.15l.06-.25",
        colour: "#8a9a66",
        share: 0.5,
      },
    ],
  },
  {
    covers: oneOf("W"),
    colour: "#27587f",
    edge: "#8fb9bd",
    marks: [{ path: "M-.4 0q.1-.14.2 0t.2 0t.2 0t.2 0", colour: "#4f88b0", share: 0.3 }],
  },
  {
    covers: oneOf("H"),
    colour: "#94905f",
    edge: "#b3ad79",
    face: "#55502f",
    marks: [{ path: "M-.28.12q.28-.42.56 0", colour: "#726e43", share: 0.3 }],
  },
  {
    covers: oneOf("T"),
    colour: "#22391f",
    marks: [
      { path: disc(0.1, 0.14, 0.6), colour: "#152615", share: 1, filled: true },
      { path: disc(0, 0, 0.52), colour: "#2c5230", share: 1, filled: true },
      { path: disc(-0.12, -0.14, 0.28), colour: "#3f6b3c", share: 1, filled: true },
    ],
  },
  {
    covers: (ground) => ground < 128 && !oneOf(".GSWHT23456789")(ground),
    colour: "#3f434c",
    edge: "#757b87",
    face: "#1b1e24",
    marks: [
      { path: "M-.36.24L-.04-.3L.36.24Z", colour: "#30333b", share: 0.35, filled: true },
      { path: "M-.36.24L-.04-.3L.02.24Z", colour: "#565b66", share: 0.35, filled: true },
    ],
  },
];
const BUILT = "#857d73";

/** Which of LAYERS each value of a cell is in, or -1. */
const LAYER_OF = Int8Array.from({ length: 256 }, (_, ground) =>
  LAYERS.findIndex((layer) => layer.covers(ground & 127)),
);

export function groundColour(ground: number): string {
  return ground >= 128
    ? BUILT
    : LAYER_OF[ground] < 0
      ? PLAIN.colour
      : LAYERS[LAYER_OF[ground]].colour;
}

/** A hash of the position, from 0 to 1. */
function noise(x: number, y: number, salt: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

interface Square {
  left: number;
  top: number;
  side: number;
}

const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** Marching squares between the cells' centres, which turns stairs into slopes. */
function trace({ left, top, side }: Square, inside: (x: number, y: number) => boolean) {
  const area = new Path2D(),
    edge = new Path2D();
  for (let y = top - 2; y <= top + side; ++y) {
    let run = 0;
    for (let x = left - 2; x <= left + side + 1; ++x) {
      const filled = [inside(x, y), inside(x + 1, y), inside(x + 1, y + 1), inside(x, y + 1)];
      if (!filled.includes(false) && x <= left + side) {
        ++run;
        continue;
      }
      if (run > 0) area.rect(x - run + 0.5, y + 0.5, run, 1);
      run = 0;
      const points: [number, number, boolean][] = [];
      CORNERS.forEach(([across, down], corner) => {
        const next = (corner + 1) % 4;
        if (filled[corner]) points.push([x + 0.5 + across, y + 0.5 + down, false]);
        if (filled[corner] === filled[next]) return;
        points.push([
          x + 0.5 + (across + CORNERS[next][0]) / 2,
          y + 0.5 + (down + CORNERS[next][1]) / 2,
          filled[corner],
        ]);
      });
      points.forEach(([px, py, leaves], index) => {
        if (index === 0) area.moveTo(px, py);
        else area.lineTo(px, py);
        if (!leaves) return;
        const [toX, toY] = points[(index + 1) % points.length];
        edge.moveTo(px, py);
        edge.lineTo(toX, toY);
      });
    }
  }
  return { area, edge };
}

function scatter(
  ctx: Context2D,
  { left, top, side }: Square,
  layer: Layer,
  inside: (x: number, y: number) => boolean,
): void {
  ctx.lineWidth = 0.06;
  for (const mark of layer.marks) {
    const shape = new Path2D(mark.path);
    ctx.fillStyle = ctx.strokeStyle = mark.colour;
    for (let y = top - 1; y <= top + side; ++y) {
      for (let x = left - 1; x <= left + side; ++x) {
        if (!inside(x, y) || noise(x, y, mark.share * 100) > mark.share) continue;
        const atX = x + 0.35 + noise(x, y, 1) * 0.3,
          atY = y + 0.35 + noise(x, y, 2) * 0.3;
        ctx.translate(atX, atY);
        if (mark.filled) ctx.fill(shape);
        else ctx.stroke(shape);
        ctx.translate(-atX, -atY);
      }
    }
  }
}

/** Paints a square of cells at `scale` pixels each. */
export function paintTerrain(
  ctx: Context2D,
  terrain: Terrain,
  square: Square,
  scale: number,
): void {
  const { left, top, side } = square;
  ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  ctx.lineCap = ctx.lineJoin = "round";
  ctx.fillStyle = PLAIN.colour;
  ctx.fillRect(left, top, side, side);
  const present = new Set<number>(),
    built = new Path2D();
  for (let y = top - 2; y < top + side + 2; ++y) {
    for (let x = left - 2; x < left + side + 2; ++x) {
      present.add(LAYER_OF[terrain.at(x, y)]);
      if (terrain.at(x, y) >= 128) built.rect(x + 0.05, y + 0.05, 0.9, 0.9);
    }
  }
  const within = (index: number) => (x: number, y: number) => LAYER_OF[terrain.at(x, y)] === index;
  if (scale >= 16) scatter(ctx, square, PLAIN, within(-1));
  LAYERS.forEach((layer, index) => {
    if (!present.has(index)) return;
    const inside = within(index);
    const { area, edge } = trace(square, inside);
    if (layer.face) {
      ctx.translate(0.08, 0.34);
      ctx.fillStyle = layer.face;
      ctx.fill(area);
      ctx.translate(-0.08, -0.34);
    }
    ctx.fillStyle = layer.colour;
    ctx.fill(area);
    ctx.strokeStyle = layer.edge ?? layer.colour;
    ctx.lineWidth = 0.12;
    ctx.stroke(edge);
    if (scale >= 8) scatter(ctx, square, layer, inside);
  });
  ctx.strokeStyle = "#2b2824";
  ctx.lineWidth = 0.12;
  ctx.stroke(built);
  ctx.fillStyle = BUILT;
  ctx.fill(built);
}
