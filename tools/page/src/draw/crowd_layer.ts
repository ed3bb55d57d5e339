// A software blitter for the canvas painter. Copying thousands of small sprites pixel by pixel is
// several times faster than a drawImage call for each.
import { type Context2D, Bitmap, type Sprite } from "./painter.ts";

export const MAX_CROWD_PIXELS = 40;
const HEADINGS = 32;
const OPAQUE = 0xff000000;

/** A sprite at one size and heading: each visible pixel's offset in the layer, and its colour. */
interface RasterSprite {
  offsets: Int32Array;
  colours: Uint32Array;
}

export class CrowdLayer {
  private readonly bitmap: Bitmap;
  private readonly image: ImageData;
  private readonly pixels: Uint32Array;
  private readonly scratch = new Bitmap(MAX_CROWD_PIXELS, MAX_CROWD_PIXELS);
  private readonly rasters = new WeakMap<Sprite, (RasterSprite | undefined)[]>();
  private top = Infinity;
  private bottom = 0;

  /** Lengths are in device pixels. The layer has a margin, so that no sprite needs clipping. */
  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.image = new ImageData(width + 2 * MAX_CROWD_PIXELS, height + 2 * MAX_CROWD_PIXELS);
    this.bitmap = new Bitmap(this.image.width, this.image.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  add(sprite: Sprite, x: number, y: number, size: number, angle: number): void {
    const side = Math.round(size),
      { pixels } = this;
    const left = Math.round(x - side / 2),
      top = Math.round(y - side / 2);
    if (left <= -side || top <= -side || left >= this.width || top >= this.height) return;
    const row = top + MAX_CROWD_PIXELS;
    this.top = Math.min(this.top, row);
    this.bottom = Math.max(this.bottom, row + side);
    const heading = Math.round((angle / (2 * Math.PI)) * HEADINGS) & (HEADINGS - 1);
    const { offsets, colours } = this.raster(sprite, side, heading);
    const corner = row * this.image.width + left + MAX_CROWD_PIXELS;
    for (let index = 0; index < offsets.length; ++index) {
      const at = corner + offsets[index],
        colour = colours[index];
      // There is no blending: a pixel that is at least half opaque replaces what is under it.
      if (pixels[at] === 0) pixels[at] = colour;
      else if (colour >= 0x80000000) pixels[at] = colour | OPAQUE;
    }
  }

  /** Draws the layer to the canvas, and clears the layer. */
  flush(ctx: Context2D): void {
    const { top, bottom, image } = this;
    if (top >= bottom) return;
    this.bitmap.ctx.putImageData(image, 0, 0, 0, top, image.width, bottom - top);
    ctx.save();
    ctx.resetTransform();
    ctx.globalAlpha = 1;
    ctx.drawImage(
      this.bitmap.canvas,
      0,
      top,
      image.width,
      bottom - top,
      -MAX_CROWD_PIXELS,
      top - MAX_CROWD_PIXELS,
      image.width,
      bottom - top,
    );
    ctx.restore();
    this.pixels.fill(0, top * image.width, bottom * image.width);
    [this.top, this.bottom] = [Infinity, 0];
  }

  private raster(sprite: Sprite, side: number, heading: number): RasterSprite {
    let made = this.rasters.get(sprite);
    if (!made) this.rasters.set(sprite, (made = []));
    return (made[side * HEADINGS + heading] ??= this.rasterise(sprite, side, heading));
  }

  private rasterise(
    { bitmap, x, y, width, height }: Sprite,
    side: number,
    heading: number,
  ): RasterSprite {
    const { ctx } = this.scratch;
    ctx.reset();
    ctx.translate(side / 2, side / 2);
    ctx.rotate((heading / HEADINGS) * 2 * Math.PI);
    ctx.drawImage(bitmap.canvas, x, y, width, height, -side / 2, -side / 2, side, side);
    const all = new Uint32Array(ctx.getImageData(0, 0, side, side).data.buffer);
    const shown = [...all.keys()].filter((index) => all[index] >>> 24 > 16);
    return {
      offsets: Int32Array.from(
        shown,
        (index) => Math.floor(index / side) * this.image.width + (index % side),
      ),
      colours: Uint32Array.from(shown, (index) => all[index]),
    };
  }
}
