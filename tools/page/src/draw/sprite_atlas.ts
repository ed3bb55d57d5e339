// A texture atlas with shelf packing. Vector art is rasterised once for each size at which it is
// shown, so that it stays sharp and its outline stays visible.
import { type Context2D, Bitmap, type Sprite } from "./painter.ts";

const SIDE = 1024;
const GAP = 2;
const SIZES = [6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];

/** Draws within -1 to 1 on both axes. `pixel` is the size of a pixel in those units. */
export type Art = (ctx: Context2D, pixel: number) => void;

export function drawArt(ctx: Context2D, art: Art, x: number, y: number, size: number): void {
  ctx.save();
  ctx.translate(x + size / 2, y + size / 2);
  ctx.scale(size / 2, size / 2);
  ctx.beginPath();
  ctx.rect(-1, -1, 2, 2);
  ctx.clip();
  ctx.lineJoin = ctx.lineCap = "round";
  art(ctx, 2 / size);
  ctx.restore();
}

export class SpriteAtlas {
  private readonly sprites = new WeakMap<Art, (Sprite | undefined)[]>();
  private bitmap = new Bitmap(SIDE, SIDE);
  private shelves = new Map<number, { x: number; y: number }>();
  private bottom = GAP;

  /** Returns the art at the smallest size that is at least `pixels`, or else at the largest. */
  sprite(art: Art, pixels: number): Sprite {
    let sizes = this.sprites.get(art);
    if (!sizes) this.sprites.set(art, (sizes = []));
    let level = 0;
    while (level < SIZES.length - 1 && SIZES[level] < pixels) ++level;
    return (sizes[level] ??= this.add(art, SIZES[level]));
  }

  private add(art: Art, size: number): Sprite {
    let shelf = this.shelves.get(size);
    if (!shelf || shelf.x + size + GAP > SIDE) {
      if (this.bottom + size + GAP > SIDE) {
        this.bitmap = new Bitmap(SIDE, SIDE);
        this.shelves = new Map();
        this.bottom = GAP;
      }
      this.shelves.set(size, (shelf = { x: GAP, y: this.bottom }));
      this.bottom += size + GAP;
    }
    const sprite = { bitmap: this.bitmap, ...shelf, width: size, height: size };
    shelf.x += size + GAP;
    drawArt(this.bitmap.ctx, art, sprite.x, sprite.y, size);
    ++this.bitmap.version;
    return sprite;
  }
}
