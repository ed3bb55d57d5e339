// The chat: a panel beside the lobby, and in a match a few lines over the map that fade.
import type { Chat } from "../model/wire.ts";
import type { Session } from "../session.ts";
import {
  button,
  labelled,
  make,
  nameTag,
  sentence,
  type Panel,
  elementById,
  CachedElement,
} from "./dom.ts";

const LINES_OVER_MAP = 8;
const LINGER_SECONDS = 15;
const MAX_BYTES = 256;

function line({ channel, player, name, text }: Chat): HTMLElement {
  // A line about a player starts with its name, which must stay as it is.
  if (channel === "server") return make("p", "server", player > 0 ? text : sentence(text));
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
  const root = elementById("chat"),
    content = new CachedElement(make("div", "lines")),
    input = labelled("Chat", make("input", ""));
  let toTeam = false,
    sent = "",
    heard = session.chat,
    heardAt = 0,
    scene = session.scene;
  const hasTeam = () => (session.status?.player ?? 0) > 0;
  const showChannel = () => {
    const title = !hasTeam() ? "Spectators" : toTeam ? "Team" : "All";
    if (channel.textContent === title) return;
    channel.textContent = title;
    channel.disabled = !hasTeam();
    input.placeholder = !hasTeam()
      ? "Say something"
      : toTeam
        ? "To your team. Tab: to all"
        : "To all. Tab: to your team";
  };
  const setChannel = (team: boolean) => {
    toTeam = team && hasTeam();
    showChannel();
  };
  const channel = button("channel", () => setChannel(!toTeam));
  channel.title = "Who hears you";
  channel.tabIndex = -1;
  input.maxLength = MAX_BYTES;
  input.addEventListener("keydown", (event) => {
    const text = input.value.trim();
    if (event.isComposing) return;
    // Shift+Tab still leaves the field.
    if (event.key === "Tab" && !event.shiftKey && hasTeam()) {
      event.preventDefault();
      setChannel(!toTeam);
    } else if (event.key === "Enter" && new TextEncoder().encode(text).length > MAX_BYTES) {
      session.announce(`A line of chat holds at most ${MAX_BYTES} bytes`, "fault");
    } else if (event.key === "Enter" || event.key === "Escape") {
      input.value = "";
      if (session.scene || event.key === "Escape") input.blur();
      if (event.key === "Escape" || !text) return;
      sent = text;
      session.request({ kind: toTeam ? "chatToTeam" : "chatToAll", text });
    }
  });
  session.onChatRefused = () => {
    input.value ||= sent;
  };
  const entry = make("div", "entry", channel, input);
  content.element.role = "log";
  root.append(content.element, entry);

  const lines = (): Chat[] => {
    const { chat, replay } = session,
      now = performance.now();
    if (chat !== heard) [heard, heardAt] = [chat, now];
    if (!scene || document.activeElement === input) return chat;
    if (!replay) return now - heardAt < LINGER_SECONDS * 1000 ? chat.slice(-LINES_OVER_MAP) : [];
    const { tick } = scene.game.frame,
      oldest = tick - LINGER_SECONDS * scene.game.match.ticksPerSecond;
    return chat.filter((said) => said.tick <= tick && said.tick >= oldest).slice(-LINES_OVER_MAP);
  };
  return {
    panel: () => {
      root.hidden = !session.scene && !session.status;
      entry.hidden = !session.canChat;
      showChannel();
      // Give up the focus when the match starts, so that keys reach the game.
      if (session.scene !== scene && input.value === "") input.blur();
      scene = session.scene;
      // Follow the newest line, unless the reader has scrolled back.
      const log = content.element,
        shown = lines();
      content.show(shown, () => {
        const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
        if (follows) queueMicrotask(() => log.scrollTo(0, log.scrollHeight));
        return shown.map(line);
      });
    },
    open: (team) => {
      setChannel(team);
      input.focus();
    },
  };
}
