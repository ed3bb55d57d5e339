import { type Box, clamp, type Point } from "../model/geometry.ts";

const PLAYING_ZOOM = 26;
const CLOSEST_ZOOM = 80;

export class Camera {
  /** The map position at the centre of the screen, in cells. */
  x = 0;
  y = 0;
  /** CSS pixels per cell. */
  zoom = PLAYING_ZOOM;
  /** The screen's size in CSS pixels. */
  width = 1;
  height = 1;
  private map = { width: 1, height: 1 };

  screenX(x: number): number {
    return (x - this.x) * this.zoom + this.width / 2;
  }

  screenY(y: number): number {
    return (y - this.y) * this.zoom + this.height / 2;
  }

  toMap(screen: Point): Point {
    return {
      x: this.x + (screen.x - this.width / 2) / this.zoom,
      y: this.y + (screen.y - this.height / 2) / this.zoom,
    };
  }

  view(): Box {
    const low = this.toMap({ x: 0, y: 0 }),
      high = this.toMap({ x: this.width, y: this.height });
    return { left: low.x, top: low.y, right: high.x, bottom: high.y };
  }

  lookAt(point: Point): void {
    this.x = clamp(point.x, 0, this.map.width);
    this.y = clamp(point.y, 0, this.map.height);
  }

  /** In pixels. */
  pan(across: number, down: number): void {
    this.lookAt({ x: this.x + across / this.zoom, y: this.y + down / this.zoom });
  }

  /** Keeps what is under that point of the screen in place. */
  zoomBy(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const before = this.toMap(about);
    this.zoom = clamp(this.zoom * factor, this.farthest(), CLOSEST_ZOOM);
    const after = this.toMap(about);
    this.lookAt({ x: this.x + before.x - after.x, y: this.y + before.y - after.y });
  }

  /** A camera that shows the whole map goes on doing so. */
  resize(width: number, height: number): void {
    const showsAll = this.zoom <= this.farthest() && this.zoom < PLAYING_ZOOM;
    [this.width, this.height] = [width, height];
    if (showsAll) this.setMap(this.map.width, this.map.height);
  }

  setMap(width: number, height: number): void {
    this.map = { width, height };
    this.frame({ left: 0, top: 0, right: width, bottom: height });
  }

  /** Shows all of the box in the part of the screen that the panels leave free. */
  frame(box: Box): void {
    const fitting = Math.min(
      (this.width * 0.9) / (box.right - box.left),
      (this.height * 0.62) / (box.bottom - box.top),
    );
    this.zoom = Math.max(this.farthest(), Math.min(fitting, PLAYING_ZOOM));
    this.lookAt({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
    this.pan(0, this.height * 0.08);
  }

  private farthest(): number {
    return Math.min(
      (this.width * 0.9) / this.map.width,
      (this.height * 0.62) / this.map.height,
      PLAYING_ZOOM,
    );
  }
}
