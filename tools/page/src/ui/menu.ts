// The menu, and the questions that come before whatever cannot be undone.
import type { Session } from "../session.ts";
import type { Dialog } from "../view.ts";
import { button, type Child, make } from "./dom.ts";
import { hintChoice } from "./hints.ts";

/** A button that does something, and then shows another dialog or none. */
export function dialogButton(
  { view }: Session,
  title: string,
  { classes = "", act, next }: { classes?: string; act?: () => void; next?: Dialog } = {},
): HTMLButtonElement {
  return button(
    classes,
    () => {
      view.dialog = next;
      act?.();
    },
    title,
  );
}

/** It asks first, unless the match is over or the connection closed, and so nothing is lost. */
export function quitButton(session: Session): HTMLButtonElement {
  const { status } = session;
  return status && (status.result !== null || status.state === "closed")
    ? button("", () => session.quit(), "Quit")
    : dialogButton(session, "Quit", { next: "confirmQuit" });
}

function pauseButton(session: Session): Child {
  const { lobby } = session;
  if (lobby?.phase === "paused") {
    return (
      lobby.mayResume &&
      dialogButton(session, "Resume the match", { act: () => session.request({ kind: "resume" }) })
    );
  }
  return dialogButton(session, `Pause (${session.ownSeat()?.pausesLeft ?? 0} left)`, {
    act: () => session.request({ kind: "pause" }),
  });
}

export function menu(session: Session): Child[] {
  const plays = session.isPlaying();
  const hasResult = session.scene && (session.result() !== null || session.ownSeat()?.out);
  return [
    make("h2", "", "Menu"),
    make(
      "div",
      "stack",
      dialogButton(session, "Back", { classes: "primary" }),
      plays && pauseButton(session),
      dialogButton(session, "Keys", { next: "help" }),
      plays &&
        !hintChoice.wanted &&
        dialogButton(session, "Show the hints", { act: () => hintChoice.set(true) }),
      hasResult && dialogButton(session, "Result", { next: "result" }),
      plays && dialogButton(session, "Surrender", { next: "confirmSurrender" }),
      quitButton(session),
    ),
  ];
}

function confirmation(session: Session, verb: string, outcome: string, act: () => void): Child[] {
  return [
    make("h2", "", `${verb}?`),
    make("p", "dim", outcome),
    make(
      "div",
      "choices",
      dialogButton(session, "Cancel"),
      dialogButton(session, `Yes, ${verb.toLowerCase()}`, { classes: "danger", act }),
    ),
  ];
}

export function confirmSurrender(session: Session): Child[] {
  const outcome = session.scene?.game.hasTeammates()
    ? "You lose this match, even if your team goes on to win it."
    : "You lose this match.";
  return confirmation(session, "Surrender", outcome, () =>
    session.scene?.controls.sender.give("surrender", []),
  );
}

export function confirmQuit(session: Session): Child[] {
  const outcome = session.isPlaying()
    ? "You give up your seat, and the match goes on without you."
    : session.ownSeat()
      ? "You give up your seat."
      : "You stop watching.";
  return confirmation(session, "Quit", outcome, () => session.quit());
}
