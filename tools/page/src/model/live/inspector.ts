import type * as sdk from "tickmarch";

import type { Inspection, SyncRequest, Traffic } from "../wire.ts";

const INSPECT_EVERY_MS = 200;
const MAX_TRAFFIC_TILES = 2048;

/** Keeps asking a server with `--debug` for what the debug view shows. */
export class Inspector {
  inspection: Inspection | null = null;
  traffic: Traffic = { truncated: false, tiles: [] };
  private askAt = 0;
  private asked: number | undefined;
  /** The last unit that the server would not tell about, such as an enemy. */
  private refused: number | undefined;

  constructor(private readonly client: sdk.Client) {
    client.on("inspected", (answer) => this.take(answer));
    client.on("refused", ({ request }) => {
      if (request === "inspect") this.refused = this.asked;
    });
  }

  update({ debug, unit, team, traffic, camera }: SyncRequest): void {
    const { client } = this,
      now = performance.now();
    if (!debug || !client.lobby?.debug) this.inspection = null;
    else if (now >= this.askAt && client.state === "joined") {
      this.askAt = now + INSPECT_EVERY_MS;
      this.asked = unit === this.refused ? undefined : unit;
      client.request({
        kind: "inspect",
        team,
        unit: this.asked,
        traffic: traffic ? camera : undefined,
      });
    }
  }

  private take({ oldestWaitTicks, unit, traffic, ...rest }: sdk.Inspection): void {
    this.inspection = { ...rest, oldestWait: oldestWaitTicks, unit: unit ?? -1 };
    this.traffic = {
      truncated: traffic.length >= MAX_TRAFFIC_TILES,
      tiles: traffic.map(({ x, y, side, fill, forwardX, forwardY, firstTick }) => [
        x,
        y,
        side,
        fill,
        forwardX,
        forwardY,
        firstTick,
      ]),
    };
  }
}
