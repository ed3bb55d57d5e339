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
import { quitButton } from "./menu.ts";

function readiness({ bot, connected, ready }: Seat): HTMLElement {
  if (bot || (connected && ready)) return make("span", "good", "✓ Ready");
  return make("span", "dim", connected ? "Not ready" : "Connection lost");
}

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
          seat.bot && !/\bbot\b/i.test(seat.name) && make("small", "", " bot"),
        ]
      : [make("small", "", "Empty")],
    [teamCell],
    [
      seat.taken && !(seat.bot && open) && readiness(seat),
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

function lobbyChoices(session: Session, lobby: Lobby): Child[] {
  const seat = session.ownSeat(),
    waits = lobby.phase === "lobby" || lobby.phase === "countdown";
  return [
    make("span", "progress", progress(session, lobby, seat)),
    quitButton(session),
    seat &&
      waits &&
      button(
        seat.ready ? "" : "primary",
        () => session.request({ kind: seat.ready ? "unready" : "ready" }),
        seat.ready ? "Not ready" : "Ready",
      ),
  ];
}

/** Only the seats scroll, so that Ready is always in reach. */
export function lobbyScreen(session: Session): Panel {
  const root = elementById("lobby");
  const parts = [make("h2", ""), make("div", "scrolls"), make("div", "choices")];
  const [heading, seats, choices] = parts.map((element) => new CachedElement(element));
  root.append(make("h1", "", "Tickmarch"), make("section", "panel", ...parts));
  return () => {
    const { lobby, status, scene } = session;
    root.hidden = scene !== undefined;
    if (root.hidden || !lobby?.seats.length) {
      heading.show("loading", () => ["Loading…"]);
      seats.hide();
      return choices.hide();
    }
    heading.show([lobby.mode, lobby.map, lobby.spectators], () => [
      titleOf(lobby.mode),
      make(
        "small",
        "",
        ` on ${lobby.map}`,
        lobby.spectators > 0 && `, ${lobby.spectators} watching`,
      ),
    ]);
    seats.show([lobby.seats, lobby.phase, status?.player], () => [
      make("table", "", ...lobby.seats.map((seat, at) => seatRow(session, lobby, seat, at + 1))),
    ]);
    choices.show([lobby, status, session.secondsLeft()], () => lobbyChoices(session, lobby));
  };
}
