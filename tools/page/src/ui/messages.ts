// Text over the map: short-lived toasts, and a banner for what lasts, such as a pause.
import type { Game } from "../model/game.ts";
import type { Replay } from "../model/wire.ts";
import type { Announce, Session } from "../session.ts";
import {
  button,
  type Child,
  make,
  nameTag,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";
import { dialogButton } from "./menu.ts";

const TOAST_MS = 3500;
const MAX_TOASTS = 4;
const MAX_GAPS_NAMED = 4;
const LIST = new Intl.ListFormat("en-GB");

export const toast: Announce = (text, tone) => {
  const list = elementById("toasts"),
    element = make("div", `toast ${tone}`, text);
  for (const other of [...list.children]) if (other.textContent === text) other.remove();
  if (list.children.length === MAX_TOASTS) list.firstChild?.remove();
  list.append(element);
  setTimeout(() => element.remove(), TOAST_MS);
};

function missingTimes({ missing, endTick, result }: Replay, game: Game): string[] {
  // A gap that runs to the cut is part of what was cut off.
  const cut = result === null && missing.at(-1)?.[1] === endTick ? missing.at(-1) : undefined;
  const gaps = missing.filter((gap) => gap !== cut);
  const times = gaps
    .slice(0, MAX_GAPS_NAMED)
    .map(([first, last]) => `${game.clockText(first)} to ${game.clockText(last + 1)}`);
  if (gaps.length > times.length) times.push(`${gaps.length - times.length} more gaps`);
  if (result === null) times.push(`all after ${game.clockText(cut?.[0] ?? endTick)}`);
  return times;
}

export function banner(session: Session): Panel {
  const content = new CachedElement(elementById("banner"));
  const say = (text: string) => {
    content.show(text, () => [text]);
  };
  return () => {
    const { status, lobby, scene, replay } = session,
      targeting = scene?.controls.targeting;
    if (status?.state === "reconnecting")
      return say(
        `The connection is lost. Trying to get it back for ${status.secondsToRejoin} s more…`,
      );
    if (lobby?.phase === "paused") {
      const { pausedBy, mayResume, remainingMs } = lobby,
        seconds = session.secondsLeft();
      const dropped = pausedBy > 0 && lobby.seats.at(pausedBy - 1)?.connected === false;
      return content.show([pausedBy, mayResume, seconds, dropped], (): Child[] => [
        make(
          "span",
          "",
          dropped ? "Waiting for " : "Paused by ",
          nameTag(pausedBy === 0 ? "the server" : session.nameOf(pausedBy)),
          remainingMs > 0 && ` for ${seconds} s more`,
        ),
        mayResume && button("primary", () => session.request({ kind: "resume" }), "Resume"),
      ]);
    }
    if (targeting)
      return say(`${targeting.title}: click on the map. Shift adds more; a right click cancels.`);
    if (scene && status?.result === null && session.ownSeat()?.out) {
      return content.show("out", () => [
        make("span", "", "You are out. The match goes on without you."),
        dialogButton(session, "Leave…", { next: "result" }),
      ]);
    }
    if (scene?.game.started && session.isPlaying() && scene.game.own().length === 0)
      return say("You have no units left. The match goes on without you.");
    const missing = replay && scene ? missingTimes(replay, scene.game) : [];
    if (missing.length > 0) return say(`Missing from this replay: ${LIST.format(missing)}.`);
    content.hide();
  };
}
