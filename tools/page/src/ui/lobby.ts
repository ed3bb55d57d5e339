import { badgeArt } from "../draw/unit_art.ts";
import { playerStyleOf } from "../draw/palette.ts";
import { titleOf } from "../model/catalog.ts";
import type { Lobby, LobbyRequest, Seat } from "../model/wire.ts";
import type { Session } from "../session.ts";
import {
  button,
  type Child,
  choice,
  labelled,
  make,
  nameTag,
  type Panel,
  elementById,
  artCanvas,
  CachedElement,
} from "./dom.ts";
import { quitButton } from "./menu.ts";

function readiness({ occupant, connected, ready }: Seat): HTMLElement {
  if (occupant === "bot" || (connected && ready)) return make("span", "good", "✓ Ready");
  return make("span", "dim", connected ? "Not ready" : "Connection lost");
}

function seatRow(session: Session, lobby: Lobby, seat: Seat, number: number): HTMLElement {
  const isTaken = seat.occupant !== "nobody",
    isBot = seat.occupant === "bot";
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
    open && (own || isBot)
      ? choice(`Team of seat ${number}`, teams, seat.team - 1, (index) =>
          session.request({ kind: "setTeam", seat: own ? 0 : number, team: index + 1 }),
        )
      : `Team ${seat.team}`;
  const pickCell = ({ name, options }: Lobby["choices"][0], at: number): Child[] => {
    if (!open || !(own || isBot)) return [isTaken && titleOf(options[seat.picks[at]])];
    return [
      choice(`${titleOf(name)} of seat ${number}`, options.map(titleOf), seat.picks[at], (index) =>
        session.request({
          kind: "choose",
          seat: own ? 0 : number,
          text: `${name}=${options[index]}`,
        }),
      ),
    ];
  };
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
    isTaken
      ? [
          nameTag(session.nameOf(number)),
          own && make("small", "", " you"),
          isBot && !/\bbot\b/i.test(seat.name) && make("small", "", " bot"),
        ]
      : [make("small", "", "Empty")],
    ...lobby.choices.map(pickCell),
    ...(lobby.coOp ? [] : [[teamCell]]),
    [
      isTaken && !(isBot && open) && readiness(seat),
      isBot && requestButton("Remove", { kind: "removeBot", seat: number }),
      !isTaken && requestButton("Sit here", { kind: "takeSeat", seat: number }),
      !isTaken && requestButton("Add bot", { kind: "addBot", seat: number }),
    ],
  ];
  return make("tr", own ? "own" : "", ...cells.map((cell) => make("td", "", ...cell)));
}

function progress(session: Session, lobby: Lobby, seat: Seat | undefined): string {
  if (lobby.phase === "countdown") return `Starting in ${session.secondsLeft()}…`;
  if (lobby.phase !== "lobby") {
    return !seat && lobby.spectatorDelaySeconds > 0
      ? `Spectators are ${lobby.spectatorDelaySeconds} s behind…`
      : "Loading the match…";
  }
  if (lobby.awaited.length > 0) {
    const names = new Intl.ListFormat("en-GB").format(lobby.awaited);
    return `Waiting ${session.secondsLeft()} s more for ${names}, from the last match…`;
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

function invitation(session: Session, url: string): Child[] {
  const link = labelled("Link to this match", make("input", ""));
  link.readOnly = true;
  link.value = url;
  link.addEventListener("focus", () => {
    link.select();
  });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(url);
      session.announce("The link is copied", "news");
    } catch {
      link.focus();
      session.announce("The browser does not let the page copy. Press Ctrl+C.", "fault");
    }
  };
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    make("span", "dim", "Invite"),
    link,
    // Browsers give the clipboard only to pages that came by HTTPS or from localhost.
    isSecureContext && button("", () => void copy(), "Copy link"),
    isLocal &&
      make(
        "small",
        "",
        `For friends, put this machine's address in place of ${location.hostname}.`,
      ),
  ];
}

/** Only the seats scroll, so that Ready is always in reach. */
export function lobbyScreen(session: Session): Panel {
  const root = elementById("lobby");
  const parts = [
    make("h2", ""),
    make("div", "scrolls"),
    make("div", "invite"),
    make("div", "choices"),
  ];
  const [heading, seats, invite, choices] = parts.map((element) => new CachedElement(element));
  root.append(make("h1", "", "Tickmarch"), make("section", "panel", ...parts));
  return () => {
    const { lobby, status, scene } = session;
    root.hidden = scene !== undefined;
    if (root.hidden || !lobby?.seats.length) {
      heading.show("loading", () => ["Joining…"]);
      seats.hide();
      invite.hide();
      return choices.hide();
    }
    heading.show([lobby.mode, lobby.mapName, lobby.coOp, lobby.spectators], () => [
      titleOf(lobby.mode),
      make(
        "small",
        "",
        ` on ${lobby.mapName}`,
        lobby.coOp && ", all on one team",
        lobby.spectators > 0 && `, ${lobby.spectators} watching`,
      ),
    ]);
    seats.show([lobby.seats, lobby.phase, status?.player], () => [
      make("table", "", ...lobby.seats.map((seat, at) => seatRow(session, lobby, seat, at + 1))),
    ]);
    const url = session.inviteUrl();
    invite.show(url ?? null, () => (url ? invitation(session, url) : []));
    choices.show([lobby, status, session.secondsLeft()], () => lobbyChoices(session, lobby));
  };
}
