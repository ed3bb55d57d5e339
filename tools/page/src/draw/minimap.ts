import type { Camera } from "../input/camera.ts";
import { isStructure } from "../model/catalog.ts";
import type { Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Match } from "../model/wire.ts";
import type { Scene } from "../session.ts";
import { drawArt } from "./sprite_atlas.ts";
import { badgeArt } from "./unit_art.ts";
import { resizeCanvas, contextOf, type Bitmap } from "./painter.ts";
import { BAD, INK } from "./palette.ts";

const PING_MS = 4000;
const DOT_PIXELS = 3;

/** The whole map, in the middle of a square. */
export class Minimap {
  private readonly side: number;
  private readonly corner: Point;

  constructor({ width, height }: Match) {
    this.side = Math.max(width, height);
    this.corner = { x: (width - this.side) / 2, y: (height - this.side) / 2 };
  }

  /** Converts a position on the minimap, from 0 to 1 on each axis, to cells. */
  toMap(across: number, down: number): Point {
    return { x: this.corner.x + across * this.side, y: this.corner.y + down * this.side };
  }

  draw(
    canvas: HTMLCanvasElement,
    scene: Scene,
    overview: Bitmap,
    camera: Camera,
    now: number,
  ): void {
    const { game, skins, fog, controls } = scene,
      { width, height, starts } = game.match;
    const ctx = contextOf(canvas),
      pixels = canvas.clientWidth,
      pixel = this.side / pixels;
    resizeCanvas(canvas, pixels, pixels, devicePixelRatio);
    ctx.resetTransform();
    ctx.clearRect(0, 0, canvas.width, canvas.height);
    ctx.scale(canvas.width / this.side, canvas.height / this.side);
    ctx.translate(-this.corner.x, -this.corner.y);
    ctx.drawImage(overview.canvas, 0, 0);
    if (fog.shown) {
      ctx.globalAlpha = 0.75;
      ctx.drawImage(fog.bitmap.canvas, 0, 0, width, height);
      ctx.globalAlpha = 1;
      starts.slice(0, game.seats.length).forEach(({ x, y }, index) => {
        if (game.isFriend(index + 1)) return;
        drawArt(ctx, badgeArt(skins.style(index + 1)), x - 6 * pixel, y - 6 * pixel, 12 * pixel);
      });
    }

    // Teams that are not solid get a dark core, as they do on the map.
    const dot = (unit: Unit, { x, y }: Point, across: number, down = across) => {
      const { colour, pattern } = skins.style(unit.player),
        { resource } = unit.kind.traits;
      ctx.fillStyle = unit.selected
        ? "#fff"
        : resource === undefined
          ? colour
          : skins.resources[resource].colour;
      ctx.fillRect(x - across / 2, y - down / 2, across, down);
      if (pattern === "solid") return;
      ctx.fillStyle = INK;
      ctx.fillRect(x - across / 5, y - down / 5, across / 2.5, down / 2.5);
    };
    // Draw at most one dot in each square of a coarse grid, however large the crowd.
    const square = DOT_PIXELS * pixel,
      dots = new Map<number, Unit>();
    for (const unit of game.units.list) {
      const { size, sizeY } = unit.kind;
      if (isStructure(unit.kind))
        dot(unit, unit, Math.max(size, 4 * pixel), Math.max(sizeY, 4 * pixel));
      else dots.set(Math.floor(unit.y / square) * pixels + Math.floor(unit.x / square), unit);
    }
    const snap = (value: number) => (Math.floor(value / square) + 0.5) * square;
    for (const unit of dots.values()) dot(unit, { x: snap(unit.x), y: snap(unit.y) }, square);

    const { left, top, right, bottom } = camera.view(),
      { alert } = controls;
    ctx.lineWidth = 1.2 * pixel;
    ctx.strokeStyle = "#fff";
    ctx.strokeRect(left, top, right - left, bottom - top);
    if (alert && now - alert.at < PING_MS) {
      ctx.beginPath();
      ctx.arc(
        alert.x,
        alert.y,
        (22 - (18 * (Math.abs(now - alert.at) % 800)) / 800) * pixel,
        0,
        2 * Math.PI,
      );
      ctx.lineWidth = 2 * pixel;
      ctx.strokeStyle = BAD;
      ctx.stroke();
    }
  }
}
