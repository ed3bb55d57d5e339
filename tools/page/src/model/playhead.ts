import { clamp } from "./geometry.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

/** The current tick of a replay, which advances in real time while it plays. */
export class Playhead {
  playing = true;
  speed = 1;
  private tick = 0;
  private since = performance.now();
  private seeked = true;

  constructor(
    readonly lastTick: number,
    private readonly ticksPerSecond: number,
  ) {}

  now(): number {
    const now = performance.now();
    if (this.playing) this.tick += (now - this.since) * this.ticksPerMs();
    this.since = now;
    if (this.tick >= this.lastTick) [this.tick, this.playing] = [this.lastTick, false];
    return Math.floor(this.tick);
  }

  msToNextTick(): number {
    return this.playing ? (this.now() + 1 - this.tick) / this.ticksPerMs() : Infinity;
  }

  seek(tick: number): void {
    this.now();
    this.tick = clamp(Math.round(tick), 0, this.lastTick);
    this.seeked = true;
  }

  /** Whether there was a seek since the last call. */
  takeSeek(): boolean {
    const { seeked } = this;
    this.seeked = false;
    return seeked;
  }

  toggle(): void {
    if (this.now() === this.lastTick) this.seek(0);
    this.playing = !this.playing;
  }

  /** Pauses, and moves by `ticks` from the tick that is on screen. */
  step(shown: number, ticks: number): void {
    this.tick = clamp((this.playing ? Math.floor(shown) : this.now()) + ticks, 0, this.lastTick);
    this.playing = false;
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

  private ticksPerMs(): number {
    return (this.ticksPerSecond * this.speed) / 1000;
  }
}
