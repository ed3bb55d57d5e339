// Two graphs of the player fields over time, for spectators and replays.
import { resizeCanvas, contextOf } from "../draw/painter.ts";
import { titleOf } from "../model/catalog.ts";
import type { Game } from "../model/game.ts";
import type { Session, Scene } from "../session.ts";
import { choice, make, type Panel, elementById, CachedElement } from "./dom.ts";

const INCOME_SECONDS = 30;
const DASHES = {
  solid: [],
  hollow: [6, 3],
  striped: [2, 3],
  halved: [10, 4],
  dotted: [1, 5],
  checked: [8, 3, 2, 3],
};

interface Measure {
  title: string;
  /** One for each moment. */
  values: (player: number) => number[];
}

function measuresOf(game: Game): Measure[] {
  const measure = (name: string, index: number): Measure => ({
    title: titleOf(name),
    values: (player) =>
      game.moments.map((moment) => moment.playerFields.at(player - 1)?.at(index) ?? 0),
  });
  const all = game.match.playerFields.map(measure);
  const army = all.find(({ title }) => title === "Army"),
    gathered = all.find(({ title }) => title === "Gathered");
  if (!game.catalog.skirmish || !army || !gathered) return all;
  const income = (player: number) => {
    const { moments, match } = game,
      totals = gathered.values(player);
    let from = 0;
    return moments.map(({ tick }, index) => {
      while (from + 1 < index && tick - moments[from].tick > INCOME_SECONDS * match.ticksPerSecond)
        ++from;
      const seconds = Math.max(INCOME_SECONDS, (tick - moments[from].tick) / match.ticksPerSecond);
      return Math.round(((totals[index] - totals[from]) * 60) / seconds);
    });
  };
  return [
    army,
    { title: "Gold a minute", values: income },
    ...all.filter((other) => other !== army),
  ];
}

function plot(canvas: HTMLCanvasElement, { game, skins }: Scene, measure: Measure): void {
  const ctx = contextOf(canvas),
    { clientWidth: width, clientHeight: height } = canvas,
    { moments } = game;
  resizeCanvas(canvas, width, height, devicePixelRatio);
  ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  ctx.clearRect(0, 0, width, height);
  const lines = game.match.players.map((_, index) => measure.values(index + 1));
  const most = Math.max(1, ...lines.map((line) => Math.max(...line)));
  const least = Math.min(0, ...lines.map((line) => Math.min(...line)));
  const first = moments.at(0)?.tick ?? 0,
    last = moments.at(-1)?.tick ?? 0;
  const xOf = (tick: number) => ((tick - first) / Math.max(1, last - first)) * (width - 1);
  ctx.lineWidth = 1.5;
  lines.forEach((line, index) => {
    const { colour, pattern } = skins.style(index + 1);
    ctx.beginPath();
    line.forEach((value, at) => {
      ctx.lineTo(
        xOf(moments[at].tick),
        height - 2 - ((value - least) / (most - least)) * (height - 4),
      );
    });
    ctx.strokeStyle = colour;
    ctx.setLineDash(DASHES[pattern]);
    ctx.stroke();
  });
  ctx.fillStyle = "#dfe7efb0";
  ctx.fillRect(xOf(game.frame.tick), 0, 1, height);
  ctx.font = "10px system-ui, sans-serif";
  ctx.fillText(String(most), 3, 10);
}

export function graphs(session: Session): Panel {
  const content = new CachedElement(elementById("graphs")),
    chosen = [0, 1];
  const canvases = chosen.map(() => make("canvas", ""));
  let drawn = "";
  return () => {
    const { scene } = session,
      measures = scene?.game.player === 0 ? measuresOf(scene.game) : [];
    if (!scene || measures.length === 0) return content.hide();
    const shown = canvases.slice(0, measures.length),
      { game } = scene;
    content.show(game.match.serial, () =>
      shown.flatMap((canvas, graph) => [
        choice(
          `Graph ${graph + 1}`,
          measures.map(({ title }) => title),
          chosen[graph],
          (index) => {
            chosen[graph] = index;
          },
        ),
        canvas,
      ]),
    );
    const state = JSON.stringify([chosen, game.clockText(), innerWidth]);
    if (state === drawn) return;
    drawn = state;
    shown.forEach((canvas, graph) =>
      plot(canvas, scene, measures.at(chosen[graph]) ?? measures[0]),
    );
  };
}
