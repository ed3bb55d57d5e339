import { clamp } from "./geometry.ts";
import type { Replay } from "./wire.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

/** The current tick of a replay, which advances in real time while it plays. It skips gaps. */
export class Playhead {
  playing = true;
  speed = 1;
  private tick = 0;
  private since = performance.now();
  private seeked = true;
  private finished = false;
  readonly lastTick: number;

  constructor(
    private readonly replay: Pick<Replay, "lastTick" | "missing">,
    private readonly ticksPerSecond: number,
  ) {
    this.lastTick = replay.lastTick;
  }

  now(): number {
    const now = performance.now();
    if (this.playing) {
      this.moveTo(this.tick + (now - this.since) * this.ticksPerMs());
      if (this.tick === this.lastTick) [this.playing, this.finished] = [false, true];
    }
    this.since = now;
    return Math.floor(this.tick);
  }

  msToNextTick(): number {
    return this.playing ? (this.now() + 1 - this.tick) / this.ticksPerMs() : Infinity;
  }

  seek(tick: number): void {
    this.now();
    this.moveTo(Math.round(tick));
    this.seeked = true;
    this.finished = false;
    if (this.tick === this.lastTick) this.playing = false;
  }

  /** Whether it has run to the end by playing, since the last call. */
  takeFinish(): boolean {
    const { finished } = this;
    this.finished = false;
    return finished;
  }

  restart(): void {
    this.seek(0);
    this.playing = true;
  }

  /** Whether there was a seek since the last call. */
  takeSeek(): boolean {
    const { seeked } = this;
    this.seeked = false;
    return seeked;
  }

  toggle(): void {
    if (this.now() === this.lastTick) this.restart();
    else this.playing = !this.playing;
  }

  /** Pauses, and moves by `ticks` from the tick that is on screen. */
  step(shown: number, ticks: number): void {
    this.moveTo((this.playing ? Math.floor(shown) : this.now()) + ticks, ticks < 0);
    this.playing = this.finished = false;
  }

  skip(seconds: number): void {
    this.seek(this.now() + seconds * this.ticksPerSecond);
  }

  setSpeed(speed: number): void {
    this.now();
    this.speed = speed;
  }

  changeSpeed(steps: number): void {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)]);
  }

  private moveTo(wanted: number, backwards = false): void {
    const tick = clamp(wanted, 0, this.lastTick);
    const gap = this.replay.missing.find(([first, last]) => tick >= first && tick < last + 1);
    this.tick = !gap ? tick : backwards && gap[0] > 0 ? gap[0] - 1 : gap[1] + 1;
  }

  private ticksPerMs(): number {
    return (this.ticksPerSecond * this.speed) / 1000;
  }
}
