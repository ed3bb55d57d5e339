// Each resource has a colour and a shape, by its name if that is a usual one, and else by its place.
import { GOLD, INK } from "./palette.ts";
import type { Art } from "./sprite_atlas.ts";

export interface ResourceLook {
  colour: string;
  /** The side of a deposit that is in shadow. */
  shade: string;
  icon: Art;
}

function look(colour: string, shade: string, outline: string): ResourceLook {
  const icon: Art = (ctx) => {
    const path = new Path2D(outline);
    ctx.strokeStyle = INK;
    ctx.lineWidth = 0.35;
    ctx.stroke(path);
    ctx.fillStyle = colour;
    ctx.fill(path);
  };
  return { colour, shade, icon };
}

const LOOKS = new Map([
  ["gold", look(GOLD, "#c98f12", "M0-.8L.8 0L0 .8L-.8 0Z")],
  ["wood", look("#d99a5b", "#8a5a2b", "M-.8.35L.45-.75L.8-.35L-.45.75Z")],
  ["crystal", look("#8be9ff", "#3d8fd1", "M0-.82L.45-.35V.4L0 .82L-.45.4V-.35Z")],
  ["stone", look("#c3c8cf", "#767d88", "M-.7-.55H.7V.55H-.7Z")],
  ["food", look("#ff8f8f", "#c24b55", "M.7 0A.7.7 0 1 0-.7 0A.7.7 0 1 0 .7 0Z")],
  ["gas", look("#8df06a", "#3f9b3a", "M0-.75L.78.65H-.78Z")],
  ["oil", look("#c59bff", "#7a4fc0", "M0-.8Q1.2.75 0 .78Q-1.2.75 0-.8Z")],
  ["iron", look("#f2f2f2", "#9aa3ad", "M-.45-.5H.45L.8.5H-.8Z")],
]);

/** One for each of the names. */
export function resourceLooks(names: string[]): ResourceLook[] {
  const spare = [...LOOKS].filter(([name]) => !names.includes(name)).map(([, one]) => one);
  return names.map((name) => LOOKS.get(name) ?? spare.shift() ?? look(GOLD, GOLD, ""));
}
