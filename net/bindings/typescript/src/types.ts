// The values that the SDK takes and gives. Distances are in cells, with x to the right and y down.
// Players count from 1; a spectator is player 0, and player 255 owns what belongs to nobody.

export interface Point {
  x: number;
  y: number;
  height: number;
}

/** A rectangle of whole cells. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ClientOptions {
  name?: string | undefined;
  spectate?: boolean | undefined;
  /** The name of the match to join or open. Without one, the server chooses. */
  match?: string | undefined;
  /** Stop being ready whenever another player changes the teams. Set it for people. */
  confirmsTeams?: boolean | undefined;
  password?: string | undefined;
  /** A connect token, in base64. */
  token?: string | undefined;
  /** An earlier client's ticket, to take its seat back. It needs no password or token. */
  ticket?: string | undefined;
  /** How long to try to join. The default is 10,000. */
  connectTimeoutMs?: number | undefined;
  /** A class like the browser's, such as that of the package `ws`, where there is no global one. */
  WebSocket?: (new (url: string) => object) | undefined;
}

export type ClientState = "connecting" | "joined" | "reconnecting" | "closed";

/** Why a client was refused, or left. */
export type Cause =
  | "other"
  | "quit"
  | "timedOut"
  | "matchEnded"
  | "serverClosed"
  | "kicked"
  | "full"
  | "wrongPassword"
  | "banned"
  | "wrongVersion"
  | "tokenExpired"
  | "tokenInvalid"
  | "tokenRequired"
  | "tooManyTries"
  | "wrongServerKey"
  | "seatLost"
  | "replaced"
  | "protocolError";

export interface Order {
  /**
   * "move", "stop", "hold", "patrol", "follow", "formation", "surrender", one of the match's
   * `orderNames`, or the kind's number on the wire.
   */
  kind: string | number;
  units?: ArrayLike<number> | undefined;
  /** Without a height, it means the floor that is seen from above. */
  to?: { x: number; y: number; height?: number | undefined } | undefined;
  target?: number | undefined;
  /** The direction in which a formation faces. */
  facing?: { x: number; y: number } | undefined;
  queued?: boolean | undefined;
  /** Bytes for a mode's own kinds. */
  data?: ArrayLike<number> | undefined;
}

/** An order is "unanswered" if the client left first. It may or may not have been applied. */
export type Verdict =
  | { outcome: "accepted"; tick: number }
  | { outcome: "rejected"; reason: string }
  | { outcome: "unanswered" };

export type RequestKind =
  | "ready"
  | "unready"
  | "setTeam"
  | "takeSeat"
  | "addBot"
  | "removeBot"
  | "pause"
  | "resume"
  | "chatToAll"
  | "chatToTeam"
  | "inspect"
  | "choose";

/** docs/protocol.md says which fields each kind reads. */
export interface Request {
  kind: RequestKind;
  seat?: number | undefined;
  team?: number | undefined;
  /** A line of chat, or for "choose" a choice and its option, such as "faction=orcs". */
  text?: string | undefined;
  unit?: number | undefined;
  /** Where an inspection is to list traffic. */
  traffic?: Area | undefined;
}

export type Phase = "lobby" | "countdown" | "starting" | "playing" | "paused" | "over";

export interface Seat {
  occupant: "nobody" | "client" | "bot";
  name: string;
  team: number;
  ready: boolean;
  /** False for a client that has dropped. */
  connected: boolean;
  /** A bot is the occupant, or stands in for a client. */
  botPlaying: boolean;
  pausesLeft: number;
  /** The player has lost or surrendered, and the match goes on. */
  out: boolean;
  /** For each of the lobby's `choices`, an index into its options. */
  picks: number[];
}

/** Something that each player picks before the match, such as a faction. */
export interface Choice {
  name: string;
  options: string[];
}

export interface Lobby {
  /** What others give as `match` to join this one. */
  match: string;
  mode: string;
  mapName: string;
  phase: Phase;
  /** Player 1's first. */
  seats: Seat[];
  spectators: number;
  /** What was left of the countdown, the pause or the wait for `awaited` when this was sent. */
  remainingMs: number;
  /** The player who paused, or who is waited for; 0 for the server's operator. */
  pausedBy: number;
  mayResume: boolean;
  spectatorDelaySeconds: number;
  /** The server answers "inspect". */
  debug: boolean;
  /** The players of the last match whom this lobby waits for. */
  awaited: string[];
  /** Once the match is over, the server's page shows it at `?replay=` and this id, if not empty. */
  replay: string;
  choices: Choice[];
  /** All seats are one team, and stay so. */
  coOp: boolean;
}

export interface UnitType {
  name: string;
  radius: number;
  /** In cells a second. */
  speed: number;
  sight: number;
  /** A structure's cells along x, and along y; both are 0 for other units. */
  size: number;
  sizeY: number;
  flies: boolean;
  /** The structure can be open to some teams. */
  gate: boolean;
}

export interface Player {
  name: string;
  team: number;
  bot: boolean;
  /** A side of the mode, such as creeps. It also counts as a bot. */
  seatless: boolean;
}

/** What others are to a player, which may change during play. Bit n stands for team or player n. */
export interface PlayerStatus {
  /** The teams that are allied with its own. */
  allies: number;
  /** The teams that share their sight with its own. */
  sightFrom: number;
  /** The other players whose units it may order. */
  controls: number;
}

