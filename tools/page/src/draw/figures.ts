// The look of each kind of unit, from above and facing right. The body's radius is 1.
import type { Art } from "./atlas.ts";
import type { Pen } from "./painter.ts";
import { circle, GOLD, INK, IRON, type Livery, paintLivery, STEEL } from "./palette.ts";

/** How far a figure's art reaches, in radii. */
export const FIGURE_REACH = 1.6;
/** The same for a structure, in halves of its side. */
export const STRUCTURE_REACH = 1.12;

interface Figure {
  under?: string;
  body: string;
  over?: string;
}

const round = (r: number, x = 0): string =>
  `M${x + r} 0A${r} ${r} 0 1 0 ${x - r} 0A${r} ${r} 0 1 0 ${x + r} 0Z`;

const FIGURES = {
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
} satisfies Record<string, Figure>;

// For types of which only the size is known.
const PLAIN_BODIES = [
  "M1.15 0L.62.62A.88.88 0 1 1 .62-.62Z",
  "M-.8-.8H.6L1.05 0L.6.8H-.8Z",
  "M1.2 0L-.8 1V-1Z",
  "M1.2 0L0 .95L-1 0L0-.95Z",
  "M1.2 0L.4.45L.35 1.05L-.25.65L-.95.7L-.65 0L-.95-.7L-.25-.65L.35-1.05L.4-.45Z",
  "M1.15 0L.8.4H.4V1H-.4V.4H-1V-.4H-.4V-1H.4V-.4H.8Z",
];

export type FigureName = keyof typeof FIGURES;

export interface Look {
  /** A number picks one of the plain shapes. */
  figure: FigureName | number;
  /** Tells apart types that have the same figure. */
  pips: number;
  emblem?: "deposit" | "star" | "turret" | "trainee" | "house" | "letter";
  letter: string;
}

function paintPart(pen: Pen, path: string | undefined, colour: string, pixel: number): void {
  if (path === undefined) return;
  const shape = new Path2D(path);
  pen.strokeStyle = INK;
  pen.lineWidth = Math.max(0.13, pixel * 1.2);
  pen.stroke(shape);
  pen.fillStyle = colour;
  pen.fill(shape);
}

function paintFigure(pen: Pen, look: Look, livery: Livery, pixel: number): void {
  const figure: Figure =
    typeof look.figure === "number"
      ? { body: PLAIN_BODIES[look.figure % PLAIN_BODIES.length] }
      : FIGURES[look.figure];
  paintPart(pen, figure.under, look.figure === "heavy" ? IRON : STEEL, pixel);
  paintLivery(pen, new Path2D(figure.body), livery, pixel);
  paintPart(pen, figure.over, STEEL, pixel);
  for (let pip = 0; pip < Math.min(look.pips, 3); ++pip) {
    paintPart(pen, round(0.14, -0.45 + pip * 0.4), "#fff", pixel);
  }
}

export function figureArt(look: Look, livery: Livery): Art {
  return (pen, pixel) => {
    // A speck has room for a mark of its team and no more.
    if (pixel >= 0.25) return paintLivery(pen, circle(0, 0, 0.78), livery, pixel * 0.55, 0.3);
    pen.scale(1 / FIGURE_REACH, 1 / FIGURE_REACH);
    paintFigure(pen, look, livery, pixel * FIGURE_REACH);
  };
}

function paintDeposit(pen: Pen, pixel: number): void {
  pen.fillStyle = "#3b3527";
  pen.fill(new Path2D("M-.95-.4L-.5-.92L.45-.95L.96-.35L.92.55L.4.96L-.55.92L-.96.4Z"));
  for (const [x, y, size] of [
    [-0.42, -0.3, 0.5],
    [0.4, -0.25, 0.58],
    [-0.05, 0.38, 0.56],
  ]) {
    pen.save();
    pen.translate(x, y);
    pen.scale(size, size);
    paintPart(pen, "M0-1.1L.75-.3L.55.8H-.55L-.75-.3Z", GOLD, pixel / size);
    pen.fillStyle = "#c98f12";
    pen.fill(new Path2D("M0-1.1L.75-.3L.55.8H.1L.2-.2Z"));
    pen.fillStyle = "#fff8d0";
    pen.fill(new Path2D("M0-1.1L-.75-.3L-.2-.25Z"));
    pen.restore();
  }
}

function paintEmblem(pen: Pen, look: Look, livery: Livery, pixel: number): void {
  if (look.emblem === "star") {
    paintPart(
      pen,
      "M0-.46L.12-.14L.45-.13L.19.08L.28.4L0 .22L-.28.4L-.19.08L-.45-.13L-.12-.14Z",
      "#fff",
      pixel,
    );
  } else if (look.emblem === "house") {
    paintPart(pen, "M0-.4L.42 0H.27V.32H.08V.08H-.08V.32H-.27V0H-.42Z", "#fff", pixel);
  } else if (look.emblem === "turret") {
    pen.rotate(-Math.PI / 4);
    paintPart(pen, `${round(0.36)}M.3-.2H1V-.06H.3ZM.3.2H1V.06H.3Z`, STEEL, pixel);
  } else if (look.emblem === "trainee" && look.figure === "melee") {
    // From above, a shield alone looks like nothing.
    for (const turn of [-Math.PI / 4, Math.PI / 2]) {
      pen.rotate(turn);
      paintPart(
        pen,
        "M0-.5L.07-.38V.18H.18V.27H.05V.46H-.05V.27H-.18V.18H-.07V-.38Z",
        "#fff",
        pixel,
      );
    }
  } else if (look.emblem === "trainee") {
    pen.rotate(-Math.PI / 2);
    pen.scale(0.33, 0.33);
    paintFigure(pen, look, { ...livery, colour: "#fff", pattern: "solid" }, pixel / 0.33);
  } else {
    pen.scale(0.01, 0.01);
    pen.font = "bold 72px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillStyle = "#fff";
    pen.fillText(look.letter, 0, 26);
  }
}

export function structureArt(look: Look, livery: Livery): Art {
  return (pen, pixel) => {
    pen.scale(1 / STRUCTURE_REACH, 1 / STRUCTURE_REACH);
    if (look.emblem === "deposit") return paintDeposit(pen, pixel);
    if (pixel >= 0.125)
      return paintLivery(pen, new Path2D("M-.9-.9H.9V.9H-.9Z"), livery, pixel * 0.7);
    pen.fillStyle = "#00000055";
    pen.fillRect(-0.88, -0.88, 1.98, 1.98);
    paintPart(pen, "M-.94-.94H.94V.94H-.94Z", "#69727e", pixel * 0.5);
    pen.fillStyle = IRON;
    for (const x of [-0.94, 0.6]) for (const y of [-0.94, 0.6]) pen.fillRect(x, y, 0.34, 0.34);
    const roof =
      look.emblem === "turret" ? round(0.76) : "M-.5-.78H.5L.78-.5V.5L.5.78H-.5L-.78.5V-.5Z";
    paintLivery(pen, new Path2D(roof), livery, pixel, 0.07);
    if (look.emblem !== "turret") paintPart(pen, round(0.52), "#2a313b", pixel * 0.5);
    paintEmblem(pen, look, livery, pixel);
  };
}

export function badgeArt(livery: Livery): Art {
  return (pen, pixel) => paintLivery(pen, circle(0, 0, 0.85), livery, pixel, 0.2);
}
