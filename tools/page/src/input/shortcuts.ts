// The keys that apply at the moment. The keyboard runs this list and the help prints it, so the
// two cannot disagree.
import type { Playhead } from "../model/playhead.ts";
import type { Scene, Session } from "../session.ts";
import { orderKeys } from "./order_keys.ts";

const ALERT_MS = 15_000;
const DIGITS = Array.from({ length: 10 }, (_, digit) => `Digit${digit}`);
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

/** A row of the help. One without `keys` describes the mouse, or a variant of another row. */
export interface Shortcut {
  label: string;
  help: string;
  /** Capital letters, other values of `KeyboardEvent.key`, or codes such as "Digit1". */
  keys?: string[];
  run?: (key: string, event: KeyboardEvent) => void;
}

export interface ShortcutGroup {
  title: string;
  shortcuts: Shortcut[];
  /** True for the keys that work while a dialog is open. */
  always?: boolean;
}

/** What the keys do outside the session. */
export interface Effects {
  openChat: (toTeam: boolean) => void;
  hold: (arrow: string) => void;
}

const row = (label: string, help: string, keys?: string[], run?: Shortcut["run"]): Shortcut => ({
  label,
  help,
  ...(keys && run && { keys, run }),
});

const applying = (...rows: (Shortcut | false | undefined)[]) =>
  rows.filter((shortcut) => typeof shortcut === "object");

function general(session: Session, { openChat }: Effects): Shortcut[] {
  const { view, scene, status } = session,
    hasTeam = session.canChat && (status?.player ?? 0) > 0;
  return applying(
    row("Esc", "Cancel, or open the menu", ["Escape"], () => {
      if (view.dialog) view.dialog = undefined;
      else if (scene?.controls.targeting) scene.controls.targeting = undefined;
      else view.dialog = "menu";
    }),
    row("?", "These keys", ["?", "F1"], () => {
      view.dialog = view.dialog === "help" ? undefined : "help";
    }),
    session.canChat && row("Enter", "Chat", ["Enter"], (_, { shiftKey }) => openChat(shiftKey)),
    hasTeam && row("Shift + Enter", "Chat to your team"),
    hasTeam && row("Tab, in the chat", "Switch between all and your team"),
    scene &&
      session.canDebug &&
      row("F3", "Debug", ["F3"], () => {
        view.debug = !view.debug;
      }),
  );
}

function looking({ camera }: Session, { game, controls }: Scene, { hold }: Effects): Shortcut[] {
  const { selection } = controls;
  return [
    row("Arrows, window's edge", "Pan", ARROWS, hold),
    row(game.player === 0 ? "Right or middle drag" : "Middle drag, Alt drag", "Pan"),
    row("Wheel, + −", "Zoom", ["+", "=", "-"], (key) => camera.zoomBy(key === "-" ? 0.8 : 1.25)),
    row("Click, drag", "Select; Shift adds"),
    row("Double click", "Select all like it on screen"),
    row("Ctrl or Shift + digit", "Set or add to a group"),
    row("Digit", "Select a group; again to look", DIGITS, (key, event) => {
      const digit = DIGITS.indexOf(key);
      if (event.ctrlKey || event.metaKey || event.shiftKey)
        selection.saveGroup(digit, event.shiftKey);
      else controls.recall(selection.groups[digit]);
    }),
  ];
}

function commanding({ camera }: Session, { game, controls }: Scene): Shortcut[] {
  const { skirmish } = game.catalog;
  const start = (key: string, { shiftKey }: KeyboardEvent) => {
    const action = controls.actions().find((other) => other.key === key);
    if (action) controls.start(action.title, shiftKey);
  };
  return applying(
    row("Right click", skirmish ? "Move, attack, gather or repair" : "Move"),
    row("Shift + order", "Queue it"),
    ...orderKeys(game.catalog).map(({ keys, help }) =>
      row(keys.length > 1 ? `${keys.slice(0, 3).join(", ")}…` : keys[0], help, keys, start),
    ),
    row("Z", "Select the army", ["Z"], () => controls.recall(controls.army())),
    skirmish &&
      row("I", "Select the idle workers", ["I"], () =>
        controls.recall(controls.idleWorkers(), true),
      ),
    row("Space", skirmish ? "Look at the last alert, or home" : "Look at your units", [" "], () => {
      const { alert } = controls;
      if (alert && performance.now() - alert.at < ALERT_MS) camera.lookAt(alert);
      else controls.lookHome();
      controls.alert = undefined;
    }),
  );
}

function replaying(playhead: Playhead, { game }: Scene): Shortcut[] {
  const pair = (keys: string[], help: string, run: (way: number) => void) =>
    row(keys.join("  "), help, keys, (key) => run(key === keys[0] ? -1 : 1));
  return [
    row("Space", "Play or pause", [" "], () => playhead.toggle()),
    pair([",", "."], "A tick back or on", (way) => playhead.step(game.frame.tick, way)),
    pair(["J", "L"], "Ten seconds back or on", (way) => playhead.skip(10 * way)),
    pair(["[", "]"], "Slower or faster", (way) => playhead.changeSpeed(way)),
    pair(["Home", "End"], "The start or the end", (way) => playhead.seek(way * playhead.lastTick)),
  ];
}

export function shortcutsFor(session: Session, effects: Effects): ShortcutGroup[] {
  const { scene, playhead } = session,
    groups: ShortcutGroup[] = [];
  if (!scene && !session.status) return [];
  if (scene && playhead) groups.push({ title: "Replay", shortcuts: replaying(playhead, scene) });
  if (scene && session.isPlaying())
    groups.push({ title: "Orders", shortcuts: commanding(session, scene) });
  if (scene) groups.push({ title: "The map", shortcuts: looking(session, scene, effects) });
  return [...groups, { title: "General", shortcuts: general(session, effects), always: true }];
}
