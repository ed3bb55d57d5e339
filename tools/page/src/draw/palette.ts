// Colour tells players apart, and a pattern tells teams apart, so that hue is never the only clue.
import type { Context2D } from "./painter.ts";

export const VOID = "#0a0d12";
export const INK = "#10141a";
export const STEEL = "#d5dbe0";
export const IRON = "#39414c";
export const GOLD = "#ffd84d";
export const GOOD = "#8dffc8";
export const BAD = "#ff6a4d";

// Chosen for dark terrain. The first few of each list follow Okabe and Ito's colour-blind palette.
const COOL = [
  "#5cc2ff",
  "#1fd6a0",
  "#5f82ff",
  "#f2f2f2",
  "#b58cff",
  "#7df0e8",
  "#9fb3c8",
  "#4fb34f",
];
const WARM = [
  "#ff9a1f",
  "#f08cc6",
  "#f7ea48",
  "#ff5c33",
  "#c98f5e",
  "#ff4f8b",
  "#ffc9a3",
  "#b8f05a",
];

// For the sides that have no seat.
const SEATLESS = ["#e8483f", "#c06be8", "#c9c27a", "#a9806a"];

const PATTERNS = ["solid", "hollow", "striped", "halved", "dotted", "checked"] as const;

export interface PlayerStyle {
  colour: string;
  pattern: (typeof PATTERNS)[number];
}

export const NEUTRAL_STYLE: PlayerStyle = { colour: "#b9b2a3", pattern: "solid" };

/** The first team is cool and a second is warm, unless there are more. */
function colourOf(player: number, teams: number[]): string {
  const team = teams[player - 1],
    allies = (among: number[]) => among.filter((other) => other === team).length;
  if (new Set(teams).size <= 2 && allies(teams) > 0 && allies(teams) <= COOL.length) {
    return (team === teams[0] ? COOL : WARM)[allies(teams.slice(0, player - 1))];
  }
  return (player % 2 === 1 ? COOL : WARM)[((player - 1) >> 1) % COOL.length];
}

/**
 * `teams` are those of the seats, from player 1's. Only the viewer's team (for a spectator, player
 * 1's) is solid.
 */
export function playerStyleOf(player: number, teams: number[], viewer: number): PlayerStyle {
  const teamOf = (someone: number) => teams.at(someone - 1) ?? someone;
  const team = teamOf(player),
    home = teamOf(viewer || 1);
  const rank = team < home ? team - 1 : team - 2;
  return {
    colour: colourOf(player, teams),
    pattern: team === home ? "solid" : foreignPattern(Math.max(0, rank)),
  };
}

/** For the mode's side of that index. Its pattern follows those of the seats' other teams. */
export function sideStyleOf(side: number, teams: number[]): PlayerStyle {
  const rank = Math.max(0, new Set(teams).size - 1) + side;
  return { colour: SEATLESS[side % SEATLESS.length], pattern: foreignPattern(rank) };
}

const foreignPattern = (rank: number) => PATTERNS[1 + (rank % (PATTERNS.length - 1))];

/** Fills and outlines a shape that lies within -1 to 1. */
export function paintPlayerStyle(
  ctx: Context2D,
  shape: Path2D,
  style: PlayerStyle,
  pixel: number,
  rim = 0.24,
): void {
  ctx.strokeStyle = INK;
  ctx.lineWidth = Math.max(rim * 0.8, pixel * 2.2);
  ctx.stroke(shape);
  ctx.fillStyle = style.pattern === "hollow" ? "#1c1512" : style.colour;
  ctx.fill(shape);
  ctx.save();
  ctx.clip(shape);
  ctx.fillStyle = INK;
  if (style.pattern === "striped") {
    for (const x of [-0.7, -0.1, 0.5]) ctx.fillRect(x - 0.04, -2, 0.28, 4);
  } else if (style.pattern === "halved") {
    ctx.fillRect(-2, 0, 4, 2);
  } else if (style.pattern === "checked") {
    ctx.fillRect(-2, -2, 2, 2);
    ctx.fillRect(0, 0, 2, 2);
  } else if (style.pattern === "dotted") {
    for (const x of [-0.3, 0.3]) for (const y of [-0.3, 0.3]) ctx.fill(circle(x, y, 0.2));
  }
  const solid = style.pattern === "solid";
  ctx.strokeStyle = solid ? "#ffffff70" : style.colour;
  ctx.lineWidth = solid
    ? rim * 0.8
    : Math.max(rim * (style.pattern === "hollow" ? 2 : 1), pixel * 2);
  ctx.stroke(shape);
  ctx.restore();
}

export function circle(x: number, y: number, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
