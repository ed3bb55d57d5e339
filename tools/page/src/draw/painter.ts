// Copies parts of pictures to the screen, in CSS pixels. All art is made on 2D canvases, so WebGL
// and the fallback show the same thing.

export class Picture {
  readonly canvas = document.createElement("canvas");
  readonly pen: Pen;
  /** Raise it after drawing, so that the GPU gets a fresh copy. */
  version = 0;

  constructor(width: number, height: number) {
    this.canvas.width = width;
    this.canvas.height = height;
    // In main memory: these are drawn once and then copied.
    this.pen = penOf(this.canvas, { willReadFrequently: true });
  }
}

export type Pen = CanvasRenderingContext2D;

export interface Sprite {
  picture: Picture;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Painter {
  readonly name: string;
  /** For lines and text, after finish(). They go on top of all sprites. */
  readonly pen: Pen;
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
  forget(picture: Picture): void;
}

export function penOf(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings): Pen {
  const pen = canvas.getContext("2d", settings);
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

/** Sizing clears a canvas and takes time, so only when needed. */
export function fit(canvas: HTMLCanvasElement, width: number, height: number, ratio: number): void {
  const across = Math.max(1, Math.round(width * ratio));
  const down = Math.max(1, Math.round(height * ratio));
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
}
