// Two graphs of the player fields over time, for spectators and replays.
import { resizeCanvas, contextOf } from "../draw/painter.ts";
import { badgeArt } from "../draw/unit_art.ts";
import { clamp } from "../model/geometry.ts";
import { type Measure, measuresOf } from "../model/measures.ts";
import type { Session, Scene } from "../session.ts";
import {
  artCanvas,
  choice,
  labelled,
  make,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";

const DASHES = {
  solid: [],
  hollow: [6, 3],
  striped: [2, 3],
  halved: [10, 4],
  dotted: [1, 5],
  checked: [8, 3, 2, 3],
};
// The room around the plot for the labels of its axes, in pixels.
const LEFT = 30,
  RIGHT = 2,
  TOP = 6,
  BOTTOM = 14;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

type Line = ReturnType<Measure["values"]>;

/** The least round number that is at least `value`, and whose half is round too. */
function roundUp(value: number): number {
  if (value <= 0) return 0;
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 1.2)));
  const fine = step > 2 ? step / 2 : step;
  return Math.ceil(value / fine) * fine;
}

/** One graph: a choice of measure, its plot, and each player's value at the time pointed at. */
class Graph {
  readonly element: HTMLElement;
  private readonly canvas = make("canvas", "plot");
  private readonly chooser = new CachedElement(make("div", ""));
  private readonly readout = new CachedElement(make("div", "values"));
  /** From 0 to 1 along the time axis, while the pointer is over the plot. */
  private pointed: number | undefined;
  private drawn = "";
  private chosen: number;

  constructor(private readonly index: number) {
    this.chosen = index;
    this.element = make("div", "graph", this.chooser.element, this.canvas, this.readout.element);
    this.canvas.role = "img";
    this.canvas.addEventListener("pointermove", ({ offsetX }) => {
      this.pointed = clamp((offsetX - LEFT) / (this.canvas.clientWidth - LEFT - RIGHT), 0, 1);
    });
    this.canvas.addEventListener("pointerleave", () => {
      this.pointed = undefined;
    });
  }

  refresh(session: Session, scene: Scene, measures: Measure[]): void {
    const { game, skins } = scene,
      { moments, match } = game,
      { canvas } = this;
    if (this.chosen >= measures.length) this.chosen = this.index;
    this.element.hidden = this.chosen >= measures.length;
    if (this.element.hidden) return;
    this.chooser.show(this.chosen, () => [
      choice(
        `Graph ${this.index + 1}`,
        measures.map(({ title }) => title),
        this.chosen,
        (index) => {
          this.chosen = index;
        },
      ),
    ]);
    const first = moments.at(0)?.tick ?? game.frame.tick,
      last = moments.at(-1)?.tick ?? first;
    const tick =
      this.pointed === undefined ? game.frame.tick : first + this.pointed * (last - first);
    const size = [canvas.clientWidth, canvas.clientHeight];
    const state = JSON.stringify([match.serial, this.chosen, last, game.clockText(tick), size]);
    if (state === this.drawn) return;
    this.drawn = state;

    const measure = measures[this.chosen],
      lines = game.seats.map((_, index) => measure.values(index + 1));
    this.plot(scene, measure.title, lines, [first, last], tick);
    const at = moments.filter((moment) => moment.tick <= tick).length - 1;
    const values = lines.map((line) => line[at] ?? "–");
    this.readout.show([game.clockText(tick), values], () => [
      make("small", "", game.clockText(tick)),
      ...values.map((value, index) =>
        labelled(
          session.nameOf(index + 1),
          make("span", "", artCanvas(badgeArt(skins.style(index + 1)), 10), String(value)),
        ),
      ),
    ]);
  }

  private plot(
    { game, skins }: Scene,
    title: string,
    lines: Line[],
    [first, last]: [number, number],
    marked: number,
  ): void {
    const { canvas } = this,
      { clientWidth: width, clientHeight: height } = canvas,
      ctx = contextOf(canvas);
    resizeCanvas(canvas, width, height, devicePixelRatio);
    ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    ctx.clearRect(0, 0, width, height);
    const known = lines.flat().filter((value) => value !== undefined);
    const most = roundUp(known.reduce((a, b) => Math.max(a, b), 1)),
      least = 0 - roundUp(-known.reduce((a, b) => Math.min(a, b), 0));
    const xOf = (tick: number) =>
      LEFT + clamp((tick - first) / Math.max(1, last - first), 0, 1) * (width - LEFT - RIGHT);
    const yOf = (value: number) =>
      TOP + ((most - value) / (most - least)) * (height - TOP - BOTTOM);
    canvas.ariaLabel = `${title}, ${least} to ${most}, from ${game.clockText(first)} to ${game.clockText(last)}`;

    ctx.font = "10px system-ui, sans-serif";
    ctx.textAlign = "right";
    for (const value of [least, (least + most) / 2, most]) {
      ctx.fillStyle = "#34404f";
      ctx.fillRect(LEFT, Math.round(yOf(value)), width - LEFT - RIGHT, 1);
      ctx.fillStyle = "#93a1b2";
      ctx.fillText(compact.format(value), LEFT - 4, yOf(value) + 4);
    }
    (["left", "center", "right"] as const).forEach((align, index) => {
      const tick = first + ((last - first) * index) / 2;
      ctx.textAlign = align;
      if (index === 0 || last > first) ctx.fillText(game.clockText(tick), xOf(tick), height - 2);
    });
    ctx.lineWidth = 1.5;
    lines.forEach((line, index) => {
      const { colour, pattern } = skins.style(index + 1);
      ctx.beginPath();
      line.forEach((value, at) => {
        if (value !== undefined) ctx.lineTo(xOf(game.moments[at].tick), yOf(value));
      });
      ctx.strokeStyle = colour;
      ctx.setLineDash(DASHES[pattern]);
      ctx.stroke();
    });
    ctx.fillStyle = "#dfe7efb0";
    ctx.fillRect(xOf(marked), TOP, 1, height - TOP - BOTTOM);
  }
}

export function graphs(session: Session): Panel {
  const root = elementById("graphs"),
    both = [new Graph(0), new Graph(1)];
  root.append(...both.map(({ element }) => element));
  return () => {
    const { scene } = session,
      measures = scene?.game.player === 0 ? measuresOf(scene.game) : [];
    root.hidden = measures.length === 0;
    if (scene && !root.hidden) for (const graph of both) graph.refresh(session, scene, measures);
  };
}
