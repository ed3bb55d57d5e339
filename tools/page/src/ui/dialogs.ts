// The modal dialogs: help, menu, result and disconnection.
import type { Session } from "../session.ts";
import {
  button,
  type Child,
  definitionList,
  make,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";
import { resultScreen } from "./result.ts";

type Rows = [string, string][];

const LOOKING: Rows = [
  ["Arrows, window's edge", "Pan"],
  ["Middle drag, Alt drag", "Pan"],
  ["Wheel, + −", "Zoom"],
  ["Click, drag", "Select; Shift adds"],
  ["Double click", "Select all like it on screen"],
  ["Ctrl or Shift + digit", "Set or add to a group"],
  ["Digit", "Select a group; again to look"],
  ["F3", "Debug"],
];
const PLAYING: Rows = [
  ["Right click", "Move, attack, gather or repair"],
  ["Shift + order", "Queue it"],
  ["A, click", "Attack-move"],
  ["S, H, P, F, O", "Stop, hold, patrol, formation, follow"],
  ["Q, W, E…", "Build or train"],
  ["Z, I", "Select the army, or idle workers"],
  ["Space", "Look at the last alarm, or home"],
  ["Enter", "Chat; with Shift, to the team"],
];
const WATCHING: Rows = [
  ["Space", "Play or pause"],
  [", .", "A tick back or on"],
  ["J, L", "Ten seconds back or on"],
  ["[ ]", "Slower or faster"],
  ["Home, End", "The start or the end"],
];

function menu(session: Session, close: () => void): Child[] {
  const { scene, lobby, status } = session,
    player = scene?.game.player ?? 0;
  const plays = scene && player > 0 && status?.result === null;
  const pauses = lobby?.seats.at(player - 1)?.pausesLeft ?? 0;
  const closing = (title: string, act: () => void) =>
    button(
      "",
      () => {
        act();
        close();
      },
      title,
    );
  return [
    make("h2", "", "Menu"),
    make(
      "div",
      "stack",
      button("primary", close, "Back"),
      plays && closing(`Pause (${pauses} left)`, () => session.request({ kind: "pause" })),
      plays && closing("Surrender", () => scene.controls.sender.give("surrender", [])),
      resultOf(session) !== null &&
        button(
          "",
          () => {
            session.view.dialog = "result";
          },
          "Result",
        ),
      closing("Quit", () => session.bridge.send("quit")),
    ),
  ];
}

function resultOf({ replay, status }: Session): string | null {
  return replay?.result ?? status?.result ?? null;
}

function contents(session: Session): Child[] | undefined {
  const { view, status, scene, replay, bridge } = session,
    result = resultOf(session);
  const close = () => {
    view.dialog = undefined;
  };
  const quit = button("", () => bridge.send("quit"), "Quit");
  const rejoin = (title: string) => {
    const element = button("primary", () => bridge.send("rejoin"), title);
    // The server keeps its clients for a few seconds after the end.
    element.disabled = status?.state !== "closed";
    return status && element;
  };
  if (session.bridgeState === "gone") {
    return [make("h2", "", "Tickmarch has stopped"), make("p", "dim", "You can close this tab.")];
  }
  if (status?.state === "closed" && (result === null || !scene)) {
    return [
      make("h2", "", "Disconnected"),
      make("p", "dim", status.left),
      make("div", "choices", quit, rejoin("Join again")),
    ];
  }
  switch (view.dialog) {
    case "help":
      return [
        make("h2", "", "Keys"),
        make(
          "div",
          "columns",
          definitionList(...LOOKING),
          definitionList(...(replay ? WATCHING : PLAYING)),
        ),
        make("div", "choices", button("primary", close, "Back")),
      ];
    case "menu":
      return menu(session, close);
    case "result":
      return (
        scene && [
          ...resultScreen(session, scene, result ?? ""),
          make("div", "choices", button("", close, "Look at the map"), quit, rejoin("Play again")),
        ]
      );
    case undefined:
      return undefined;
  }
}

export function dialogs(session: Session): Panel {
  const content = new CachedElement(elementById("dialog"));
  return () => {
    content.show(
      [session.bridgeState, session.view.dialog, session.status, session.scene?.game.match.serial],
      () => {
        const children = contents(session);
        if (!children) return [];
        const sheet = make("section", "panel", ...children);
        sheet.role = "dialog";
        return [sheet];
      },
    );
  };
}
