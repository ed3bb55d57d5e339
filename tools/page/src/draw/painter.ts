// The rendering backend's interface: it copies sprites to the screen, in CSS pixels. All art is
// rasterised on 2D canvases first, so WebGL and the fallback show the same thing.

/** An offscreen canvas that sprites are cut from. */
export class Bitmap {
  readonly canvas = document.createElement("canvas");
  readonly ctx: Context2D;
  /** Increment this after drawing, so that the GPU's texture is uploaded again. */
  version = 0;

  constructor(width: number, height: number) {
    this.canvas.width = width;
    this.canvas.height = height;
    // Keep the canvas in main memory: it is drawn once and then only copied.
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
  /** Flushes the batch. Within a batch, small sprites may be drawn above later large ones. */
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

/** Resizing clears a canvas and is slow, so this does it only when the size changes. */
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
