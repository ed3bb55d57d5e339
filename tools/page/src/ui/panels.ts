// All the HTML panels, and the keys that act on them.
import { Keys } from "../input/keys.ts";
import type { Session } from "../session.ts";
import { chatBox } from "./chat.ts";
import { commandCard, quickSelections } from "./command_card.ts";
import { debugPanel, type RenderStats } from "./debug.ts";
import { dialogs } from "./dialogs.ts";
import { CachedElement, type Panel } from "./dom.ts";
import { graphs } from "./graphs.ts";
import { hints } from "./hints.ts";
import { joinScreen } from "./join.ts";
import { lobbyScreen } from "./lobby.ts";
import { banner } from "./messages.ts";
import { playerList } from "./players.ts";
import { selectionPanel } from "./selection_panel.ts";
import { timeline } from "./timeline.ts";
import { topBar } from "./top_bar.ts";

export function createPanels(
  session: Session,
  renderStats: RenderStats,
): { refresh: Panel; keys: Keys } {
  const chat = chatBox(session),
    keys = new Keys(session, chat.open);
  const panels = [
    chat.panel,
    debugPanel(session, renderStats),
    dialogs(session, () => keys.shortcuts()),
    topBar(session, chat.open),
    ...[
      banner,
      commandCard,
      graphs,
      hints,
      joinScreen,
      lobbyScreen,
      playerList,
      quickSelections,
      selectionPanel,
      timeline,
    ].map((panel) => panel(session)),
  ];
  let shown = session.scene;
  const refresh = () => {
    const { scene } = session;
    if (scene !== shown) CachedElement.invalidateAll();
    shown = scene;
    document.body.className = !scene ? "waiting" : scene.game.player === 0 ? "watching" : "playing";
    for (const panel of panels) panel();
  };
  return { refresh, keys };
}
