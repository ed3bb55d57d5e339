// The fallback for browsers that have no WebGL2, or only a slow one in software.
import { CrowdLayer, MAX_CROWD_PIXELS } from "./crowd_layer.ts";
import { resizeCanvas, type Painter, type Context2D, contextOf, type Sprite } from "./painter.ts";
import { VOID } from "./palette.ts";

// With fewer small sprites than this in a frame, drawImage is fast enough and looks better.
const MIN_CROWD = 1500;

export class CanvasPainter implements Painter {
  readonly name = "Canvas 2D";
  readonly ctx: Context2D;
  private ratio = 1;
  private alpha = 1;
  private crowd: CrowdLayer | undefined;
  private smallSprites = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.ctx = contextOf(canvas, { alpha: false });
  }

  begin(width: number, height: number, ratio: number): void {
    const { canvas } = this.ctx;
    resizeCanvas(canvas, width, height, ratio);
    if (this.smallSprites < (this.crowd ? MIN_CROWD / 2 : MIN_CROWD)) {
      this.crowd = undefined;
    } else if (this.crowd?.width !== canvas.width || this.crowd.height !== canvas.height) {
      this.crowd = new CrowdLayer(canvas.width, canvas.height);
    }
    this.smallSprites = 0;
    this.ratio = ratio;
    this.finish();
    this.ctx.fillStyle = VOID;
    this.ctx.fillRect(0, 0, width, height);
  }

  draw(
    sprite: Sprite,
    x: number,
    y: number,
    width: number,
    height: number,
    angle = 0,
    alpha = 1,
  ): void {
    const { ctx, ratio } = this;
    if (
      width === height &&
      alpha === 1 &&
      width * ratio >= 1 &&
      width * ratio <= MAX_CROWD_PIXELS
    ) {
      ++this.smallSprites;
      if (this.crowd) return this.crowd.add(sprite, x * ratio, y * ratio, width * ratio, angle);
    }
    if (alpha !== this.alpha) ctx.globalAlpha = this.alpha = alpha;
    const turned = angle !== 0;
    if (turned) {
      const cos = Math.cos(angle) * ratio,
        sin = Math.sin(angle) * ratio;
      ctx.setTransform(cos, sin, -sin, cos, x * ratio, y * ratio);
    }
    ctx.drawImage(
      sprite.bitmap.canvas,
      sprite.x,
      sprite.y,
      sprite.width,
      sprite.height,
      (turned ? 0 : x) - width / 2,
      (turned ? 0 : y) - height / 2,
      width,
      height,
    );
    if (turned) ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  }

  finish(): void {
    this.crowd?.flush(this.ctx);
    this.ctx.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    this.ctx.globalAlpha = this.alpha = 1;
  }

  forget(): void {
    // This painter holds no copy of a bitmap, so there is nothing to free.
  }
}
