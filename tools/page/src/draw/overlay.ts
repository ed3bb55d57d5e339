// Lines on top of the map: orders, the selection box, building sites and the debug view.
import type { Camera } from "../input/camera.ts";
import type { Step } from "../input/commander.ts";
import { obstacles, siteFor } from "../input/placement.ts";
import type { Game } from "../model/game.ts";
import { middleOf, type Point, touches } from "../model/geometry.ts";
import type { Unit } from "../model/units.ts";
import { CELL } from "../model/wire.ts";
import type { Table } from "../session.ts";
import type { Pen } from "./painter.ts";
import { BAD, GOLD, GOOD, INK } from "./palette.ts";

const FLASH_MS = 550;
const MOST_PLANS = 40;
const ROUTE = "#ff7ad9",
  MESH = "#9fe8ff";

const isHostile = ({ order }: Step) => order === "attack" || order === "attack_move";
const colourOf = (step: Step) => (isHostile(step) ? BAD : step.target || step.type ? GOLD : GOOD);

export class Overlay {
  constructor(
    private readonly pen: Pen,
    private readonly camera: Camera,
  ) {}

  drawControls(table: Table, hovered: Unit | undefined, now: number): void {
    const { game, controls } = table,
      { pen, camera } = this;
    this.drawPlans(table);
    for (const unit of controls.selection.units) {
      const rally = game.rallyOf(unit);
      if (!rally) continue;
      this.line([unit, rally], GOLD, [2, 6]);
      this.mark("M0 0V-22L14-16.5L0-11", rally, GOLD);
    }
    for (const step of controls.commander.recent) {
      const share = Math.max(0, now - step.givenAt) / FLASH_MS;
      if (share >= 1) continue;
      const size = (step.target?.kind.reach ?? 0) * camera.zoom + 6 + 16 * (1 - share) ** 2;
      pen.globalAlpha = 1 - share ** 3;
      this.ring(step.target ?? step.to, size, colourOf(step));
      if (isHostile(step)) this.mark("M-7-7L7 7M7-7L-7 7", step.target ?? step.to, BAD);
      pen.globalAlpha = 1;
    }
    this.drawSite(table);
    if (controls.dragged) {
      const { left, top, right, bottom } = controls.dragged;
      this.square(
        { x: (left + right) / 2, y: (top + bottom) / 2 },
        right - left,
        bottom - top,
        "#ffffff",
      );
    } else if (hovered && !controls.aiming?.makes) {
      this.label(hovered.kind.title, { x: hovered.x, y: hovered.y + hovered.kind.reach }, 18);
    }
  }

  /** The navmesh, or the grid of a match that has none. */
  drawGraph(game: Game): void {
    const { pen, camera } = this,
      { mesh, match } = game,
      view = camera.view();
    pen.beginPath();
    if (match.navmesh) {
      for (let at = 0; at < mesh.length; at += 1 + 2 * mesh[at]) {
        const corner = (index: number) => ({
          x: mesh[at + 1 + 2 * index] / CELL,
          y: mesh[at + 2 + 2 * index] / CELL,
        });
        if (!touches(view, corner(0), 64)) continue;
        this.trace(Array.from({ length: mesh[at] + 1 }, (_, index) => corner(index % mesh[at])));
      }
      pen.fillStyle = `${MESH}22`;
      pen.fill();
    } else {
      const step = camera.zoom >= 8 ? 1 : 16,
        { width, height } = match;
      for (let x = 0; x <= width; x += step)
        this.trace([
          { x, y: 0 },
          { x, y: height },
        ]);
      for (let y = 0; y <= height; y += step)
        this.trace([
          { x: 0, y },
          { x: width, y },
        ]);
    }
    pen.strokeStyle = match.navmesh ? `${MESH}a0` : `${MESH}38`;
    pen.lineWidth = 1;
    pen.stroke();
  }

