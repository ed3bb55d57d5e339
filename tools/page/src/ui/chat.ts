import type { Chat } from "../model/wire.ts";
import type { Session } from "../session.ts";
import { labelled, make, nameTag, type Panel, part, Slot } from "./dom.ts";

const LINES = 8;
const LINGER_SECONDS = 15;
const MOST_BYTES = 256;

function line({ channel, name, text }: Chat): HTMLElement {
  if (channel === "server") return make("p", "server", text);
  return make(
    "p",
    "",
    channel !== "all" && make("small", "", `[${channel}] `),
    nameTag(name),
    ": ",
    make("bdi", "", text),
  );
}

export function chatBox(session: Session): { panel: Panel; open: (toTeam: boolean) => void } {
  const slot = new Slot(make("div", "lines")),
    input = labelled("Chat", make("input", ""));
  let toTeam = false,
    heard = session.chat,
    heardAt = 0,
    table = session.table;
  const aim = (team: boolean) => {
    toTeam = team;
    input.placeholder = team
      ? "To your team. Tab: to all"
      : "Say something to all. Tab: to your team";
  };
  aim(false);
  input.maxLength = MOST_BYTES;
  input.addEventListener("keydown", (event) => {
    const text = input.value.trim();
    if (event.isComposing) return;
    if (event.key === "Tab" && session.table) {
      event.preventDefault();
      aim(!toTeam);
    } else if (event.key === "Enter" && new TextEncoder().encode(text).length > MOST_BYTES) {
      session.announce(`A line of chat holds at most ${MOST_BYTES} bytes`, "fault");
    } else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Enter" && text)
        session.request({ kind: toTeam ? "chatToTeam" : "chatToAll", text });
      input.value = "";
      if (session.table) input.blur();
    }
  });
  part("chat").append(slot.element, input);

  const lines = (): Chat[] => {
    const { chat, replay } = session,
      now = performance.now();
    if (chat !== heard) [heard, heardAt] = [chat, now];
    if (replay && table) {
      const { tick } = table.game.frame,
        oldest = tick - LINGER_SECONDS * table.game.match.ticksPerSecond;
      return chat.filter((said) => said.tick <= tick && said.tick >= oldest);
    }
    return !table || document.activeElement === input || now - heardAt < LINGER_SECONDS * 1000
      ? chat
      : [];
  };
  return {
    panel: () => {
      const shown = lines().slice(-LINES);
      input.hidden = session.status === undefined;
      // After the lobby, the keys are for the match.
      if (session.table !== table && input.value === "") input.blur();
      table = session.table;
      slot.show(shown, () => shown.map(line));
    },
    open: (team) => {
      aim(team);
      input.focus();
    },
  };
}
