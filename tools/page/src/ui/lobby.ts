import { badgeArt } from "../draw/unit_art.ts";
import { playerStyleOf } from "../draw/palette.ts";
import { titleOf } from "../model/catalog.ts";
import type { Lobby, LobbyRequest, Seat } from "../model/wire.ts";
import type { Session } from "../session.ts";
import {
  button,
  type Child,
  choice,
  make,
  nameTag,
  type Panel,
  elementById,
  artCanvas,
  CachedElement,
} from "./dom.ts";

function seatRow(session: Session, lobby: Lobby, seat: Seat, number: number): HTMLElement {
  const player = session.status?.player ?? 0;
  const open = lobby.phase === "lobby" && player > 0,
    own = number === player;
  const requestButton = (title: string, request: LobbyRequest) =>
    open && button("", () => session.request(request), title);
  const teams = Array.from(
    { length: Math.max(lobby.seats.length, seat.team) },
    (_, index) => `Team ${index + 1}`,
  );
  const teamCell =
    open && (own || seat.bot)
      ? choice(`Team of seat ${number}`, teams, seat.team - 1, (index) =>
          session.request({ kind: "setTeam", seat: own ? 0 : number, team: index + 1 }),
        )
      : `Team ${seat.team}`;
  const ready = seat.ready || seat.bot;
  const cells: Child[][] = [
    [
      artCanvas(
        badgeArt(
          playerStyleOf(
            number,
            lobby.seats.map(({ team }) => team),
            player,
          ),
        ),
        24,
      ),
    ],
    seat.taken
      ? [
          nameTag(session.nameOf(number)),
          own && make("small", "", " you"),
          seat.bot && !seat.name.startsWith("bot") && make("small", "", " bot"),
        ]
      : [make("small", "", "Empty")],
    [teamCell],
    [seat.taken && make("span", ready ? "good" : "dim", ready ? "✓ Ready" : "Not ready")],
    [
      seat.bot && requestButton("Remove", { kind: "removeBot", seat: number }),
      !seat.taken && requestButton("Sit here", { kind: "takeSeat", seat: number }),
      !seat.taken && requestButton("Add bot", { kind: "addBot", seat: number }),
    ],
  ];
  return make("tr", own ? "own" : "", ...cells.map((cell) => make("td", "", ...cell)));
}

function progress(session: Session, lobby: Lobby, seat: Seat | undefined): string {
  if (lobby.phase === "countdown") return `Starting in ${session.secondsLeft()}…`;
  if (lobby.phase !== "lobby") {
    return !seat && lobby.delaySeconds > 0
      ? `Spectators are ${lobby.delaySeconds} s behind…`
      : "Loading the match…";
  }
  if (!seat) return "You are watching. Waiting for the players…";
  return seat.ready ? "Waiting for the others…" : "The match starts when everyone is ready.";
}

function lobbyPanel(session: Session, lobby: Lobby): Child[] {
  const player = session.status?.player ?? 0,
    seat = player > 0 ? lobby.seats.at(player - 1) : undefined;
  const waits = lobby.phase === "lobby" || lobby.phase === "countdown";
  return [
    make("h2", "", titleOf(lobby.mode), make("small", "", ` on ${lobby.map}`)),
    make(
      "table",
      "",
      ...lobby.seats.map((other, index) => seatRow(session, lobby, other, index + 1)),
    ),
    lobby.spectators > 0 && make("small", "", `${lobby.spectators} watching`),
    make(
      "div",
      "choices",
      make("span", "progress", progress(session, lobby, seat)),
      button("", () => session.bridge.send("quit"), "Quit"),
      seat &&
        waits &&
        button(
          seat.ready ? "" : "primary",
          () => session.request({ kind: seat.ready ? "unready" : "ready" }),
          seat.ready ? "Not ready" : "Ready",
        ),
    ),
  ];
}

export function lobbyScreen(session: Session): Panel {
  const content = new CachedElement(elementById("lobby"));
  return () => {
    const { lobby, status, scene } = session;
    if (scene) return content.hide();
    content.show([lobby, status, session.secondsLeft()], () => [
      make("h1", "", "Tickmarch"),
      make(
        "section",
        "panel",
        ...(lobby?.seats.length ? lobbyPanel(session, lobby) : ["Loading…"]),
      ),
    ]);
  };
}