/** What stays the same for a whole match. */
export interface Match {
  mapName: string;
  width: number;
  height: number;
  mode: string;
  ticksPerSecond: number;
  /** The seconds of the match that pass in a real one. */
  speed: number;
  fog: boolean;
  navmesh: boolean;
  /** JSON; it may be empty. */
  rules: string;
  unitTypes: UnitType[];
  fieldNames: string[];
  /** Bit n says that field n holds a unit's id, or -1. Read such a field with `>>> 0`. */
  unitIdFields: number;
  playerFieldNames: string[];
  /** The mode's own kinds. */
  orderNames: string[];
  noticeNames: string[];
  effectNames: string[];
  /** As the match began, player 1 first. The seatless come last. */
  players: Player[];
  starts: Point[];
  /** One-way connections, such as teleporters. A cell's walk on plain ground costs 10. */
  links: { from: Point; to: Point; cost: number }[];
}

/** All units at one moment, as arrays of `count` entries. Velocities are in cells a second. */
export interface Units {
  count: number;
  id: Uint32Array;
  player: Uint8Array;
  /** An index into the match's `unitTypes`. */
  type: Uint8Array;
  x: Float32Array;
  y: Float32Array;
  height: Float32Array;
  velocityX: Float32Array;
  velocityY: Float32Array;
  /** In radians from +x toward +y, from -pi to pi. */
  facing: Float32Array;
}

/** What the engine tells of a unit, beside the mode's fields. */
export interface UnitStatus {
  cloaked: boolean;
  frozen: boolean;
  /** It is inside its carrier, so do not draw it. */
  stowed: boolean;
  /** In cells a second. This and the sight are its type's until the mode changes them. */
  speed: number;
  sight: number;
  /** The range within which it sees cloaked units. */
  detection: number;
  carrier: number | undefined;
  /** Of a gate: bit n for each team n that may pass. */
  openTo: number;
}

/** Something to draw or play, such as a projectile or a blast. */
export interface Effect {
  /** "reveal", or with `own` one of the match's `effectNames`. */
  name: string;
  own: boolean;
  /** When it begins, and for how long it flies or lasts. */
  tick: number;
  ticks: number;
  from: Point;
  /** Undefined if it has only one end. */
  to: Point | undefined;
  /** The units at its ends, if any. They may be gone. */
  source: number | undefined;
  target: number | undefined;
  /** Four, which mean what the mode likes. A reveal's first is its radius, in 1/1024 of a cell. */
  values: number[];
}

export interface Chat {
  tick: number;
  channel: "all" | "team" | "spectators" | "server";
  player: number;
  name: string;
  text: string;
}

export interface Notice {
  /** "arrived", "gave_up", "removed", or with `own` one of the match's `noticeNames`. */
  name: string;
  own: boolean;
  tick: number;
  units: number[];
}

/** A square of cells, by its top left one, with standing units or one army's foreseen passage. */
export interface TrafficTile {
  x: number;
  y: number;
  side: number;
  /** How much of it units cover, in 256ths. */
  fill: number;
  /** The army's direction, of length 127. Both are 0 for standing units. */
  forwardX: number;
  forwardY: number;
  firstTick: number;
}

/** The server's load, and one unit's route. */
export interface Inspection {
  tick: number;
  queueDepth: number;
  oldestWaitTicks: number;
  tickMicroseconds: number;
  /** Without a unit, the next four fields are empty. */
  unit: number | undefined;
  pathState: string;
  moveState: string;
  corners: Point[];
  route: Point[];
  traffic: TrafficTile[];
}

export interface LinkStats {
  roundTripMs: number;
  /** The share of recent packets that went unacknowledged. */
  loss: number;
  bytesSent: number;
  bytesReceived: number;
}

/** Each event's name, and what its listeners get. */
export interface Events {
  /** The client has a seat, and a ticket. */
  joined: { tick: number };
  lobbyChanged: Lobby;
  chat: Chat;
  refused: { request: RequestKind; reason: string };
  inspected: Inspection;
  /** The terrain and the units follow. It comes again after "resumed". */
  matchStarted: Match;
  /** The terrain, the heights and all units have arrived. */
  synced: Match;
  notice: Notice;
  /** Those of one packet. Each is due when `renderTick` reaches its tick. Some may be lost. */
  effects: Effect[];
  terrainChanged: Area;
  /** The result is JSON. */
  matchEnded: { tick: number; result: string };
  /** The connection is lost. The client tries to get it back for `retryMs`. */
  interrupted: { retryMs: number };
  resumed: { tick: number };
  /** Always the last, also when joining fails. The reason is for the player. */
  left: { cause: Cause; reason: string };
}

export interface MatchSummary {
  name: string;
  mode: string;
  mapName: string;
  phase: Phase;
  seats: number;
  /** Without the bots. */
  players: number;
  bots: number;
  spectators: number;
  tick: number;
}

export interface ServerSummary {
  version: string;
  needsPassword: boolean;
  needsToken: boolean;
  /** The server starts no more matches. */
  draining: boolean;
  maxMatches: number;
  matches: MatchSummary[];
}
