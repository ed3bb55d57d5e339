import type { Chat } from "../model/wire.ts";
import type { Session } from "../session.ts";
import { labelled, make, nameTag, type Panel, elementById, CachedElement } from "./dom.ts";

const LINES = 8;
const LINGER_SECONDS = 15;
const MAX_BYTES = 256;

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
  const content = new CachedElement(make("div", "lines")),
    input = labelled("Chat", make("input", ""));
  let toTeam = false,
    heard = session.chat,
    heardAt = 0,
    scene = session.scene;
  const setChannel = (team: boolean) => {
    toTeam = team;
    input.placeholder = team
      ? "To your team. Tab: to all"
      : "Say something to all. Tab: to your team";
  };
  setChannel(false);
  input.maxLength = MAX_BYTES;
  input.addEventListener("keydown", (event) => {
    const text = input.value.trim();
    if (event.isComposing) return;
    if (event.key === "Tab" && session.scene) {
      event.preventDefault();
      setChannel(!toTeam);
    } else if (event.key === "Enter" && new TextEncoder().encode(text).length > MAX_BYTES) {
      session.announce(`A line of chat holds at most ${MAX_BYTES} bytes`, "fault");
    } else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Enter" && text)
        session.request({ kind: toTeam ? "chatToTeam" : "chatToAll", text });
      input.value = "";
      if (session.scene) input.blur();
    }
  });
  elementById("chat").append(content.element, input);

  const lines = (): Chat[] => {
    const { chat, replay } = session,
      now = performance.now();
    if (chat !== heard) [heard, heardAt] = [chat, now];
    if (replay && scene) {
      const { tick } = scene.game.frame,
        oldest = tick - LINGER_SECONDS * scene.game.match.ticksPerSecond;
      return chat.filter((said) => said.tick <= tick && said.tick >= oldest);
    }
    return !scene || document.activeElement === input || now - heardAt < LINGER_SECONDS * 1000
      ? chat
      : [];
  };
  return {
    panel: () => {
      const shown = lines().slice(-LINES);
      input.hidden = session.status === undefined;
      // Give up the focus when the match starts, so that keys reach the game.
      if (session.scene !== scene && input.value === "") input.blur();
      scene = session.scene;
      content.show(shown, () => shown.map(line));
    },
    open: (team) => {
      setChannel(team);
      input.focus();
    },
  };
}
