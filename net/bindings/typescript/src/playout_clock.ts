// Estimates the server's time from when its ticks arrive, and derives the time to draw, as in
// net/client/playout_clock.h. Like a jitter buffer, it stays behind the arrivals by a delay that
// grows with jitter, and corrects drift by running up to a tenth faster or slower.

const SAMPLES_AVERAGED = 16;
// A larger error means that the server paused or the link was down, so the clock jumps.
const JUMP_SECONDS = 0.5;
// One tick, so that a keyframe arrives before the step that it describes is drawn, plus a margin.
const LEAST_DELAY_TICKS = 1.5;
const JITTERS_HIDDEN = 3; // added to the delay, in multiples of the mean jitter
const MOST_SLEW = 0.1;
const SLEW_FOR_A_TICK = 0.1; // the change of speed for each tick of error

export class PlayoutClock {
  /** The tick that would be arriving now, were there no jitter. */
  arriving: number;
  drawn: number;
  private stopped = false;
  private paused = false;
  private samples = 0;
  private jitterTicks = 0;

  /** Times are in milliseconds. */
  constructor(
    private now: number,
    public newest: number,
    readonly ticksPerSecond: number,
  ) {
    this.arriving = this.drawn = newest;
  }

  /** Call when all of a tick has arrived. */
  observe(now: number, tick: number): void {
    if (tick <= this.newest) return;
    this.advance(now);
    this.newest = tick;
    const error = tick - this.arriving;
    if (Math.abs(error) > JUMP_SECONDS * this.ticksPerSecond) this.samples = 0;
    this.samples = Math.min(this.samples + 1, SAMPLES_AVERAGED);
    this.arriving += error / this.samples;
    if (this.samples > 1)
      this.jitterTicks += (Math.abs(error) - this.jitterTicks) / SAMPLES_AVERAGED;
  }

  /** The match ends with this tick. */
  stopAt(tick: number): void {
    this.newest = tick;
    this.stopped = true;
    this.drawn = Math.min(this.drawn, tick);
  }

  /** While paused, nothing past the newest tick is drawn. */
  pause(paused: boolean): void {
    if (this.paused && !paused) this.samples = 0;
    this.paused = paused;
  }

  advance(now: number): void {
    if (now <= this.now) return;
    const elapsed = ((now - this.now) / 1000) * this.ticksPerSecond,
      jump = JUMP_SECONDS * this.ticksPerSecond;
    this.now = now;
    if (this.paused) {
      this.arriving = this.newest;
      this.drawn = Math.min(this.newest, this.drawn + elapsed);
      return;
    }
    this.arriving += elapsed;

    // When ticks stop coming, drawing stops too, before units walk far on stale courses.
    const limit = this.newest + (this.stopped ? 0 : jump),
      delay = LEAST_DELAY_TICKS + JITTERS_HIDDEN * this.jitterTicks,
      wanted = Math.min(limit, this.arriving - delay),
      behind = wanted - (this.drawn + elapsed);
    if (behind > jump) {
      this.drawn = wanted;
    } else if (behind > -jump / 2) {
      const slew = Math.max(-MOST_SLEW, Math.min(MOST_SLEW, behind * SLEW_FOR_A_TICK));
      this.drawn = Math.min(limit, this.drawn + elapsed * (1 + slew));
    } else {
      this.drawn = Math.max(this.drawn, wanted);
    }
  }
}
