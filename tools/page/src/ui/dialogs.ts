// Shows the one dialog that is due, and keeps the keyboard inside it.
import type { ShortcutGroup } from "../input/shortcuts.ts";
import type { Session } from "../session.ts";
import { type Child, make, type Panel, elementById, CachedElement, sentence } from "./dom.ts";
import { helpScreen } from "./help.ts";
import { confirmQuit, confirmSurrender, dialogButton, menu } from "./menu.ts";
import { disconnectedScreen, outScreen, resultScreen } from "./result.ts";

// The chat stays in use, so that players can talk over the result.
const COVERED = "body > :not(#dialog, #chat, #messages)";

function dialogDue(session: Session) {
  const { view, status, scene } = session;
  if (session.bridgeState === "gone") return "stopped";
  if (status?.state === "closed" && status.result === null) return "disconnected";
  // After a reload at the end, there is no map to look at.
  if (!scene && session.result() !== null && status) return "result";
  if (view.dialog !== "result") return view.dialog;
  if (!scene) return undefined;
  return session.replay || session.result() !== null ? "result" : "out";
}

export function dialogs(session: Session, shortcuts: () => ShortcutGroup[]): Panel {
  const root = elementById("dialog"),
    sheet = new CachedElement(make("section", "panel"));
  sheet.element.role = "dialog";
  sheet.element.tabIndex = -1;
  root.append(sheet.element);
  const screens: Record<
    NonNullable<ReturnType<typeof dialogDue>>,
    (session: Session) => Child[]
  > = {
    stopped: () => [
      make("h2", "", session.refusal ? "This cannot be shown" : "Tickmarch has stopped"),
      make("p", "dim", sentence(session.refusal) || "You can close this tab."),
    ],
    disconnected: disconnectedScreen,
    result: resultScreen,
    out: outScreen,
    help: () => [
      ...helpScreen(shortcuts()),
      make("div", "choices", dialogButton(session, "Back", { classes: "primary" })),
    ],
    menu,
    confirmQuit,
    confirmSurrender,
  };
  let shown: ReturnType<typeof dialogDue>,
    opener: Element | null = null,
    wasOut = false;

  return () => {
    const isOut = session.scene !== undefined && session.ownSeat()?.out === true;
    if ((isOut && !wasOut) || session.hasPlayedToEnd()) session.view.dialog = "result";
    wasOut = isOut;

    const due = dialogDue(session),
      focused = document.activeElement;
    root.hidden = !due;
    const surrendered = session.scene?.controls.sender.given.has("surrender");
    sheet.show([due, session.status, session.lobby, surrendered], () =>
      due ? screens[due](session) : [],
    );
    if (due === shown) return;
    if (!shown) opener = focused;
    shown = due;
    for (const covered of document.querySelectorAll<HTMLElement>(COVERED))
      covered.inert = due !== undefined;
    if (focused?.closest("#chat")) return;
    // The sheet takes the focus, and not a button, which a key meant for the game would press.
    if (due) sheet.element.focus();
    else if (opener instanceof HTMLElement && !opener.closest("#chat")) opener.focus();
  };
}
