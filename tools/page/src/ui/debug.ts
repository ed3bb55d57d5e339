import type { Frame } from "../model/wire.ts";
import type { Session, Table } from "../session.ts";
import { button, facts, make, type Panel, part, Slot } from "./dom.ts";

export interface Drawing {
  painter: string;
  framesASecond: number;
  /** Of script, not of the GPU. */
  frameMs: number;
}

type Rows = [string, string][];

function simulationRows({ game, controls }: Table): Rows {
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

export function debugPanel(session: Session, drawing: Drawing): Panel {
  const figures = new Slot(make("div", "")),
    toggle = new Slot(make("div", "")),
    { view } = session;
  part("debug").append(figures.element, toggle.element);
  let last = { at: 0, sent: 0, received: 0 },
    bandwidth = "";
  const linkRows = ({ link }: Frame): Rows => {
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
    const { table } = session;
    part("debug").hidden = !view.debug || !table;
    if (!view.debug || !table) return;
    const { frame, match, units } = table.game;
    const rows: Rows = [
      ["Tick", String(Math.floor(frame.tick))],
      ["Units", String(units.list.length)],
      [
        drawing.painter,
        `${drawing.framesASecond.toFixed(0)} fps, ${drawing.frameMs.toFixed(1)} ms`,
      ],
      ...linkRows(frame),
      ...simulationRows(table),
    ];
    const note =
      session.lobby?.debug === false
        ? "This server does not show routes or its queue. See serve --debug."
        : frame.shortfall;
    figures.show([rows, note], () => [facts(...rows), note && make("p", "dim", note)]);
    toggle.show([view.graph, match.navmesh], () => [
      button(
        view.graph ? "on" : "",
        () => {
          view.graph = !view.graph;
        },
        match.navmesh ? "Show the navmesh" : "Show the grid",
      ),
    ]);
  };
}
