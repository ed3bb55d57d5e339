// A replay's controls: the slider over its timeline, and the buttons that play and step.
import { badgeArt } from "../draw/unit_art.ts";
import { type Playhead, SPEEDS } from "../model/playhead.ts";
import type { Session, Scene } from "../session.ts";
import {
  artCanvas,
  button,
  choice,
  icon,
  labelled,
  make,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";
import { TimelineTrack } from "./timeline_track.ts";

const ICONS = {
  play: "M7 4L20 12L7 20Z",
  pause: "M7 5H9V19H7ZM15 5H17V19H15Z",
  back: "M6 5V19M19 5L9 12L19 19Z",
  on: "M18 5V19M5 5L15 12L5 19Z",
};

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
  const root = elementById("timeline"),
    canvas = make("canvas", ""),
    slider = labelled("Timeline", make("input", ""));
  const controls = new CachedElement(make("div", "transport")),
    badges = new CachedElement(make("div", "badges")),
    place = make("span", "place");
  const legend = make(
    "small",
    "legend",
    "▲ attacked  ■ built  ● chat  ◆ other  ",
    make("span", "bad", "▮ losses"),
  );
  root.append(
    make("div", "lanes", badges.element, make("div", "track", canvas, slider)),
    make("div", "row", controls.element, place, legend),
  );
  let track: TimelineTrack | undefined,
    paintedWidth = 0,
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
  slider.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    const nameOf = (player: number) => session.nameOf(player);
    slider.title = track?.describe(offsetX, offsetY, slider.clientWidth, nameOf) ?? "";
  });

  return () => {
    const { replay, playhead, scene } = session;
    root.hidden = !replay || !scene;
    if (!replay || !playhead || !scene) return;
    const { game, skins } = scene;
    if (track?.scene !== scene) {
      track = new TimelineTrack(replay, scene);
      paintedWidth = 0;
      slider.max = String(replay.lastTick);
      root.style.setProperty("--track", `${track.height}px`);
    }
    if (paintedWidth !== canvas.clientWidth) track.paint(canvas);
    paintedWidth = canvas.clientWidth;
    const { laneHeight } = track;
    badges.show(laneHeight, () =>
      game.seats.map((_, index) =>
        labelled(
          session.nameOf(index + 1),
          artCanvas(badgeArt(skins.style(index + 1)), laneHeight),
        ),
      ),
    );
    if (!dragging) slider.valueAsNumber = playhead.now();
    place.textContent = `${game.clockText()} / ${game.clockText(replay.lastTick)} · tick ${game.frame.tick}`;
    controls.show([playhead.playing, playhead.speed], () => controlsOf(scene, playhead));
  };
}