  drawInspection(game: Game): void {
    const { inspection } = game.frame,
      unit = inspection && game.units.byId.get(inspection.unit);
    if (!unit?.selected || !inspection) return;
    this.line(inspection.route, ROUTE, []);
    for (const point of inspection.route) this.ring(point, 2.5, ROUTE);
    this.line([unit, ...inspection.corners], "#ffffff", [5, 5]);
    inspection.corners.forEach((corner, index) => {
      this.mark("M0-8L8 0L0 8L-8 0Z", corner, "#ffffff");
      this.label(String(index + 1), corner, -13);
    });
  }

  /** One line for those that share a plan. */
  private drawPlans({ controls }: Table): void {
    const walkers = new Map<Step, Unit[]>(),
      { plans } = controls.commander;
    for (const unit of controls.selection.units) {
      const step = plans.get(unit)?.at(0),
        fellows = step && walkers.get(step);
      if (fellows) fellows.push(unit);
      else if (step && walkers.size < MOST_PLANS) walkers.set(step, [unit]);
    }
    for (const units of walkers.values()) {
      let from = middleOf(units);
      for (const step of plans.get(units[0]) ?? []) {
        const to = step.target ?? step.to;
        this.line([from, to], `${colourOf(step)}c0`, [2, 6]);
        this.ring(to, 4, colourOf(step));
        from = to;
      }
    }
  }

  private drawSite({ game, controls }: Table): void {
    const kind = controls.aiming?.makes;
    if (!kind || !controls.pointer) return;
    const site = siteFor(kind, this.camera.toMap(controls.pointer));
    const blocked = obstacles(game, kind, site),
      arm = this.camera.zoom * 0.25;
    this.square(site, kind.size, kind.size, blocked.length > 0 ? BAD : GOOD);
    for (const cell of blocked) {
      this.mark(`M${-arm} ${-arm}L${arm} ${arm}M${arm} ${-arm}L${-arm} ${arm}`, cell, BAD);
    }
    const range = kind.traits.weapon?.range;
    if (range !== undefined) this.ring(site, (range + kind.reach) * this.camera.zoom, "#ffffff50");
  }

  private trace(points: Point[]): void {
    points.forEach(({ x, y }, index) => {
      this.pen[index === 0 ? "moveTo" : "lineTo"](this.camera.screenX(x), this.camera.screenY(y));
    });
  }

  private line(points: Point[], colour: string, dash: number[]): void {
    const { pen } = this;
    pen.beginPath();
    this.trace(points);
    pen.strokeStyle = colour;
    pen.lineWidth = 2;
    pen.setLineDash(dash);
    pen.stroke();
    pen.setLineDash([]);
  }

  private ring(at: Point, pixels: number, colour: string): void {
    const { pen, camera } = this;
    pen.beginPath();
    pen.arc(camera.screenX(at.x), camera.screenY(at.y), pixels, 0, 2 * Math.PI);
    pen.strokeStyle = colour;
    pen.lineWidth = 2;
    pen.stroke();
  }

  private square(middle: Point, width: number, height: number, colour: string): void {
    const { pen, camera } = this;
    pen.beginPath();
    pen.rect(
      camera.screenX(middle.x - width / 2),
      camera.screenY(middle.y - height / 2),
      width * camera.zoom,
      height * camera.zoom,
    );
    pen.fillStyle = `${colour}22`;
    pen.fill();
    pen.strokeStyle = colour;
    pen.lineWidth = 1.5;
    pen.stroke();
  }

  /** `path` is in pixels. */
  private mark(path: string, at: Point, colour: string): void {
    const { pen, camera } = this;
    pen.save();
    pen.translate(camera.screenX(at.x), camera.screenY(at.y));
    pen.strokeStyle = colour;
    pen.lineWidth = 2.5;
    pen.stroke(new Path2D(path));
    pen.restore();
  }

  private label(text: string, at: Point, down: number): void {
    const { pen, camera } = this;
    pen.font = "600 12px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.lineJoin = "round";
    pen.strokeStyle = INK;
    pen.lineWidth = 3;
    pen.strokeText(text, camera.screenX(at.x), camera.screenY(at.y) + down);
    pen.fillStyle = "#fff";
    pen.fillText(text, camera.screenX(at.x), camera.screenY(at.y) + down);
  }
}
