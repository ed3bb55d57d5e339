import type { Client } from "tickmarch";

import { CELL, type Effect } from "../wire.ts";
import type { Reveal } from "./sight.ts";

// A hidden tab syncs seldom, and has no use for more.
const MAX_WAITING = 4096;

/** Keeps the effects that arrive until the next sync, and the reveals for as long as they last. */
export class EffectInbox {
  private waiting: Effect[] = [];
  private reveals: (Reveal & { until: number })[] = [];

  constructor(client: Client) {
    client.on("effects", (effects) => {
      for (const effect of effects) {
        if (this.waiting.length < MAX_WAITING) this.waiting.push(effect);
        // A spectator gets every team's reveals, and is not told whose each is.
        if (effect.own || effect.name !== "reveal" || client.player === 0) continue;
        const { from, values, tick, ticks } = effect;
        this.reveals.push({ ...from, radius: values[0] / CELL, until: tick + ticks });
      }
    });
  }

  take(): Effect[] {
    return this.waiting.splice(0);
  }

  revealsAt(tick: number): Reveal[] {
    return (this.reveals = this.reveals.filter(({ until }) => tick <= until));
  }
}
