import type { Action } from "../input/actions.ts";
import { icon } from "./dom.ts";

const ICONS: Partial<Record<NonNullable<Action["order"]>, string>> = {
  move: "M3 12H20M14 6L20 12L14 18",
  attack_move: "M12 2V8M12 16V22M2 12H8M16 12H22M19 12A7 7 0 1 0 5 12A7 7 0 1 0 19 12",
  stop: "M6 6H18V18H6Z",
  hold: "M12 3L20 6V12Q20 18 12 21Q4 18 4 12V6Z",
  patrol: "M4 8H20L16 4M20 16H4L8 20",
  formation: "M4 10L12 4L20 10M4 16L12 10L20 16M4 22L12 16L20 22",
  follow: "M2 12H11M7 8L11 12L7 16M22 12A3.5 3.5 0 1 0 15 12A3.5 3.5 0 1 0 22 12",
  rally: "M6 21V3L19 8L6 13",
  cancel: "M5 5L19 19M19 5L5 19",
  research: "M9 3H15M10 3V9L4.5 20H19.5L14 9V3M7.5 15H16.5",
  ability: "M13 2L5 14H11L10 22L19 9H13Z",
  gather: "M5 21L16 6M13 3Q20 4 21 11L15 8Z",
  board: "M4 12V20H20V12M12 3V15M8 11L12 15L16 11",
  unload: "M4 12V20H20V12M12 15V3M8 7L12 3L16 7",
  lock: "M5 11H19V21H5ZM8 11V7A4 4 0 0 1 16 7V11",
  unlock: "M5 11H19V21H5ZM8 11V6A4 4 0 0 1 16 5",
};
const OTHER_ICON = "M12 3L21 12L12 21L3 12Z";

export function orderIcon(order: Action["order"], pixels: number): HTMLCanvasElement {
  return icon((order && ICONS[order]) ?? OTHER_ICON, pixels);
}
