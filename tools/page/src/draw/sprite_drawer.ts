import type { Camera } from "../input/camera.ts";
import type { Point } from "../model/geometry.ts";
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
