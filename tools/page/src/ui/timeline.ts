// A replay's controls, and its timeline with marks.
import { resizeCanvas, contextOf } from "../draw/painter.ts";
import { titleOf } from "../model/catalog.ts";
import { type Playhead, SPEEDS } from "../model/playhead.ts";
import type { Replay } from "../model/wire.ts";
import type { Session, Scene } from "../session.ts";
import {
  button,
  choice,
  icon,
  labelled,
  make,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";

const HEIGHT = 34;
const MARK_PIXELS = 8;
// Each kind has a shape and a row of its own.
const MARKS = new Map([
  ["chat", "M-3 1H3V5H0L-2 7V5H-3Z"],
  ["attacked", "M0 8L3.5 14H-3.5Z"],
  ["built", "M-2 16H2V20H-2Z"],
]);
const OTHER_MARK = "M0 0L3.5 4L0 8L-3.5 4Z";
const ICONS = {
  play: "M7 4L20 12L7 20Z",
  pause: "M7 5H9V19H7ZM15 5H17V19H15Z",
  back: "M6 5V19M19 5L9 12L19 19Z",
  on: "M18 5V19M5 5L15 12L5 19Z",
};

const shownMarks = ({ marks }: Replay) => marks.filter(({ kind }) => kind !== "trained");

function paint(canvas: HTMLCanvasElement, replay: Replay, { skins }: Scene): void {
  const ctx = contextOf(canvas),
    width = canvas.clientWidth;
  resizeCanvas(canvas, width, HEIGHT, devicePixelRatio);
  ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  ctx.clearRect(0, 0, width, HEIGHT);
  const xOf = (tick: number) => (tick / Math.max(1, replay.lastTick)) * width;

  const losses = new Array<number>(Math.ceil(width / 3) + 1).fill(0);
  for (const { tick, removed } of replay.moments) losses[Math.floor(xOf(tick) / 3)] += removed;
  const most = Math.max(4, ...losses);
  ctx.fillStyle = "#ff6a4d99";
  losses.forEach((count, index) =>
    ctx.fillRect(index * 3, HEIGHT, 2, -HEIGHT * Math.sqrt(count / most)),
  );
  const lastX = new Map<string, number>();
  for (const { tick, kind, player } of shownMarks(replay)) {
    if (xOf(tick) - (lastX.get(kind) ?? -Infinity) < MARK_PIXELS) continue;
    lastX.set(kind, xOf(tick));
    ctx.setTransform(
      devicePixelRatio,
      0,
      0,
      devicePixelRatio,
      xOf(tick) * devicePixelRatio,
      devicePixelRatio,
    );
    ctx.fillStyle = skins.style(player).colour;
    ctx.fill(new Path2D(MARKS.get(kind) ?? OTHER_MARK));
  }
}

function controlsOf({ game }: Scene, playhead: Playhead): HTMLElement[] {
  const control = (label: string, path: string, act: () => void) =>
    labelled(label, button("", act, icon(path, 14, undefined, true)));
  return [
    control("Step back", ICONS.back, () => playhead.step(game.frame.tick, -1)),
    control(playhead.playing ? "Pause" : "Play", playhead.playing ? ICONS.pause : ICONS.play, () =>
      playhead.toggle(),
    ),
    control("Step on", ICONS.on, () => playhead.step(game.frame.tick, 1)),
    choice(
      "Speed",
      SPEEDS.map((speed) => `${speed}×`),
      SPEEDS.indexOf(playhead.speed),
      (index) => playhead.setSpeed(SPEEDS[index]),
    ),
  ];
}

export function timeline(session: Session): Panel {
  const canvas = make("canvas", ""),
    slider = labelled("Timeline", make("input", ""));
  const controls = new CachedElement(make("div", "transport")),
    place = make("span", "place");
  const legend = make(
    "small",
    "legend",
    "▲ attacked  ■ built  ◆ other  ",
    make("span", "bad", "▮ losses"),
  );
  let painted = 0,
    dragging = false;
  slider.type = "range";
  slider.addEventListener("input", () => session.playhead?.seek(slider.valueAsNumber));
  slider.addEventListener("pointerdown", () => {
    dragging = true;
  });
  addEventListener("pointerup", () => {
    if (dragging) setTimeout(() => slider.blur());
    dragging = false;
  });
  slider.addEventListener("pointermove", ({ offsetX }) => {
    const { replay, scene } = session;
    if (!replay || !scene) return;
    const ticksPerPixel = replay.lastTick / slider.clientWidth;
    const near = shownMarks(replay).filter(
      ({ tick }) => Math.abs(tick / ticksPerPixel - offsetX) < MARK_PIXELS,
    );
    slider.title =
      near
        .slice(0, 8)
        .map(
          ({ tick, kind, player }) =>
            `${scene.game.clockText(tick)} ${titleOf(kind)}${player > 0 ? `: ${session.nameOf(player)}` : ""}`,
        )
        .join("\n") || scene.game.clockText(offsetX * ticksPerPixel);
  });

  return () => {
    const { replay, playhead, scene } = session;
    if (!replay || !playhead || !scene) return;
    if (!slider.isConnected) {
      slider.max = String(replay.lastTick);
      elementById("timeline").append(
        make("div", "track", canvas, slider),
        make("div", "row", controls.element, place, legend),
      );
    }
    if (painted !== canvas.clientWidth) paint(canvas, replay, scene);
    painted = canvas.clientWidth;
    const { game } = scene;
    if (!dragging) slider.valueAsNumber = playhead.now();
    place.textContent = `${game.clockText()} / ${game.clockText(replay.lastTick)} · tick ${game.frame.tick}`;
    controls.show([playhead.playing, playhead.speed], () => controlsOf(scene, playhead));
  };
}
