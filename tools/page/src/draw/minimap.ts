import type { Camera } from "../input/camera.ts";
import { isMine, isStructure } from "../model/catalog.ts";
import type { Point } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import type { Match } from "../model/wire.ts";
import type { Table } from "../session.ts";
import { drawArt } from "./atlas.ts";
import { badgeArt } from "./figures.ts";
import { fit, penOf, type Picture } from "./painter.ts";
import { BAD, GOLD, INK } from "./palette.ts";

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

  /** Both run from 0 to 1. */
  toMap(across: number, down: number): Point {
    return { x: this.corner.x + across * this.side, y: this.corner.y + down * this.side };
  }

  draw(
    canvas: HTMLCanvasElement,
    table: Table,
    overview: Picture,
    camera: Camera,
    now: number,
  ): void {
    const { game, wardrobe, fog, controls } = table,
      { width, height, starts, players } = game.match;
    const pen = penOf(canvas),
      pixels = canvas.clientWidth,
      pixel = this.side / pixels;
    fit(canvas, pixels, pixels, devicePixelRatio);
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.scale(canvas.width / this.side, canvas.height / this.side);
    pen.translate(-this.corner.x, -this.corner.y);
    pen.drawImage(overview.canvas, 0, 0);
    if (fog.shown) {
      pen.globalAlpha = 0.75;
      pen.drawImage(fog.picture.canvas, 0, 0, width, height);
      pen.globalAlpha = 1;
      starts.slice(0, players.length).forEach(({ x, y }, index) => {
        if (game.teamOf(index + 1) === game.teamOf(game.player)) return;
        drawArt(
          pen,
          badgeArt(wardrobe.livery(index + 1)),
          x - 6 * pixel,
          y - 6 * pixel,
          12 * pixel,
        );
      });
    }

    // Teams that are not solid get a dark core, as they do on the map.
    const dot = (unit: Unit, { x, y }: Point, size: number) => {
      const { colour, pattern } = wardrobe.livery(unit.player);
      pen.fillStyle = unit.selected ? "#fff" : isMine(unit.kind) ? GOLD : colour;
      pen.fillRect(x - size / 2, y - size / 2, size, size);
      if (pattern === "solid") return;
      pen.fillStyle = INK;
      pen.fillRect(x - size / 5, y - size / 5, size / 2.5, size / 2.5);
    };
    // One for each square of a coarse grid, however large the crowd.
    const square = DOT_PIXELS * pixel,
      dots = new Map<number, Unit>();
    for (const unit of game.units.list) {
      if (isStructure(unit.kind)) dot(unit, unit, Math.max(unit.kind.size, 4 * pixel));
      else dots.set(Math.floor(unit.y / square) * pixels + Math.floor(unit.x / square), unit);
    }
    const snap = (value: number) => (Math.floor(value / square) + 0.5) * square;
    for (const unit of dots.values()) dot(unit, { x: snap(unit.x), y: snap(unit.y) }, square);

    const { left, top, right, bottom } = camera.view(),
      { alert } = controls;
    pen.lineWidth = 1.2 * pixel;
    pen.strokeStyle = "#fff";
    pen.strokeRect(left, top, right - left, bottom - top);
    if (alert && now - alert.at < PING_MS) {
      pen.beginPath();
      pen.arc(
        alert.x,
        alert.y,
        (22 - (18 * (Math.abs(now - alert.at) % 800)) / 800) * pixel,
        0,
        2 * Math.PI,
      );
      pen.lineWidth = 2 * pixel;
      pen.strokeStyle = BAD;
      pen.stroke();
    }
  }
}
