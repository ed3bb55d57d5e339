import type { Units } from "./units.ts";

// The oldest frames are dropped beyond this many headings in all.
const MAX_HEADINGS = 1_000_000;
const MAX_FRAMES = 2000;

/**
 * How the units faced in a replay's latest frames. A replay records that only for a unit that was
 * turned: any other faces the way that it last moved. So a step back needs this to show what was
 * shown on the way forward.
 */
export class HeadingHistory {
  private frames: { tick: number; ids: Uint32Array; headings: Float64Array }[] = [];
  private count = 0;

  constructor(private readonly units: Units) {}

  clear(): void {
    this.frames = [];
    this.count = 0;
  }

  record(tick: number): void {
    const { list } = this.units;
    const frame = {
      tick,
      ids: new Uint32Array(list.length),
      headings: new Float64Array(list.length),
    };
    list.forEach((unit, index) => {
      frame.ids[index] = unit.id;
      frame.headings[index] = unit.wantedHeading;
    });
    this.frames.push(frame);
    this.count += list.length;
    while (this.count > MAX_HEADINGS || this.frames.length > MAX_FRAMES)
      this.count -= this.frames.shift()?.ids.length ?? 0;
  }

  /** Turns the units as they were at an earlier tick, to which they have just `moved` or not. */
  rewind(tick: number, moved: boolean): void {
    const { units, frames } = this;
    while ((frames.at(-1)?.tick ?? -1) > tick) this.count -= frames.pop()?.ids.length ?? 0;
    const frame = frames.at(-1);
    if (frame) {
      frame.ids.forEach((id, index) => units.byId.get(id)?.turnAtOnce(frame.headings[index]));
      return;
    }
    if (!moved) return;
    // This tick has not been shown, so the best guess is that each unit faces where it goes next.
    for (const unit of units.list) {
      if (unit.course !== undefined && unit.facing === undefined && !units.targetOf(unit))
        unit.turnAtOnce(unit.course + Math.PI);
    }
  }
}
