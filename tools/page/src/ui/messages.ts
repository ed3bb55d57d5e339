// Text over the map: short-lived toasts, and a banner for pauses and a lost connection.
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

const TOAST_MS = 3500;
const MAX_TOASTS = 4;

export const toast: Announce = (text, tone) => {
  const list = elementById("toasts"),
    element = make("div", `toast ${tone}`, text);
  for (const other of [...list.children]) if (other.textContent === text) other.remove();
  if (list.children.length === MAX_TOASTS) list.firstChild?.remove();
  list.append(element);
  setTimeout(() => element.remove(), TOAST_MS);
};

export function banner(session: Session): Panel {
  const content = new CachedElement(elementById("banner"));
  const say = (text: string) => {
    content.show(text, () => [text]);
  };
  return () => {
    const { status, lobby, scene, replay } = session,
      targeting = scene?.controls.targeting;
    if (status?.state === "reconnecting")
      return say("The connection is lost. Trying to get it back…");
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
    if (
      scene?.game.started &&
      scene.game.player > 0 &&
      status?.result === null &&
      scene.game.own().length === 0
    ) {
      return say("You have no units left. The match goes on without you.");
    }
    const damage = replay?.damage.at(0);
    if (damage !== undefined) return say(`Part of this replay is lost: ${damage}`);
    content.hide();
  };
}
