// The picture behind a replay's slider: a lane of marks for each player, so that none hides
// another's, and under them a lane for the losses and the server's marks.
import { resizeCanvas, contextOf } from "../draw/painter.ts";
import { INK } from "../draw/palette.ts";
import { titleOf } from "../model/catalog.ts";
import { clamp } from "../model/geometry.ts";
import type { Replay } from "../model/wire.ts";
import type { Scene } from "../session.ts";

const LOSSES_HEIGHT = 14;
const MARK_PIXELS = 7;
const MAX_MARKS_NAMED = 8;
// For a lane of 12 pixels, about its middle.
const SHAPES = new Map([
  ["chat", "M-4 0A4 4 0 1 0 4 0A4 4 0 1 0-4 0"],
  ["attacked", "M0-5L4.5 4H-4.5Z"],
  ["built", "M-3-3H3V3H-3Z"],
]);
const OTHER_SHAPE = "M0-5L4 0L0 5L-4 0Z";

export class TimelineTrack {
  readonly laneHeight: number;
  readonly height: number;
  private readonly players: number;
  private readonly marks: Replay["marks"];

  constructor(
    private readonly replay: Replay,
    readonly scene: Scene,
  ) {
    this.players = scene.game.seats.length;
    this.laneHeight = clamp(Math.floor(80 / this.players), 7, 13);
    this.height = this.players * this.laneHeight + LOSSES_HEIGHT;
    this.marks = replay.marks.filter(({ kind }) => kind !== "trained");
  }

  paint(canvas: HTMLCanvasElement): void {
    const { replay, height, laneHeight } = this,
      ctx = contextOf(canvas),
      width = canvas.clientWidth;
    resizeCanvas(canvas, width, height, devicePixelRatio);
    ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    ctx.clearRect(0, 0, width, height);
    const xOf = (tick: number) => Math.min(1, tick / Math.max(1, replay.lastTick)) * width;

    ctx.fillStyle = "#ffffff0d";
    for (let lane = 0; lane < this.players; ++lane)
      ctx.fillRect(0, lane * laneHeight, width, laneHeight - 1);
    ctx.fillStyle = "#93a1b266";
    for (const [first, last] of replay.missing) {
      for (let x = xOf(first); x < xOf(last + 1); x += 4) ctx.fillRect(x, 0, 2, height);
    }
    const losses = new Array<number>(Math.ceil(width / 3) + 1).fill(0);
    for (const { tick, removed } of replay.moments) losses[Math.floor(xOf(tick) / 3)] += removed;
    const most = Math.max(4, ...losses);
    ctx.fillStyle = "#ff6a4d99";
    losses.forEach((count, index) =>
      ctx.fillRect(index * 3, height, 2, -LOSSES_HEIGHT * Math.sqrt(count / most)),
    );

    const lastX = new Map<string, number>();
    ctx.strokeStyle = INK;
    for (const { tick, kind, player } of this.marks) {
      const x = clamp(xOf(tick), 3, width - 3),
        key = `${player} ${kind}`;
      if (x - (lastX.get(key) ?? -Infinity) < MARK_PIXELS) continue;
      lastX.set(key, x);
      const shape = new Path2D(SHAPES.get(kind) ?? OTHER_SHAPE);
      ctx.save();
      ctx.translate(x, (this.laneOf(player) + 0.5) * laneHeight - 0.5);
      ctx.scale(laneHeight / 12, laneHeight / 12);
      ctx.fillStyle = this.scene.skins.style(player).colour;
      ctx.stroke(shape);
      ctx.fill(shape);
      ctx.restore();
    }
  }

  /** Names the marks at a point of a track that is `width` wide; with none there, the time. */
  describe(x: number, y: number, width: number, nameOf: (player: number) => string): string {
    const { game } = this.scene,
      ticksPerPixel = this.replay.lastTick / width;
    const lane = Math.min(this.players, Math.floor(y / this.laneHeight));
    const lines = this.marks
      .filter(({ player }) => this.laneOf(player) === lane)
      .filter(({ tick }) => Math.abs(tick / ticksPerPixel - x) < MARK_PIXELS)
      .slice(0, MAX_MARKS_NAMED)
      .map(({ tick, kind, player }) => {
        const who = lane < this.players ? `: ${nameOf(player)}` : "";
        return `${game.clockText(tick)} ${titleOf(kind)}${who}`;
      });
    return lines.join("\n") || game.clockText(x * ticksPerPixel);
  }

  private laneOf(player: number): number {
    return player >= 1 && player <= this.players ? player - 1 : this.players;
  }
}
