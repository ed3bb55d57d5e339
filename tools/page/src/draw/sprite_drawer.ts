import type { Camera } from "../input/camera.ts";
import { distance, type Point } from "../model/geometry.ts";
import { type Art, SpriteAtlas } from "./sprite_atlas.ts";
import type { Painter, Sprite } from "./painter.ts";

/** Draws art at map positions, through the camera and the sprite atlas. */
export class SpriteDrawer {
  ratio = 1;
  private readonly atlas = new SpriteAtlas();
  private readonly swatches = new Map<Art, Sprite>();

  constructor(
    readonly painter: Painter,
    readonly camera: Camera,
  ) {}

  /** `pixels` is the sprite's side on the screen. */
  draw(art: Art, at: Point, pixels: number, angle = 0, alpha = 1): void {
    const { camera } = this;
    this.painter.draw(
      this.atlas.sprite(art, pixels * this.ratio),
      camera.screenX(at.x),
      camera.screenY(at.y),
      pixels,
      pixels,
      angle,
      alpha,
    );
  }

  /** Draws a straight line with a swatch. `pixels` is its width. */
  line(swatch: Art, from: Point, to: Point, pixels: number, alpha = 1): void {
    const { camera } = this,
      length = distance(from, to) * camera.zoom,
      left = camera.screenX((from.x + to.x) / 2) - length / 2,
      top = camera.screenY((from.y + to.y) / 2) - pixels / 2;
    this.fill(swatch, left, top, length, pixels, Math.atan2(to.y - from.y, to.x - from.x), alpha);
  }

  /** Fills a rectangle of the screen with a swatch. */
  fill(
    swatch: Art,
    left: number,
    top: number,
    width: number,
    height: number,
    angle = 0,
    alpha = 1,
  ): void {
    let sprite = this.swatches.get(swatch);
    if (!sprite) {
      const { bitmap, x, y } = this.atlas.sprite(swatch, 0);
      // Sample only the middle, because filtering would blend the edge with the gap around it.
      this.swatches.set(swatch, (sprite = { bitmap, x: x + 2, y: y + 2, width: 2, height: 2 }));
    }
    this.painter.draw(sprite, left + width / 2, top + height / 2, width, height, angle, alpha);
  }
}
