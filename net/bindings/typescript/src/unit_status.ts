// The columns in which the engine tells of a unit. In each, 0 is the usual value.
import { CELL } from "./protocol.ts";
import type { UnitStatus, UnitType } from "./types.ts";

export const FACING = 0;
const [FLAGS, SPEED, SIGHT, DETECTION, CARRIER, OPEN_TO] = [1, 2, 3, 4, 5, 6];
export const STATUS_COLUMNS = 7;
const [CLOAKED, FROZEN, STOWED] = [1, 2, 4];

/** The facing column holds 1 + an angle in 256ths of a turn. */
export const angleOf = (facing: number): number => ((((facing - 1) << 24) >> 24) * Math.PI) / 128;

/** Reads the row that starts at `words[row]`. */
export function readStatus(words: Int32Array, row: number, type: UnitType): UnitStatus {
  const [flags, speed, sight] = [words[row + FLAGS], words[row + SPEED], words[row + SIGHT]],
    carrier = words[row + CARRIER];
  return {
    cloaked: (flags & CLOAKED) !== 0,
    frozen: (flags & FROZEN) !== 0,
    stowed: (flags & STOWED) !== 0,
    speed: speed === 0 ? type.speed : speed / CELL,
    sight: sight === 0 ? type.sight : (sight - 1) / CELL,
    detection: words[row + DETECTION] / CELL,
    carrier: carrier === 0 ? undefined : (carrier - 1) >>> 0,
    openTo: words[row + OPEN_TO] >>> 0,
  };
}
