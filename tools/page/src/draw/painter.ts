// Copies parts of pictures to the screen, in CSS pixels. All art is made on 2D canvases, so WebGL
// and the fallback show the same thing.

export class Bitmap {
  readonly canvas = document.createElement("canvas");
  readonly ctx: Context2D;
  /** Raise it after drawing, so that the GPU gets a fresh copy. */
  version = 0;

  constructor(width: number, height: number) {
    this.canvas.width = width;
    this.canvas.height = height;
    // In main memory: these are drawn once and then copied.
    this.ctx = contextOf(this.canvas, { willReadFrequently: true });
  }
}

export type Context2D = CanvasRenderingContext2D;

export interface Sprite {
  bitmap: Bitmap;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Painter {
  readonly name: string;
  /** For lines and text, after finish(). They go on top of all sprites. */
  readonly ctx: Context2D;
  begin(width: number, height: number, ratio: number): void;
  /** `x` and `y` are the middle. */
  draw(
    sprite: Sprite,
    x: number,
    y: number,
    width: number,
    height: number,
    angle?: number,
    alpha?: number,
  ): void;
  /** Small sprites may end up above large ones that came later, but not past a call of this. */
  finish(): void;
  forget(bitmap: Bitmap): void;
}

export function contextOf(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): Context2D {
  const ctx = canvas.getContext("2d", settings);
  if (!ctx) throw new Error("This browser cannot draw on a canvas.");
  return ctx;
}

/** Sizing clears a canvas and takes time, so only when needed. */
export function resizeCanvas(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  ratio: number,
): void {
  const across = Math.max(1, Math.round(width * ratio));
  const down = Math.max(1, Math.round(height * ratio));
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
}
