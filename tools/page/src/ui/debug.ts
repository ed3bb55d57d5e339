import type { Frame } from "../model/wire.ts";
import type { Session, Scene } from "../session.ts";
import { button, definitionList, make, type Panel, elementById, CachedElement } from "./dom.ts";

export interface RenderStats {
  painter: string;
  fps: number;
  /** The script's time per frame, without the GPU's. */
  frameMs: number;
}

type Rows = [string, string][];

function simulationRows({ game, controls }: Scene): Rows {
  const { inspection, shortfall } = game.frame,
    unit = controls.selection.units.at(0);
  if (!inspection) return [];
  const rows: Rows = shortfall
    ? []
    : [
        ["Tick time", `${(inspection.tickMicroseconds / 1000).toFixed(2)} ms`],
        ["Path queue", `${inspection.queueDepth} requests`],
        ["Oldest wait", `${inspection.oldestWait} ticks`],
      ];
  if (unit?.id !== inspection.unit)
    return [...rows, ["Unit", game.player === 0 ? "select one" : "select one of yours"]];
  rows.push(
    ["Unit", `${unit.kind.name} ${unit.id}`],
    ["Path state", inspection.pathState],
    ["Move state", inspection.moveState],
  );
  if (shortfall) return rows;
  return [
    ...rows,
    ...inspection.corners.map(({ x, y }, index): Rows[0] => [
      `Corner ${index + 1}`,
      `${x.toFixed(1)}, ${y.toFixed(1)}`,
    ]),
    ["Route", `${inspection.route.length} points`],
  ];
}

function trafficNote({ game }: Scene): string | undefined {
  if (game.hasTeammates()) return "Traffic would show your allies' routes. Spectators can see it.";
  return game.traffic.truncated ? "Zoom in to see all the traffic." : undefined;
}

export function debugPanel(session: Session, renderStats: RenderStats): Panel {
  const stats = new CachedElement(make("div", "")),
    toggle = new CachedElement(make("div", "toggles")),
    { view } = session;
  elementById("debug").append(stats.element, toggle.element);
  let last = { at: 0, sent: 0, received: 0 },
    bandwidth = "";
  const networkRows = ({ link }: Frame): Rows => {
    if (!link) return [];
    const now = performance.now();
    if (now - last.at >= 1000) {
      const rate = (bytes: number) => (Math.max(0, bytes) / (now - last.at)).toFixed(1);
      if (now - last.at < 5000)
        bandwidth = `↓ ${rate(link.received - last.received)}  ↑ ${rate(link.sent - last.sent)} kB/s`;
      last = { ...link, at: now };
    }
    return [
      ["Bandwidth", bandwidth],
      ["Round trip", `${link.roundTripMs.toFixed(0)} ms, ${(link.loss * 100).toFixed(0)}% lost`],
    ];
  };
  return () => {
    const { scene } = session;
    elementById("debug").hidden = !view.debug || !scene;
    if (!view.debug || !scene) return;
    const { frame, match, units } = scene.game;
    const rows: Rows = [
      ["Tick", String(Math.floor(frame.tick))],
      ["Units", String(units.list.length)],
      [
        renderStats.painter,
        `${renderStats.fps.toFixed(0)} fps, ${renderStats.frameMs.toFixed(1)} ms`,
      ],
      ...networkRows(frame),
      ...simulationRows(scene),
    ];
    const note =
      session.lobby?.debug === false
        ? "This server does not show routes or its queue. See serve --debug."
        : (frame.shortfall ?? (view.traffic ? trafficNote(scene) : undefined));
    stats.show([rows, note], () => [definitionList(...rows), note && make("p", "dim", note)]);
    toggle.show([view.graph, view.traffic, match.navmesh], () => [
      button(
        view.graph ? "on" : "",
        () => {
          view.graph = !view.graph;
        },
        match.navmesh ? "Show the navmesh" : "Show the grid",
      ),
      button(
        view.traffic ? "on" : "",
        () => {
          view.traffic = !view.traffic;
        },
        "Show traffic",
      ),
    ]);
  };
}
