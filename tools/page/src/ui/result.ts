// The screens at the end: a match's result, a player's defeat, and a closed connection.
import { playerStyleOf } from "../draw/palette.ts";
import { badgeArt } from "../draw/unit_art.ts";
import { rememberedTickRate } from "../memory.ts";
import { hasSkirmishStatistics, titleOf } from "../model/catalog.ts";
import { clockText } from "../model/game.ts";
import type { Status } from "../model/wire.ts";
import type { Session } from "../session.ts";
import { button, type Child, make, nameTag, artCanvas, sentence } from "./dom.ts";
import { dialogButton, quitButton } from "./menu.ts";

// The skirmish's other player fields, such as gold, are not totals of the match.
const SKIRMISH_STATISTICS = ["score", "gathered", "trained", "built", "kills", "losses"];
const SHUT_DOWN = "The server was shut down";

interface Result {
  reason: string;
  winners: number[];
  players: Map<string, unknown>[];
}

/** The text comes from a server or a file, and may be anything. */
function parse(text: string): Result {
  const entries = (value: unknown) =>
    new Map<string, unknown>(typeof value === "object" && value ? Object.entries(value) : []);
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  try {
    const result = entries(JSON.parse(text)),
      reason = result.get("reason");
    return {
      reason: typeof reason === "string" ? reason : text,
      winners: list(result.get("winners")).filter((winner) => typeof winner === "number"),
      players: list(result.get("players")).map(entries),
    };
  } catch {
    return { reason: text, winners: [], players: [] };
  }
}

const wasShutDown = (status: Status | undefined) => status?.cause === "serverClosed";

function verdictOf(session: Session, { reason, winners }: Result): string {
  const player = session.status?.player ?? 0;
  if (winners.includes(player)) return "Victory";
  if (reason === "draw") return "Draw";
  const hasLost = winners.length > 0 || reason === "defeat" || session.ownSeat()?.out;
  return player > 0 && hasLost ? "Defeat" : "Match over";
}

/** When the match ended, as " at 1:23", if that is known. */
function endTime({ scene, status, replay }: Session): string {
  const tick = replay?.endTick ?? status?.endTick,
    rate = scene?.game.match.ticksPerSecond ?? rememberedTickRate();
  return typeof tick === "number" && rate ? ` at ${clockText(tick, rate)}` : "";
}

function statistics(session: Session, { winners, players }: Result): Child {
  if (players.length === 0) return undefined;
  const { scene, lobby, status } = session,
    teams = (scene?.game.seats ?? lobby?.seats ?? []).map(({ team }) => team);
  const fields = [...players[0].keys()].filter((name) => name !== "player" && name !== "team");
  const columns = hasSkirmishStatistics(fields)
    ? [...SKIRMISH_STATISTICS, ...(scene?.game.catalog.customPlayerFields ?? [])]
    : fields;
  const row = (entry: Map<string, unknown>, index: number) =>
    make(
      "tr",
      "",
      make(
        "td",
        "",
        artCanvas(badgeArt(playerStyleOf(index + 1, teams, status?.player ?? 0)), 16),
        " ",
        nameTag(session.nameOf(index + 1)),
        winners.includes(index + 1) && make("span", "good", " ★ won"),
      ),
      ...columns.map((name) => make("td", "number", String(Number(entry.get(name) ?? 0)))),
    );
  const heads = columns.map((name) => make("th", "number", titleOf(name)));
  const rows = players.slice(0, teams.length).map(row);
  return make(
    "div",
    "scrolls",
    make("table", "", make("tr", "", make("th", ""), ...heads), ...rows),
  );
}

const rejoinButton = (session: Session, title: string) =>
  button("primary", () => session.rejoin(), title);

/** It opens in another tab, so that this one can still play again. */
function replayLink(url: string): HTMLElement {
  const link = make("a", "button", "Watch the replay");
  link.href = url;
  link.target = "_blank";
  return link;
}

function nextSteps(session: Session): Child[] {
  const { status, playhead } = session,
    shutDown = wasShutDown(status);
  const url = shutDown ? null : status?.replayUrl;
  return [
    status &&
      !url &&
      make(
        "p",
        "dim note",
        "The host has this match's replay. To watch the file, run ",
        make("code", "", "tickmarch replay view FILE"),
      ),
    make(
      "div",
      "choices",
      session.scene && dialogButton(session, "Look at the map"),
      url ? replayLink(url) : undefined,
      quitButton(session),
      playhead &&
        dialogButton(session, "Watch again", { classes: "primary", act: () => playhead.restart() }),
      status && !shutDown && rejoinButton(session, "Play again"),
    ),
  ];
}

export function resultScreen(session: Session): Child[] {
  const { scene, status, replay } = session,
    text = session.result();
  if (text === null) {
    const time = scene?.game.clockText(replay?.lastTick) ?? "";
    return [
      make("h2", "", "This replay is cut short"),
      make("p", "dim", `All after ${time} is missing, and so is the result.`),
      ...nextSteps(session),
    ];
  }
  const result = parse(text),
    { reason } = result,
    verdict = verdictOf(session, result);
  const ending =
    (["victory", "defeat", "draw", ""].includes(reason) ? "Ended" : sentence(reason)) +
    endTime(session);
  const cutShort = wasShutDown(status) && reason === "stopped";
  // The server says why it closed a match that failed, or why it removed this player.
  const why = status?.state === "closed" && status.cause !== "matchEnded" && !cutShort;
  return [
    cutShort ? make("h2", "centred", SHUT_DOWN) : make("h1", verdict.toLowerCase(), verdict),
    make(
      "p",
      "dim centred",
      ending,
      why && `. ${wasShutDown(status) ? SHUT_DOWN : sentence(status.left)}`,
    ),
    statistics(session, result),
    ...nextSteps(session),
  ];
}

/** For a player who has lost or surrendered while the match goes on. */
export function outScreen(session: Session): Child[] {
  const team = session.ownSeat()?.team;
  const mayWin =
    !session.scene?.controls.sender.given.has("surrender") &&
    session.lobby?.seats.some((seat) => seat.team === team && !seat.out);
  // A server may have room for one match only, which ends early only when everyone has left it.
  const isAlone =
    session.lobby?.spectators === 0 &&
    session.lobby.seats.every((seat) => seat === session.ownSeat() || seat.occupant !== "client");
  return [
    make("h1", "defeat", mayWin ? "Knocked out" : "Defeat"),
    make(
      "p",
      "dim centred",
      mayWin ? "Your team fights on. If it wins, so do you." : "The match goes on without you.",
      !isAlone && " Stay for its result to play the next one with the others.",
    ),
    make(
      "div",
      "choices",
      quitButton(session),
      dialogButton(session, "Stay for the result", { classes: isAlone ? "" : "primary" }),
      isAlone && rejoinButton(session, "Play again"),
    ),
  ];
}

export function disconnectedScreen(session: Session): Child[] {
  const { status } = session,
    shutDown = wasShutDown(status);
  return [
    make("h2", "", shutDown ? SHUT_DOWN : "Disconnected"),
    !shutDown && make("p", "dim", sentence(status?.left ?? "")),
    make("div", "choices", quitButton(session), rejoinButton(session, "Join again")),
  ];
}
